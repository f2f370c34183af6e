#include "core/study/table_points.hpp"

#include <algorithm>
#include <array>
#include <filesystem>
#include <numeric>
#include <set>
#include <unordered_map>

#include <fmt/format.h>

#include "core/base/error.hpp"
#include "core/base/text.hpp"
#include "core/study/formats/column_names.hpp"
#include "core/study/point_table.hpp"
#include "core/workload/workload.hpp"

namespace isoscope {
namespace {

using Values = std::vector<double>;
constexpr std::array stages{
    std::pair{"plan_seconds", &Point::plan_seconds}, std::pair{"upload_seconds", &Point::upload_seconds},
    std::pair{"kernel_seconds", &Point::kernel_seconds}, std::pair{"download_seconds", &Point::download_seconds},
    std::pair{"communication_seconds", &Point::communication_seconds}};

/// A column that tells points apart: numbers, or indices into its words.
struct Key {
    std::string name;
    Values values;
    std::vector<std::string> words = {};

    std::string text(std::size_t row) const {
        const double value = values[row];
        return !words.empty()      ? words[static_cast<std::size_t>(value)]
               : std::isinf(value) ? ""
                                   : fmt::format("{}", value);
    }
};

Key key_of(const DataTable& table, std::size_t column, const std::string& name) {
    Key key{name};
    if (name != "system" && name != "workload" && table.is_numeric(column)) {
        key.values = table.numbers(column);
        // Unlike NaN, it sorts.
        std::ranges::replace_if(
            key.values, [](double value) { return std::isnan(value); }, INFINITY);
        return key;
    }
    std::unordered_map<std::string_view, double> indices;
    for (const std::string& cell : table.columns[column].cells) {
        const auto [entry, is_new] = indices.try_emplace(cell, indices.size());
        if (is_new) key.words.push_back(cell);
        key.values.push_back(entry->second);
    }
    return key;
}

bool has_our_points(const DataTable& table) {
    const auto workload = table.find("workload");
    const auto device = table.find("device");
    if (!workload || !device || !table.find("n") || !table.find("precision") || table.knows_settings) return false;
    try {
        for (const std::string& name : key_of(table, *workload, "workload").words) find_workload(name);
        for (const std::string& name : key_of(table, *device, "workload").words) parse_device(name);
    } catch (const InputError&) {
        return false;
    }
    return true;
}

/// Moves the parameters that are settings of ours to their places.
void make_ours(Point& point) {
    Facts& left = point.setup.parameters;
    const auto take = [&](const char* name, const char* otherwise = "") {
        auto node = left.extract(name);
        return node ? node.mapped() : otherwise;
    };
    const auto count = [&](const char* name, double most, const char* otherwise = "0") {
        const double value = to_number(take(name, otherwise)).value_or(-1);
        if (value < 0 || value > most || value != std::floor(value))
            throw InputError(fmt::format("{} is no whole number up to {}", name, most));
        return static_cast<std::int64_t>(value);
    };
    point.problem = {find_workload(point.problem.workload).name, point.problem.n, count("batch", 0x1p53, "1"),
                     parse_precision(take("precision")), parse_placement(take("placement", "out-of-place"))};
    Setup& setup = point.setup;
    setup.device = canonical_device(take("device"));
    setup.threads = static_cast<int>(count("threads", max_threads));
    setup.sms = static_cast<int>(count("sms", max_threads));
    setup.ranks = static_cast<int>(count("ranks", 1 << 30));
    setup.memory = take("memory");
    setup.planner = take("planner");
    setup.split = take("split");
    if (point.status == Status::ok &&
        (point.problem.n == 0 || point.problem.batch == 0 ||
         (setup.count() == 0 && !setup.device.starts_with("opencl")) ||
         (setup.ranks > 0) != find_workload(point.problem.workload).distribution.has_value()))
        throw InputError("it needs a size, and the threads, sms or ranks that its workload and device take");
}

class Converter {
public:
    Converter(DataTable table, const TableOptions& options, TablePoints& report)
        : table_(std::move(table)), roles_(shape_table(table_, options)) {
        report.warnings = table_.notes;
        // Among several workloads, one may rightly have no size or no p.
        for (const auto role : {roles_.size, roles_.procs}) {
            if (role && !table_.knows_settings && !table_.find("workload"))
                drop_rows_without(table_, *role, report.warnings);
        }
        const std::size_t time = roles_.time ? *roles_.time : table_.require(time_names, "the time (--time)");
        const auto scale = time_scale(table_, time, options.time_unit);
        outcomes_ = run_outcomes(table_);
        times_ = table_.numbers(time, [&](std::size_t row) { return outcomes_[row] != nullptr; });
        const auto other_metrics = table_.knows_settings ? table_.find(quantity_parameter) : std::nullopt;
        for (std::size_t row = 0; row < times_.size(); ++row) {
            if (!other_metrics || table_.columns[*other_metrics].cells[row].empty()) times_[row] *= scale.value_or(1);
        }
        if (!scale) quantity_ = table_.bare_name(time);
        is_ours_ = has_our_points(table_);
        if (is_ours_) roles_.procs.reset();
        sizes_ = counts_in(roles_.size, !options.size.empty(), 0x1p62, report.warnings);
        procs_ = counts_in(roles_.procs, !options.procs.empty(), 1 << 30, report.warnings);
        system_ = options.system;
        choose_keys(options, time, report);
        for (const auto& [name, stage] : stages) {
            if (const auto column = table_.find(name); column && *column != time)
                stage_times_.emplace_back(stage, table_.numbers(*column));
        }
        check_times(report.warnings);
        sort_rows();
    }

