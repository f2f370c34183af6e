#include "core/import/table_points.hpp"

#include <algorithm>
#include <bit>
#include <filesystem>
#include <future>
#include <unordered_map>

#include <fmt/format.h>

#include "core/base/error.hpp"
#include "core/import/formats/number_text.hpp"
#include "core/study/point_table.hpp"

namespace isoscope {
namespace {

using Values = std::vector<double>;
using RowSpan = std::span<const std::size_t>;

/// A column that tells points apart: numbers, or indices into its words.
struct Key {
    std::string name;
    Values values;
    Names words = {};

    Cell cell(std::size_t row) const {
        return words.empty() ? number_cell(values[row]) : typed_cell(words[static_cast<std::size_t>(values[row])]);
    }
};

Key key_of(const DataTable& table, std::size_t column, const std::string& name, const std::vector<bool>& counts) {
    Key key{name};
    const auto& cells = table.columns[column].cells;
    bool is_numeric = name != "system" && name != "workload";
    for (std::size_t row = 0; row < cells.size() && is_numeric; ++row)
        is_numeric = !counts[row] || could_be_number(cells[row]) || is_missing(cells[row]);
    if (is_numeric) {
        key.values = table.numbers(column);
        // Unlike NaN, it sorts.
        std::ranges::replace_if(
            key.values, [](double value) { return std::isnan(value); }, INFINITY);
        return key;
    }
    std::unordered_map<std::string_view, double> indices;
    for (const std::string& cell : cells) {
        const auto [entry, is_new] = indices.try_emplace(cell, indices.size());
        if (is_new) key.words.push_back(cell);
        key.values.push_back(entry->second);
    }
    return key;
}

/// Whether a point of a table that `show` wrote names a workload and a device of ours.
bool is_runnable(const Point& point) {
    const auto* device = std::get_if<std::string>(point.setup.settings.find(setting::device.name));
    try {
        return device != nullptr && !DeviceSet(*device).empty() && !find_workload(point.problem.workload).name.empty();
    } catch (const InputError&) {
        return false;
    }
}

/// Checks a point's settings against their declarations.
void make_ours(Point& point) {
    Task task{{find_workload(point.problem.workload).name, point.problem.n}};
    for (const Parameter& parameter : parameters()) {
        const Cell* cell = point.setup.settings.find(parameter.name);
        if (cell == nullptr || !parameter.is_swept() ||
            (*cell == Cell{0} && parameter.role == Parameter::Role::resource))
            continue;
        const auto* count = std::get_if<std::int64_t>(cell);
        if (parameter.most > 0 &&
            (count == nullptr || *count < 1 || *count > std::max<std::int64_t>(parameter.most, 1 << 30)))
            throw InputError(fmt::format("{} is no whole number above 0", parameter.name));
        parameter.set(task, parameter.most > 0 ? *cell : parameter.parse(exact_text(*cell), task.setup.device).at(0));
    }
    point.problem = task.problem;
    const Setup& setup = point.setup = task.setup;
    if (setup.device.empty()) throw InputError("it names no device");
    if (point.status == Status::ok &&
        (point.problem.n == 0 || (setup.count() == 0 && !setup.device.has("opencl")) ||
         (setup.ranks() > 0) != find_workload(point.problem.workload).distribution.has_value()))
        throw InputError("it needs a size, and the threads, sms or ranks that its workload and device take");
}

class Converter {
public:
    Converter(ImportPlan plan, Warnings& warnings) : plan_(std::move(plan)), table_(plan_.table) {
        warnings = table_.notes;
        const std::vector<bool> counts = choose_rows(warnings);
        for (std::size_t c = 0; c < plan_.roles.size(); ++c) {
            const std::string& heading = table_.columns[c].heading;
            const bool is_axis = std::ranges::count(plan_.axis_columns, c) > 0;
            const std::string name = lower(heading);
            const bool is_own_name =
                (name == "n" && lower(plan_.stated.size) == name) || (name == "p" && lower(plan_.stated.procs) == name);
            if ((!is_axis && plan_.roles[c] != Role::parameter) || (is_axis && is_own_name) ||
                (name == "system" && !plan_.stated.system.empty()))
                continue;
            const bool is_declared = plan_.is_ours || (table_.is_formatted && heading == setting::quantity.name);
            keys_.push_back(key_of(table_, c, is_declared ? heading : stored_name(heading), counts));
        }
        find_readings();
        for (Values* axis : {&plan_.sizes, &plan_.processors}) {
            axis->resize(plan_.times.size());
            std::ranges::replace_if(
                *axis, [](double value) { return std::isnan(value); }, 0);
        }
        std::ranges::stable_sort(order_, [&](std::size_t a, std::size_t b) { return comes_before(a, b); });
        for (const char* name :
             {"reason", "note", "origin", "visit", "oversubscribed", "plan_rigour", "library_used"}) {
            if (const auto column = table_.find(name)) remarks_[name] = *column;
        }
        find_sources();
        system_ = {plan_.stated.system.empty() ? plan_.usual_system : plan_.stated.system, 0, {{"source", "imported"}}};
        if (!plan_.is_ours) return;
        // This finds what is wrong, and the cores that the system must have had.
        hand_over([&](const Recording& one) {
            system_.cores = std::max(system_.cores, one.point.oversubscribed ? 0 : one.point.setup.threads());
        });
    }

