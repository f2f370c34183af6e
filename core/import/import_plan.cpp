#include "core/import/import_plan.hpp"

#include <algorithm>
#include <cmath>
#include <filesystem>
#include <set>
#include <utility>

#include <fmt/format.h>

#include "core/base/error.hpp"
#include "core/import/column_arithmetic.hpp"
#include "core/import/other_columns.hpp"
#include "core/import/time_column.hpp"
#include "core/import/wide_table.hpp"
#include "core/space/column_formula.hpp"
#include "core/study/point_table.hpp"

namespace isoscope {
namespace {

/// Headings joined by commas, which may have commas of their own.
Columns columns_named(const DataTable& table, const std::string& list, std::string_view purpose) {
    Columns columns;
    for (std::size_t start = 0, end = 0; list != "none" && start < list.size(); start = end + 1) {
        end = list.size();
        while (end != std::string::npos && end > start && !table.find(list.substr(start, end - start)))
            end = list.rfind(',', end - 1);
        if (end == std::string::npos || end <= start) end = std::min(list.find(',', start), list.size());
        columns.push_back(table.require(list.substr(start, end - start), purpose));
    }
    return columns;
}

/// In a table that `show` wrote, every column has the role that its declaration gives.
bool mark_our_columns(DataTable& table) {
    if (!table.find("workload") || !table.find("origin") || !table.find("n") || !table.find("precision")) return false;
    const auto ours = point_columns();
    for (DataTable::Column& column : table.columns) {
        const std::string name = lower(column.heading);
        const auto known = std::ranges::find(ours, name, &PointColumn::name);
        const bool is_result = known != ours.end() ? known->kind != PointColumn::Kind::setting
                                                   : find_reading(name) != nullptr || name.ends_with("_seconds") ||
                                                         name == "repeats" || name == "visit";
        column.role = name == "seconds"                        ? Role::time
                      : name == "n"                            ? Role::size
                      : name == "p"                            ? Role::processors
                      : name == "status" || name == "excluded" ? Role::status
                      : is_result                              ? Role::result
                                                               : Role::parameter;
    }
    return true;
}

class Planner {
public:
    Planner(ImportPlan& plan, TableOptions options)
        : plan_(plan), table_(plan.table), meanings_(plan.meanings), options_(std::move(options)) {}

    void run() {
        plan_.is_ours = mark_our_columns(table_);
        // Another program's file has its settings and times under our names, so a fit finds them among the points.
        if ((table_.is_formatted || plan_.is_ours) && options_.fitted) {
            options_.fitted = std::nullopt;
            options_.time = "";
            options_.has_inputs = false;
        }
        table_.set_decimal_mark(options_.decimal);
        for (std::string* name : {&options_.size, &options_.procs, &options_.time, &options_.rate, &options_.ignore})
            name_by_number(*name);
        count_listed_devices(table_);
        plan_.stated = options_;
        Filter later;
        for (const Condition& condition : options_.conditions())
            table_.find(condition.column) ? table_.keep_where(condition) : later.push_back(condition);
        read_headings();
        if (const Columns wide = wide_columns(); !wide.empty()) {
            for (const std::size_t c : wide) plan_.wide.push_back(heading(c));
            has_wide_rates_ =
                !options_.rate.empty() || (options_.time.empty() && std::ranges::all_of(wide, [&](std::size_t c) {
                                               return meanings_[c].role == Role::rate;
                                           }));
            make_long(table_, wide, options_.across, has_wide_rates_ ? "none" : options_.time_unit,
                      (options_.time + options_.rate).empty());
            read_headings();
        }
        for (const Condition& condition : later) table_.keep_where(condition);

        for (const std::size_t c : columns_named(table_, options_.ignore, "--ignore")) plan_.roles[c] = Role::ignored;
        for (const std::size_t c : columns_named(table_, options_.parameters, "--parameters"))
            take_role(c, Role::parameter);
        bool needs_axes = !options_.has_inputs;
        for (const std::string& name : options_.fitted.value_or(Names{})) {
            // A plain name that the table lacks may yet be a column of its points, such as n or p.
            if (!table_.find(name) && name.find_first_of("+-*/^(") == std::string::npos) {
                needs_axes = true;
                continue;
            }
            const ColumnFormula input = formula(name, "the fit");
            for (const std::size_t c : input.columns()) plan_.roles[c] = Role::parameter;
        }
        // What the user named comes first, so that no heading claims it.
        for (const auto& [text, role] : {std::pair{&options_.size, Role::size}, {&options_.procs, Role::processors}}) {
            if (!text->empty()) take_axis(*text, role);
        }
        choose_time();
        if (options_.procs.empty() && needs_axes) take_axis(plan_.stated.procs = usual_processors(), Role::processors);
        if (options_.size.empty() && needs_axes) take_axis(plan_.stated.size = usual_size(), Role::size);
        scale_rate_of_each_processor();
        settle_other_columns(plan_, options_);
    }

private:
    /// A number stands for the column at that place, unless it is a heading.
    void name_by_number(std::string& name) const {
        const double place = to_number(name).value_or(0);
        if (place >= 1 && place <= static_cast<double>(table_.columns.size()) && place == std::floor(place) &&
            !table_.find(name))
            name = heading(static_cast<std::size_t>(place) - 1);
    }