    void hand_over(const std::function<void(Recording&&)>& take) const {
        for (auto first = order_.begin(), end = first; first != order_.end(); first = end) {
            end = std::find_if(first, order_.end(), [&](std::size_t row) { return comes_before(*first, row); });
            if (auto recording = recording_of({first, end})) take(std::move(*recording));
        }
    }

private:
    /// Zero where there is none. A guessed column that holds no counts is only a parameter.
    Values counts_in(std::optional<std::size_t>& role, bool is_named, double most, Warnings& warnings) {
        Values values(table_.lines.size());
        if (!role) return values;
        const std::size_t column = *role;
        if (is_named || table_.is_numeric(column)) {
            values = table_.numbers(column);
            std::ranges::replace_if(
                values, [](double value) { return std::isnan(value); }, 0);
            const auto odd = std::ranges::find_if(
                values, [&](double value) { return value < 0 || value > most || value != std::floor(value); });
            if (odd == values.end()) return values;
            const std::string why =
                fmt::format("{}: {} in column '{}' is no whole number from 0 to {:g}",
                            table_.place(odd - values.begin()), *odd, table_.columns[column].heading, most);
            if (is_named) throw InputError(why);
            warnings.push_back(why + ", so that column is only a parameter");
        }
        table_.columns[column].is_setting = true;
        role.reset();
        return Values(table_.lines.size());
    }

    void choose_keys(const TableOptions& options, std::size_t time, TablePoints& report) {
        std::set<std::size_t> named;
        for (const std::string& name :
             options.parameters.empty() || options.parameters == "none" ? Names{} : split(options.parameters, ','))
            named.insert(column_or_product(table_, name, "a parameter (--parameters)"));
        Names used;
        Names unused;
        for (std::size_t c = 0; c < table_.columns.size(); ++c) {
            const DataTable::Column& column = table_.columns[c];
            const std::string bare = table_.bare_name(c);
            const bool is_role = c == roles_.size || c == roles_.procs;
            if (c == time || (is_role && (column.is_ours || lower(column.heading) == (c == roles_.size ? "n" : "p"))))
                continue;
            if (bare == "workload" || (bare == "system" && system_.empty())) {
                keys_.push_back(key_of(table_, c, bare));
            } else if (is_role || column.is_setting || named.contains(c) ||
                       (options.parameters.empty() && !table_.knows_settings && !is_no_setting(table_, c))) {
                if (is_ours_ && !is_setting_name(bare) && bare != block_parameter && bare != tiling_parameter &&
                    bare != thread_work_parameter)
                    continue;
                const std::string name = bare == quantity_parameter && !table_.knows_settings
                                             ? "file_" + bare
                                             : parameter_name(column.heading);
                keys_.push_back(key_of(table_, c, name == "n" || name == "p" ? "file_" + name : name));
                if (!is_role) used.push_back(column.heading);
            } else if (!table_.knows_settings && !is_result_name(bare) && !bare.empty()) {
                unused.push_back(column.heading);
            }
        }
        const auto heading = [&](std::optional<std::size_t> column) {
            return column ? table_.columns[*column].heading : "none";
        };
        report.roles =
            fmt::format("size: {}; processors: {}; {}: {}; parameters: {}", heading(roles_.size), heading(roles_.procs),
                        quantity_.empty() ? "time" : "value", heading(time), used.empty() ? "none" : join(used, ", "));
        if (is_ours_) report.roles = "Isoscope's own";
        if (!unused.empty() && !is_ours_) report.roles += "; not used: " + join(unused, ", ");
    }

    void check_times(Warnings& warnings) const {
        std::map<std::string, std::pair<std::size_t, std::size_t>> odd;
        for (std::size_t row = 0; row < times_.size(); ++row) {
            if (outcomes_[row] == nullptr && times_[row] < 0)
                throw InputError(table_.place(row) + ": the time is negative");
            const char* why = outcomes_[row] != nullptr
                                  ? "failed, were skipped or excluded, or warmed up, and are no samples"
                              : std::isnan(times_[row]) ? "have no time, and are left out"
                                                        : nullptr;
            if (why != nullptr) ++odd.try_emplace(why, 0, row).first->second.first;
        }
        for (const auto& [why, tally] : odd)
            warnings.push_back(fmt::format("{} of {} rows {} (first: {})", tally.first, times_.size(), why,
                                           table_.place(tally.second)));
    }

