#include "core/study/point_table.hpp"

#include <algorithm>
#include <cmath>
#include <set>

#include <fmt/format.h>

#include "core/base/text.hpp"

namespace isoscope {
namespace {

using Kind = PointColumn::Kind;
using enum PointColumn::Brief;
using P = const Point&;

Cell time_cell(const Point& point, double seconds) {
    return point.status == Status::ok && point.is_time() && point.stopped_by != stopped_by_folding &&
                   !std::isnan(seconds)
               ? Cell{seconds}
               : Cell{};
}

PointColumn setting_column(const std::string& name) {
    const Parameter* declared = find_parameter(name);
    // A default that all points share is not worth a terminal's width.
    const bool has_default = declared != nullptr && declared->most == 0 && !declared->usual.empty() &&
                             declared != &setting::workload && declared != &setting::device &&
                             declared != &setting::precision;
    return {name, declared != nullptr ? declared->help : "A column of an imported file, or a program's parameter",
            [name](P point) { return value_of(point.problem, point.setup, name); }, Kind::setting,
            declared == &setting::side || declared == &setting::proportions ? never
            : has_default                                                   ? if_varied
                                                                            : always};
}

PointColumn reading_column(const std::string& name) {
    const Reading* declared = find_reading(name);
    const auto value = [name](P point) {
        const double* number = point.readings.find(name);
        return number != nullptr ? number_cell(*number) : Cell{};
    };
    return {name, declared != nullptr ? declared->help : "The time of one phase of a run", value, Kind::reading,
            declared != nullptr &&
                    (declared->column == Reading::Column::full || declared->column == Reading::Column::detail)
                ? never
                : always};
}

std::vector<PointColumn> sample_columns() {
    return {
        {"status", "ok, skipped or failed", [](P p) { return Cell{to_string(p.status)}; }},
        {"samples", "Raw timings kept", [](P p) { return Cell{p.sampled().count}; }},
        {"visits", "Separate set-ups that the samples were taken in",
         [](P p) { return count_cell(p.sampled().visits); }, Kind::remark, never},
        {"seconds", "Median time, host memory to host memory", [](P p) { return time_cell(p, p.time.median); },
         Kind::reading},
        {"seconds_low", "Lower end of the 95% interval; empty with too few visits",
         [](P p) { return time_cell(p, p.time.low); }, Kind::remark, never},
        {"seconds_high", "Upper end of the 95% interval", [](P p) { return time_cell(p, p.time.high); }, Kind::remark,
         never},
        {"value", "The median of an imported quantity that is no time",
         [](P p) { return p.status == Status::ok && !p.is_time() ? Cell{p.value.median} : Cell{}; }, Kind::reading},
    };
}

std::vector<PointColumn> remark_columns() {
    const auto rigour = [](P p) {
        return text_cell(p.lesser_rigour.empty() && !p.setup.device.empty() ? p.setup.word(setting::planner)
                                                                            : p.lesser_rigour);
    };
    return {
        {"shares", "Each device's fraction of a hybrid's work", shares_cell},
        {"plan_rigour", "The rigour of the plan that really ran", rigour, Kind::remark, never},
        {"library_used", "The library that ran on the CPU", [](P p) { return text_cell(p.library_used); }},
        {"origin", "Measured, imported or simulated", [](P p) { return Cell{to_string(p.origin)}; }, Kind::remark,
         if_varied},
        {"stopped_by", "What ended sampling", [](P p) { return text_cell(p.stopped_by); }, Kind::remark, never},
        {"measured_at", "When the point was last measured, in UTC", [](P p) { return text_cell(p.measured_at); },
         Kind::remark, never},
        {"excluded", "Set aside: kept, but left out of fits and figures", [](P p) { return Cell{p.excluded}; },
         Kind::remark, if_varied},
        {"oversubscribed", "More threads or ranks than cores: kept, but left out of fits and figures",
         [](P p) { return Cell{p.oversubscribed}; }, Kind::remark, never},
        {"note", "What qualifies the time", [](P p) { return text_cell(p.note); }},
        {"reason", "Why the point was skipped, failed or is unfinished", [](P p) { return text_cell(p.reason); }},
    };
}

}  // namespace

Cell shares_cell(const Point& point) {
    Names parts;
    for (const Share& share : point.shares) parts.push_back(fmt::format("{}={:.4g}", share.device, share.fraction));
    return text_cell(join(parts, " "));
}

PointList pointers_to(std::span<const Point> points) {
    PointList pointers;
    for (const Point& point : points) pointers.push_back(&point);
    return pointers;
}

std::vector<PointColumn> point_columns(std::span<const Point* const> points) {
    std::set<std::string_view> settings;
    std::set<std::string_view> readings;
    for (const Point* point : points) {
        for (const auto& entry : point->setup.settings) settings.insert(entry.first);
        for (const auto& entry : point->readings) readings.insert(entry.first);
    }
    std::vector<PointColumn> columns{
        {"system", "The machine", [](P p) { return Cell{p.system}; }, Kind::setting, if_varied}};
    for (const Parameter& parameter : parameters()) {
        if (settings.erase(parameter.name) > 0 || parameter.role != Parameter::Role::kernel_shape)
            columns.push_back(setting_column(parameter.name));
    }
    for (const std::string_view name : settings) columns.push_back(setting_column(std::string(name)));
    // Settings that seldom change follow the results.
    const auto seldom = std::stable_partition(columns.begin() + 1, columns.end(),
                                              [](const PointColumn& column) { return column.brief == always; });
    const std::vector<PointColumn> later(seldom, columns.end());
    columns.erase(seldom, columns.end());
    std::ranges::move(sample_columns(), std::back_inserter(columns));
    for (const Reading& reading : declared_readings()) {
        if (readings.erase(reading.name) > 0 || reading.column >= Reading::Column::full)
            columns.push_back(reading_column(reading.name));
    }
    for (const std::string_view name : readings) columns.push_back(reading_column(std::string(name)));
    columns.insert(columns.end(), later.begin(), later.end());
    std::ranges::move(remark_columns(), std::back_inserter(columns));
    return columns;
}

Table point_table(std::span<const Point> points) {
    const auto columns = point_columns(pointers_to(points));
    Table table;
    for (const PointColumn& column : columns) table.columns.push_back(column.name);
    for (const Point& point : points) {
        auto& row = table.rows.emplace_back();
        for (const PointColumn& column : columns) row.push_back(column.value(point));
    }
    return table;
}

Names brief_point_columns(std::span<const Point> points) {
    Names names;
    for (const PointColumn& column : point_columns(pointers_to(points))) {
        std::set<Cell> values;
        if (column.brief == if_varied) {
            for (const Point& point : points) values.insert(column.value(point));
            values.erase(Cell{});
        }
        const bool is_unusual = column.name == "origin" && !values.contains(Cell{to_string(Origin::measured)});
        if (column.brief == always || values.size() > 1 || is_unusual) names.push_back(column.name);
    }
    return names;
}

Table system_table(std::span<const System> systems) {
    Table table{.columns = {"system", "fact", "value"}};
    for (const System& system : systems) {
        table.rows.push_back({system.name, "cores", std::to_string(system.cores)});
        for (const Facts* facts : {&system.facts, &system.details}) {
            for (const auto& [fact, value] : *facts) table.rows.push_back({system.name, fact, value});
        }
    }
    return table;
}

}  // namespace isoscope