    void read_headings() {
        plan_.roles.assign(table_.columns.size(), Role::unknown);
        meanings_.clear();
        for (const DataTable::Column& column : table_.columns)
            meanings_.push_back(column.role != Role::unknown ? Meaning{column.role, -1} : meaning_of(column.heading));
        if (const auto units = unit_column(table_)) meanings_[*units] = {Role::result};
    }

    ColumnFormula formula(const std::string& text, std::string_view purpose) const {
        return {text, table_.headings(), table_.source, purpose};
    }

    const std::string& heading(std::size_t column) const { return table_.columns[column].heading; }

    /// The free columns whose headings claim a role most plainly. One that never varies yields to one that does.
    Columns candidates(Role role) const {
        std::map<std::tuple<bool, bool, int>, Columns> ranked;
        for (std::size_t c = 0; c < meanings_.size(); ++c) {
            const Meaning& meaning = meanings_[c];
            const bool is_counted_rank = role == Role::processors && meaning.role == Role::rank &&
                                         std::ranges::count(table_.columns[c].cells, "0") == 0;
            const bool has_values = table_.is_numeric(c) ||
                                    (role == Role::time && (meaning.distance < 0 ||
                                                            std::ranges::any_of(table_.columns[c].cells, is_duration)));
            // The processors may also stand in a formula, such as chunk*threads.
            const bool is_free =
                plan_.roles[c] == Role::unknown ||
                (role == Role::processors &&
                 (plan_.roles[c] == Role::size ? !table_.find(options_.size)
                                               : plan_.roles[c] != Role::ignored && plan_.roles[c] != Role::parameter &&
                                                     !table_.find(plan_.stated.time + plan_.stated.rate)));
            if (!is_free || (meaning.role != role && !is_counted_rank) || !has_values) continue;
            const bool is_own_name = lower(heading(c)) == (role == Role::size   ? "n"
                                                           : role == Role::time ? "seconds"
                                                                                : "p");
            // Equal times are no reason to take a stage's in their place.
            const bool yields = !table_.varies(c) && meaning.distance >= 0 && (role != Role::time || !is_own_name);
            ranked[{yields, meaning.is_nodes, is_own_name ? -1 : meaning.distance}].push_back(c);
        }
        if (ranked.empty()) return {};
        auto& [rank, best] = *ranked.begin();
        if (std::get<0>(rank) && role != Role::time && !meanings_[best.front()].is_side) best.resize(1);
        return best;
    }