    /// One thread makes the next points while this one stores the last, which takes as long.
    void hand_over(const std::function<void(Recording&&)>& take) const {
        auto first = order_.begin();
        const auto next_points = [&] {
            std::vector<Recording> points;
            for (auto end = first; first != order_.end() && points.size() < 2000; first = end) {
                end = std::find_if(first + 1, order_.end(), [&](std::size_t row) { return comes_before(*first, row); });
                points.push_back(recording_of({first, end}));
            }
            return points;
        };
        for (auto points = next_points(); !points.empty();) {
            auto coming = std::async(std::launch::async, next_points);
            for (Recording& one : points) take(std::move(one));
            points = coming.get();
        }
    }

private:
    /// Keeps the rows that are samples or failed runs, and returns which are samples.
    std::vector<bool> choose_rows(Warnings& warnings) {
        std::map<std::string, std::pair<std::size_t, std::size_t>> odd;
        std::vector<bool> counts(plan_.times.size());
        // Among several workloads, one may rightly have no size or no p.
        const bool needs_axes = !table_.is_formatted && !plan_.is_ours;
        for (std::size_t row = 0; row < counts.size(); ++row) {
            const auto lacks = [&](const Values& axis) {
                return !axis.empty() && (axis[row] < 0 || (needs_axes && std::isnan(axis[row])));
            };
            const char* outcome = plan_.outcomes[row];
            const char* why = lacks(plan_.sizes) || lacks(plan_.processors) ? "lack a size or a count of processors"
                              : outcome != nullptr       ? "failed, were skipped or excluded, or warmed up"
                              : !(plan_.times[row] >= 0) ? "lack a time"
                                                         : nullptr;
            counts[row] = why == nullptr;
            if (why != nullptr) ++odd.try_emplace(why, 0, row).first->second.first;
            const bool is_failure = outcome != nullptr && outcome != std::string_view("warmup");
            if (why == nullptr || (is_failure && !lacks(plan_.sizes) && !lacks(plan_.processors)))
                order_.push_back(row);
        }
        for (const auto& [why, tally] : odd)
            warnings.push_back(fmt::format("left out {} of {} rows, which {} (first: {})", tally.first, counts.size(),
                                           why, table_.place(tally.second)));
        if (order_.empty())
            throw InputError(table_.source + " has no row with a usable time" +
                             (warnings.empty() ? "" : ": " + warnings.back()));
        return counts;
    }