    bool comes_before(std::size_t a, std::size_t b) const {
        for (const Key& key : keys_) {
            if (!key.words.empty() && key.values[a] != key.values[b]) return key.values[a] < key.values[b];
        }
        if (sizes_[a] != sizes_[b] || procs_[a] != procs_[b])
            return std::tie(sizes_[a], procs_[a]) < std::tie(sizes_[b], procs_[b]);
        for (const Key& key : keys_) {
            if (key.values[a] != key.values[b]) return key.values[a] < key.values[b];
        }
        return false;
    }

    void sort_rows() {
        order_.resize(times_.size());
        std::iota(order_.begin(), order_.end(), 0);
        std::ranges::stable_sort(order_, [&](std::size_t a, std::size_t b) { return comes_before(a, b); });
        reasons_ = table_.find("reason");
        notes_ = table_.find("note");
        origins_ = table_.find("origin");
        stem_ = std::filesystem::path(table_.source).stem();
        if (!is_ours_) return;
        // This finds what is wrong, and the cores that the system must have had.
        hand_over([&](const Recording& one) {
            cores_ = std::max(cores_, one.point.oversubscribed ? 0 : one.point.setup.threads);
        });
    }

    std::string cell(std::optional<std::size_t> column, std::size_t row) const {
        return column ? table_.columns[*column].cells[row] : "";
    }

    std::optional<Recording> recording_of(std::span<const std::size_t> rows) const {
        const std::size_t first = rows.front();
        Recording one{{system_.empty() ? stem_ : system_, cores_, {{"source", "imported"}}}};
        Point& point = one.point;
        point.origin = cell(origins_, first) == to_string(Origin::simulated) ? Origin::simulated : Origin::imported;
        point.problem = {quantity_.empty() ? "times" : quantity_, static_cast<std::int64_t>(sizes_[first])};
        point.setup.ranks = static_cast<int>(procs_[first]);
        point.note = cell(notes_, first);
        point.oversubscribed = point.note.find("than cores: left out of fits") != std::string::npos;
        if (!quantity_.empty()) point.setup.parameters[quantity_parameter] = quantity_;
        for (const Key& key : keys_) {
            if (std::string text = key.text(first); !text.empty())
                (key.name == "system"     ? one.system.name
                 : key.name == "workload" ? point.problem.workload
                                          : point.setup.parameters[key.name]) = std::move(text);
        }
        std::vector<std::size_t> good;
        std::ranges::copy_if(rows, std::back_inserter(good),
                             [&](std::size_t row) { return outcomes_[row] == nullptr && !std::isnan(times_[row]); });
        for (const std::size_t row : good) one.samples.push_back({times_[row]});
        point.time = summarise(one.samples);
        for (const auto& [stage, values] : stage_times_) {
            Values known;
            for (const std::size_t row : good) {
                if (!std::isnan(values[row])) known.push_back(values[row]);
            }
            if (!known.empty()) point.*stage = median(known);
        }
        if (good.empty()) {
            const auto is = [&](std::string_view outcome) {
                return std::ranges::find_if(
                    rows, [&](std::size_t row) { return outcomes_[row] != nullptr && outcomes_[row] == outcome; });
            };
            const auto telling =
                is("failed") != rows.end()
                    ? is("failed")
                    : std::ranges::find_if(rows, [&](std::size_t row) { return outcomes_[row] != nullptr; });
            if (telling == rows.end()) return std::nullopt;
            point.status = telling == is("failed") ? Status::failed : Status::skipped;
            point.reason = cell(reasons_, *telling).empty()
                               ? fmt::format("{} is marked as {}", table_.place(*telling), outcomes_[*telling])
                               : cell(reasons_, *telling);
        } else if (point.time.median == 0) {
            point.add_note("it is zero, so it is left out of fits");
        }
        try {
            if (is_ours_) make_ours(point);
        } catch (const InputError& error) {
            throw InputError(fmt::format("{}: {}", table_.place(first), error.what()));
        }
        return one;
    }

    DataTable table_;
    TableRoles roles_;
    std::vector<const char*> outcomes_;
    Values times_, sizes_, procs_;
    std::vector<std::pair<std::optional<double> Point::*, Values>> stage_times_;
    std::vector<Key> keys_;
    std::vector<std::size_t> order_;
    std::optional<std::size_t> reasons_, notes_, origins_;
    std::string quantity_, system_, stem_;
    bool is_ours_ = false;
    int cores_ = 0;
};

}  // namespace

TablePoints table_points(DataTable table, const TableOptions& options) {
    TablePoints result;
    const auto converter = std::make_shared<const Converter>(std::move(table), options, result);
    result.points = [converter](const auto& take) { converter->hand_over(take); };
    return result;
}

bool has_times(DataTable table, const TableOptions& options) {
    return shape_table(table, options).time.has_value();
}

}  // namespace isoscope