    /// Returns the first of the columns. Several are a doubt.
    std::string one_of_them(const Columns& columns, const char* what, Names Doubt::*choices) {
        if (columns.empty()) return "none";
        Names names;
        for (const std::size_t c : columns) names.push_back(heading(c));
        // Each benchmark of a file may have its own word for one thing.
        bool compete = !table_.is_formatted;
        for (std::size_t row = 0; row < table_.lines.size() && !compete; ++row)
            compete = std::ranges::count_if(columns,
                                            [&](std::size_t c) { return !table_.columns[c].cells[row].empty(); }) > 1;
        if (!compete) return join(names, "+");
        if (columns.size() > 1) {
            Doubt& doubt = plan_.doubts.emplace_back(
                Doubt{columns, fmt::format("{} could each be {}", plan_.quoted(columns), what)});
            doubt.*choices = choices == &Doubt::procs ? counts_among(plan_, columns) : names;
        }
        return names.front();
    }

    Columns wide_columns() const {
        if (table_.is_formatted || plan_.is_ours || (!table_.has_header && options_.across.empty())) return {};
        const std::string& named = options_.rate.empty() ? options_.time : options_.rate;
        if (named.empty()) {
            const Columns times = candidates(Role::time);
            return times.empty() || meanings_[times.front()].distance > 2 ? numbered_columns(table_) : Columns{};
        }
        const bool is_list =
            !table_.find(named) && table_.find(split(named, ',').front()) && named.find(',') != std::string::npos;
        return is_list || !options_.across.empty() ? columns_named(table_, named, "the time (--time)") : Columns{};
    }

    void choose_time() {
        std::string& time = plan_.stated.time;
        std::string& rate = plan_.stated.rate;
        if (!time.empty() && !rate.empty()) throw InputError("give --time or --rate, not both");
        if (has_wide_rates_) {
            rate = join(plan_.wide, ",");
            return take_rate(heading(table_.columns.size() - 1));
        }
        if (!plan_.wide.empty()) {
            take_time(heading(table_.columns.size() - 1));
            if (options_.fitted) time = heading(table_.columns.size() - 1);
            return;
        }
        // A table of our own has values that are no times in a column of their own.
        if (plan_.is_ours && time.empty() &&
            (!table_.find("seconds") || !table_.is_numeric(table_.require("seconds", ""))) && table_.find("value"))
            time = "value";
        if (time.empty() && rate.empty()) {
            Columns times = candidates(Role::time);
            // The time of some stage may stand beside a whole one whose heading is not known.
            for (std::size_t c = 0; c < meanings_.size() && !times.empty() && meanings_[times.front()].distance > 2;
                 ++c) {
                if (plan_.roles[c] == Role::unknown && meanings_[c].role == Role::unknown && looks_measured(table_, c))
                    times.push_back(c);
            }
            const Columns rates = times.empty() ? candidates(Role::rate) : Columns{};
            if (times.empty() && rates.empty()) {
                Doubt& doubt = plan_.doubts.emplace_back(Doubt{
                    {},
                    table_.has_header
                        ? fmt::format("none of the columns {} is known for the time", join(table_.headings(), ", "))
                        : "it has no header, so its columns go by number"});
                allow_any_time(plan_, doubt);
                return;
            }
            (times.empty() ? rate : time) = times.empty() ? one_of_them(rates, "the rate", &Doubt::rates)
                                                          : one_of_them(times, "the time", &Doubt::times);
        }
        rate.empty() ? take_time(time) : take_rate(rate);
    }

    void take_rate(const std::string& rate) {
        const ColumnFormula inverse = formula(rate, "the rate (--rate)");
        for (const std::size_t c : inverse.columns()) take_role(c, Role::rate);
        plan_.times = values_of(inverse);
        for (double& value : plan_.times) value = value > 0 ? 1 / value : NAN;
        if (!options_.time_unit.empty()) plan_.seconds_per_unit = seconds_in(options_.time_unit);
    }