    void find_readings() {
        const auto add = [&](const Reading& reading, std::size_t column, double scale) {
            for (double& value : readings_.emplace_back(&reading, table_.numbers(column)).second) value *= scale;
        };
        for (const Reading& reading : declared_readings()) {
            // Another program's column called `error` may mean anything.
            const auto column = plan_.is_ours || !reading.stage.empty() ? table_.find(reading.name) : std::nullopt;
            if (column && plan_.roles[*column] == Role::result) add(reading, *column, 1);
        }
        const auto time = plan_.column_of(Role::time);
        const auto deviation = plan_.column_of(Role::deviation);
        // Of several deviations, or under a formula, it is not known which is the time's.
        if (deviation && time && table_.find(plan_.stated.time) == time &&
            std::ranges::count(plan_.roles, Role::deviation) == 1 && table_.unit(*deviation) != "%")
            add(reading::deviation_seconds, *deviation,
                table_.seconds_per_unit(*deviation).value_or(plan_.seconds_per_unit.value_or(1)));
        if (const auto count = plan_.column_of(Role::count)) add(reading::runs, *count, 1);
    }

    /// A row is known by its file and its cells.
    void find_sources() {
        std::int64_t file = 0;
        for (std::size_t row = 0; row < plan_.times.size(); ++row) {
            if (row == 0 || table_.later_sources.contains(row))
                file = source_of(
                    std::filesystem::weakly_canonical(std::filesystem::absolute(table_.source_of_row(row))).string());
            std::string cells;
            for (const DataTable::Column& column : table_.columns) {
                if (column.heading != "section") (cells += column.cells[row]) += '\n';
            }
            sources_.push_back(source_of(cells, file));
        }
    }

    bool comes_before(std::size_t a, std::size_t b) const {
        for (const Key& key : keys_) {
            if (!key.words.empty() && key.values[a] != key.values[b]) return key.values[a] < key.values[b];
        }
        const auto& [sizes, counts] = std::tie(plan_.sizes, plan_.processors);
        if (sizes[a] != sizes[b] || counts[a] != counts[b])
            return std::tie(sizes[a], counts[a]) < std::tie(sizes[b], counts[b]);
        for (const Key& key : keys_) {
            if (key.values[a] != key.values[b]) return key.values[a] < key.values[b];
        }
        return false;
    }

    std::string remark(std::string_view name, std::size_t row) const {
        const auto column = remarks_.find(name);
        return column == remarks_.end() ? "" : table_.columns[column->second].cells[row];
    }

    /// Where each rank has a row, the k-th row of every rank is one run, and its slowest stands for it.
    std::vector<std::size_t> runs_among(RowSpan rows) const {
        std::vector<std::size_t> runs(rows.begin(), rows.end());
        if (const auto ranks = plan_.column_of(Role::rank)) {
            runs.clear();
            const auto counter = plan_.column_of(Role::counter);
            std::map<std::pair<std::string, std::string>, std::size_t> seen;
            std::map<std::pair<std::string, std::size_t>, std::size_t> places;
            for (const std::size_t row : rows) {
                const std::string run = counter ? table_.columns[*counter].cells[row] : "";
                const auto [place, is_new] =
                    places.try_emplace({run, seen[{run, table_.columns[*ranks].cells[row]}]++}, runs.size());
                std::size_t& slowest = is_new ? runs.emplace_back(row) : runs[place->second];
                if (plan_.outcomes[slowest] == nullptr &&
                    (plan_.outcomes[row] != nullptr || plan_.times[row] > plan_.times[slowest]))
                    slowest = row;
            }
        }
        std::erase_if(runs, [&](std::size_t row) { return plan_.outcomes[row] != nullptr; });
        return runs;
    }

    std::vector<Sample> samples_of(const std::vector<std::size_t>& runs, double scale) const {
        std::vector<Sample> samples;
        VisitNumbers visits;
        std::unordered_map<std::int64_t, std::int64_t> repeats;
        for (const std::size_t row : runs) {
            // Rows that are alike are counted. The unit counts too, so that a corrected one is noticed.
            std::int64_t source = sources_[row] ^ std::bit_cast<std::int64_t>(scale);
            if (runs.size() > 1) source += repeats[source]++;
            samples.push_back({plan_.times[row] * scale, 1, visits.of(remark("visit", row)), source});
        }
        return samples;
    }

