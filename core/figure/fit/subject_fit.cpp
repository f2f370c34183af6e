#include "core/figure/fit/subject_fit.hpp"

#include <algorithm>

#include <fmt/format.h>

#include "core/analysis/tables/point_dataset.hpp"
#include "core/base/error.hpp"
#include "core/base/text.hpp"
#include "core/base/value_list.hpp"

namespace isoscope {
namespace {

PointList points_of(const Snapshot& snapshot, const Series& series, const DeviceSet& device, const Settings& fixed) {
    PointList points;
    if (series.definition != nullptr || series.is_space) {
        const auto solo =
            std::ranges::find_if(series.points, [](const Point* point) { return !point->setup.device.is_hybrid(); });
        const DeviceSet& wanted = device.empty() && solo != series.points.end() ? (*solo)->setup.device : device;
        std::ranges::copy_if(series.points, std::back_inserter(points),
                             [&](const Point* point) { return point->setup.device == wanted; });
        return points;
    }
    for (const Point& point : snapshot.points) {
        if (point.usable() && point.is_time() && point.has_unit() == series.has_unit && point.setup.device.empty() &&
            point.system == series.system && point.problem.workload == series.problem.workload &&
            std::ranges::includes(point.setup.settings, fixed))
            points.push_back(&point);
    }
    return points;
}

/// Names each setting that has one value among the points.
std::string selection_of(const Dataset& data, const Series& series) {
    if (series.points.front()->id == 0) return {};
    std::string line;
    for (const Dataset::Column& column : data.columns) {
        if (!column.is_setting() || column.varies() || column.cells.empty()) continue;
        const std::string value = exact_text(column.cells.front());
        if (column.name == "system" || column.name == "workload") {
            line += fmt::format(" --{}={}", column.name, shell_quote(value));
        } else if (!value.empty()) {
            line += " --where=" + shell_quote(column.name + "=" + value);
        }
    }
    return line;
}

}  // namespace

FitRequest fit_request(const View& view) {
    return {.target = view[option::target],
            .inputs = view.has(option::inputs) ? split(view[option::inputs], ',') : std::vector<std::string>{},
            .hold_out = view[option::hold_out],
            .method = view[option::method],
            .formula = view[option::fit_formula],
            .statistic = view[option::statistic]};
}

SubjectFit fit_subject(const Snapshot& snapshot, const Series& series, const DeviceSet& device, const FitRequest& asked,
                       const SampleSource& samples_of) {
    constexpr std::size_t suggested = 3;
    Settings fixed = series.columns;
    for (const std::string& name : asked.inputs) fixed.erase(name);
    fixed.erase(asked.hold_out);
    const PointList points = points_of(snapshot, series, device, fixed);
    Dataset data = dataset_of(points, series.title());
    SubjectFit result{.request = asked, .selection = selection_of(data, series), .origin = data.origin};
    result.has_unit = std::ranges::all_of(points, &Point::has_unit);
    if (!points.empty()) result.device = points.front()->setup.device.name();
    for (const PointColumn& column : point_columns(points)) {
        const Dataset::Column& values = data.at(column.name);
        if (column.kind == PointColumn::Kind::reading && values.is_numeric()) result.targets.push_back(column.name);
        if (column.kind == PointColumn::Kind::setting && column.name != setting::quantity.name &&
            (values.varies() || series.columns.find(column.name) != nullptr))
            result.settings.push_back(column.name);
    }
    try {
        FitRequest& request = result.request;
        if (request.inputs.empty() && series.is_space) {
            // A design space takes every setting as an input, except the column that is held out.
            request.inputs = usual_inputs(data);
            const Variation rest = variation_of(data, request.inputs);
            for (const Names* names : {&rest.settings, &rest.following})
                std::ranges::remove_copy(*names, std::back_inserter(request.inputs), request.hold_out);
        }
        request = completed(request, data);
        if (!request.by.empty())
            throw InputError(join(request.by, " and ") + " also changes among these points: make it an input");
        apply_statistic(data, request.target, request.statistic, samples_of);
        Warnings warnings;
        result.fit = fit_groups(data, request, warnings).front().fit;
        result.suggestions = suggestion_table(result.fit, suggested);
    } catch (const InputError& error) {
        result.reason = error.what();
    }
    return result;
}

std::vector<double> SubjectFit::point(const View& view) const {
    const Observations& data = fit.data;
    std::vector<double> values = data.inputs[data.size() / 2];
    for (const std::string& setting : view[option::at]) {
        const std::size_t equals = setting.find('=');
        const auto name = std::ranges::find(data.names, setting.substr(0, equals));
        if (equals == std::string::npos || name == data.names.end())
            throw InputError(fmt::format("'{}' sets none of the inputs, {}", setting, join(data.names, ", ")));
        const auto input = static_cast<std::size_t>(name - data.names.begin());
        const std::string text = setting.substr(equals + 1);
        values[input] = data.is_category(input) ? category_index(data, input, text) : parse_real(text, *name);
        if (std::isnan(values[input])) throw InputError(fmt::format("the data has no {} '{}'", *name, text));
    }
    return values;
}

std::size_t SubjectFit::along(const View& view) const {
    const Observations& data = fit.data;
    if (view.has(option::along)) {
        const auto named = std::ranges::find(data.names, view[option::along]);
        if (named == data.names.end())
            throw InputError(
                fmt::format("'{}' is none of the inputs, {}", view[option::along], join(data.names, ", ")));
        return named - data.names.begin();
    }
    std::pair<std::size_t, std::size_t> richest;
    for (std::size_t input = 0; input < data.names.size(); ++input) {
        if (const std::size_t levels = data.is_category(input) ? 0 : data.levels(input).size(); levels > richest.first)
            richest = {levels, input};
    }
    return richest.second;
}

}  // namespace isoscope