    void take_time(const std::string& text) {
        const ColumnFormula time = formula(text, "the time (--time)");
        std::set<std::optional<double>> units;
        for (const std::size_t c : time.columns()) {
            const Meaning& meaning = meanings_[c];
            take_role(c, Role::time);
            if (!time.is_one_column() && meaning.role != Role::time) continue;
            if (meaning.role == Role::rate && options_.time_unit.empty() && !options_.fitted)
                throw InputError(
                    fmt::format("{}: '{}' is a rate, where more is faster: give it as --rate, or give --time-unit, "
                                "which is none for what is no time",
                                table_.source, heading(c)));
            read_units_in_rows(table_, c, options_.time_unit);
            if (!options_.fitted) units.insert(time_scale(table_, c, options_.time_unit));
        }
        if (units.size() > 1) throw InputError(fmt::format("the times in '{}' are in different units", text));
        // A constant may be there to change the unit.
        plan_.seconds_per_unit = time.is_one_column() || options_.time_unit.empty()
                                     ? (units.empty() || time.has_constants() ? std::nullopt : *units.begin())
                                     : seconds_in(one_of(options_.time_unit, time_units, "time unit"));
        plan_.times = values_of(time);
    }

    std::string usual_processors() {
        if (const auto total = total_of_processors(plan_)) return heading(*total);
        // GPUs per node multiply the nodes.
        for (std::size_t c = 0; c < meanings_.size(); ++c) {
            for (std::size_t whole = 0;
                 whole < meanings_.size() && meanings_[c].role == Role::processors && !meanings_[c].share_of.empty();
                 ++whole) {
                if (meanings_[whole].role == Role::processors && meanings_[whole].share_of.empty() &&
                    contains_any(lower(heading(whole)), {meanings_[c].share_of}) && plan_.roles[c] == Role::unknown &&
                    plan_.roles[whole] == Role::unknown && table_.varies(whole) && table_.is_numeric(whole) &&
                    table_.is_numeric(c))
                    return product_of(heading(whole), heading(c));
            }
        }
        return one_of_them(candidates(Role::processors), "the processors", &Doubt::procs);
    }

    /// A rate such as TFLOP/s/GPU is multiplied by the count that its heading names.
    void scale_rate_of_each_processor() {
        const auto column = plan_.stated.rate.empty() ? std::nullopt : table_.find(plan_.stated.rate);
        if (!column || plan_.processors.empty() || options_.fitted) return;
        const std::string& each = meanings_[*column].share_of;
        if (each.empty() || !contains_any(lower(plan_.stated.procs), {each}) ||
            (each == "node" && !table_.find(plan_.stated.procs)))
            return;
        plan_.stated.rate = product_of(plan_.stated.rate, plan_.stated.procs);
        std::ranges::transform(plan_.times, plan_.processors, plan_.times.begin(), std::divides{});
    }

    std::string usual_size() {
        const Columns sizes = candidates(Role::size);
        if (sizes.empty() && !table_.size_column.empty() &&
            plan_.roles[table_.require(table_.size_column, "")] == Role::unknown)
            return table_.size_column;
        Names factors;
        for (std::size_t c = 0; c < meanings_.size() && !sizes.empty() && meanings_[sizes.front()].is_side; ++c) {
            if (meanings_[c].is_side && plan_.roles[c] == Role::unknown && table_.is_numeric(c))
                factors.push_back(heading(c));
        }
        if (factors.empty()) factors = {one_of_them(sizes, "the size", &Doubt::sizes)};
        if (!sizes.empty() && meanings_[sizes.front()].is_share && plan_.stated.procs != "none")
            return product_of(join(factors, "*"), plan_.stated.procs);
        return join(factors, "*");
    }