    void place(Recording& one, std::size_t row) const {
        Point& point = one.point;
        const bool is_value = plan_.stated.time_unit == "none";
        const std::string quantity =
            !is_value ? "" : name_and_unit(plan_.stated.rate.empty() ? plan_.stated.time : plan_.stated.rate).first;
        point.problem = {is_value ? quantity : "times", 0};
        // A size that is no whole number can only be a setting.
        if (const Cell size = number_cell(plan_.sizes[row]); std::holds_alternative<double>(size)) {
            point.setup.set(setting::n, size);
        } else {
            point.problem.n = std::get<std::int64_t>(size);
        }
        point.setup.set(setting::p, number_cell(plan_.processors[row]));
        if (is_value) point.setup.set(setting::quantity, quantity);
        if (!plan_.stated.rate.empty()) point.setup.set(setting::rate, plan_.stated.rate);
        for (const Key& key : keys_) {
            Cell value = key.cell(row);
            if (value == Cell{}) continue;
            if (key.name == "system" || key.name == "workload") {
                (key.name == "system" ? one.system.name : point.problem.workload) = exact_text(value);
            } else {
                point.setup.settings.set(key.name, std::move(value));
            }
        }
        if (!plan_.seconds_per_unit && point.is_time()) point.setup.set(setting::time_unit, "unknown");
    }

    Recording recording_of(RowSpan rows) const {
        const std::size_t first = rows.front();
        Recording one{system_};
        Point& point = one.point;
        place(one, first);
        point.origin = remark("origin", first) == "simulated" ? Origin::simulated : Origin::imported;
        point.note = remark("note", first);
        point.oversubscribed = lower(remark("oversubscribed", first)) == "true";

        const auto runs = runs_among(rows);
        one.samples = samples_of(runs, point.is_time() ? plan_.seconds_per_unit.value_or(1) : 1);
        for (const auto& [reading, values] : readings_) {
            Values known;
            for (const std::size_t row : runs) {
                if (!std::isnan(values[row])) known.push_back(values[row]);
            }
            if (!known.empty()) point.readings.set(*reading, median(known));
        }
        point.summarise(one.samples);
        if (runs.empty()) {
            const std::size_t telling = std::ranges::max(rows, {}, [&](std::size_t row) {
                return plan_.outcomes[row] == nullptr ? 0 : plan_.outcomes[row] == std::string_view("failed") ? 2 : 1;
            });
            point.status = plan_.outcomes[telling] == std::string_view("failed") ? Status::failed : Status::skipped;
            point.reason = remark("reason", telling);
            if (point.reason.empty())
                point.reason = fmt::format("{} is marked as {}", table_.place(telling), plan_.outcomes[telling]);
        } else if (point.sampled().median == 0) {
            point.add_note("it is zero, so it is left out of fits");
        }
        if (!plan_.is_ours || !is_runnable(point)) return one;
        try {
            make_ours(point);
        } catch (const InputError& error) {
            throw InputError(fmt::format("{}: {}", table_.place(first), error.what()));
        }
        if (const std::string ran = remark("plan_rigour", first); ran != point.setup.word(setting::planner))
            point.lesser_rigour = ran;
        point.library_used = remark("library_used", first);
        return one;
    }

    ImportPlan plan_;
    const DataTable& table_;
    std::vector<Key> keys_;
    std::vector<std::pair<const Reading*, Values>> readings_;
    /// The rows that make points, those of one point together.
    std::vector<std::size_t> order_;
    std::map<std::string, std::size_t, std::less<>> remarks_;
    std::vector<std::int64_t> sources_;
    System system_;
};

}  // namespace

TablePoints table_points(ImportPlan plan) {
    if (!plan.question.empty()) throw InputError(plan.question);
    TablePoints result{.plan = plan.stated, .reproduced = plan.reproduced};
    const auto converter = std::make_shared<const Converter>(std::move(plan), result.warnings);
    result.points = [converter](const auto& take) { converter->hand_over(take); };
    return result;
}

std::string stored_name(const std::string& heading) {
    static const auto columns = point_columns();
    std::string plain = lower(heading);
    const auto ours = std::ranges::find(columns, plain, &PointColumn::name);
    const Parameter* declared = find_parameter(plain);
    if (plain == "n" || (declared != nullptr && !declared->is_swept())) return "file_" + plain;
    if (ours == columns.end()) return heading;
    return ours->kind == PointColumn::Kind::setting ? plain : "file_" + heading;
}

}  // namespace isoscope