    void take_axis(const std::string& text, Role role) {
        auto& values = role == Role::size ? plan_.sizes : plan_.processors;
        if (text == "none" && !table_.find(text)) return;
        const ColumnFormula axis = formula(text, role == Role::size ? "the size (--size)" : "the processors (--procs)");
        for (const std::size_t c : axis.columns()) {
            if (!table_.is_numeric(c) && !table_.is_formatted && !plan_.is_ours)
                throw InputError(fmt::format("{}: the column '{}' holds no numbers", table_.source, heading(c)));
            take_role(c, role);
            if (std::ranges::count(plan_.axis_columns, c) == 0) plan_.axis_columns.push_back(c);
        }
        values = axis.evaluate(
            [this](std::size_t column) {
                auto numbers = table_.numbers(column);
                for (double& number : numbers) number = table_.is_formatted && std::isnan(number) ? 0 : number;
                return numbers;
            },
            table_.lines.size());
    }

    void take_role(std::size_t column, Role role) {
        // The time is no parameter, whatever else names its column.
        if (plan_.roles[column] == Role::unknown || (role == Role::time && meanings_[column].role == role))
            plan_.roles[column] = role;
    }

    std::vector<double> values_of(const ColumnFormula& of) const {
        return of.evaluate([this](std::size_t column) { return table_.numbers(column); }, table_.lines.size());
    }

    ImportPlan& plan_;
    DataTable& table_;
    std::vector<Meaning>& meanings_;
    TableOptions options_;
    bool has_wide_rates_ = false;
};

}  // namespace

Filter TableOptions::conditions() const {
    Filter filter;
    std::ranges::transform(where, std::back_inserter(filter), parse_condition);
    return filter;
}

std::string TableOptions::arguments() const {
    std::string line;
    for (const auto& [flag, value] : {std::pair{"size", size},
                                      {"procs", procs},
                                      {"time", time},
                                      {"rate", rate},
                                      {"across", across},
                                      {"time-unit", time_unit},
                                      {"decimal", decimal},
                                      {"parameters", parameters},
                                      {"ignore", ignore},
                                      {"system", system},
                                      {"sheet", sheet}}) {
        if (!value.empty()) line += fmt::format(" --{}={}", flag, shell_quote(value));
    }
    for (const std::string& condition : where) line += " --where=" + shell_quote(condition);
    return line;
}

std::optional<std::size_t> ImportPlan::column_of(Role role) const {
    const auto found = std::ranges::find(roles, role);
    return found == roles.end() ? std::nullopt : std::optional<std::size_t>(found - roles.begin());
}

void ImportPlan::ignore(const Columns& columns) {
    for (const std::size_t c : columns) {
        if (std::exchange(roles[c], Role::ignored) != Role::ignored)
            stated.ignore += (stated.ignore.empty() ? "" : ",") + heading(c);
    }
    Names parameters;
    for (std::size_t c = 0; c < roles.size(); ++c) {
        if (roles[c] == Role::parameter) parameters.push_back(heading(c));
    }
    stated.parameters = parameters.empty() ? "none" : join(parameters, ",");
}

std::string ImportPlan::quoted(const Columns& columns) const {
    Names names;
    for (const std::size_t c : columns) names.push_back(heading(c));
    const std::string last = names.back();
    names.pop_back();
    return names.empty() ? "'" + last + "'" : fmt::format("'{}' and '{}'", join(names, "', '"), last);
}

std::string product_of(const std::string& first, const std::string& second) {
    const auto factor = [](const std::string& text) {
        return contains_any(text, {"+", " - "}) ? "(" + text + ")" : text;
    };
    return factor(first) + "*" + factor(second);
}

ImportPlan propose_plan(DataTable table, const TableOptions& options) {
    ImportPlan plan{std::move(table)};
    plan.usual_system = std::filesystem::path(plan.table.source).stem();
    Planner(plan, options).run();
    return plan;
}

}  // namespace isoscope
