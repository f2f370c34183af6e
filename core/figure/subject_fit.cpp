#include "core/figure/subject_fit.hpp"

#include <algorithm>

#include <fmt/format.h>

#include "core/analysis/study_table.hpp"
#include "core/base/error.hpp"
#include "core/base/text.hpp"
#include "core/base/value_list.hpp"

namespace isoscope {
namespace {

using Points = std::vector<const Point*>;

Points points_of(const Snapshot& snapshot, const Family& family, const std::string& device, const Facts& fixed) {
    Points points;
    if (!family.is_foreign || family.is_space) {
        const auto solo =
            std::ranges::find_if(family.points, [](const Point* point) { return !point->setup.is_hybrid(); });
        const std::string& wanted = device.empty() && solo != family.points.end() ? (*solo)->setup.device : device;
        std::ranges::copy_if(family.points, std::back_inserter(points),
                             [&](const Point* point) { return point->setup.device == wanted; });
        return points;
    }
    for (const Point& point : snapshot.points) {
        if (point.usable() && point.is_time() && point.setup.is_foreign() && point.system == family.system &&
            point.problem.workload == family.problem.workload && std::ranges::includes(point.setup.parameters, fixed))
            points.push_back(&point);
    }
    return points;
}

std::string selection_of(const DataTable& table, const Family& family, const Facts& fixed) {
    if (family.points.front()->id == 0) return {};
    std::string line =
        fmt::format(" --system={} --workload={}", shell_quote(family.system), shell_quote(family.problem.workload));
    Facts conditions = fixed;
    for (const char* name : {"device", "precision", "placement", "memory", "planner", "n", "batch"}) {
        const std::size_t column = table.require({name}, "a setting");
        if (!family.is_foreign && !table.varies(column) && !table.columns[column].cells.front().empty())
            conditions[name] = table.columns[column].cells.front();
    }
    for (const auto& [name, value] : conditions) line += " --where=" + shell_quote(name + "=" + value);
    return line;
}

}  // namespace

FitRequest fit_request(const View& view) {
    return {.target = view.text("target"),
            .inputs = view.has("inputs") ? split(view.text("inputs"), ',') : std::vector<std::string>{},
            .hold_out = view.text("hold-out"),
            .method = view.text("method")};
}

SubjectFit fit_subject(const Snapshot& snapshot, const Family& family, const std::string& device,
                       const FitRequest& asked) {
    constexpr std::size_t suggested = 3;
    Facts fixed = family.parameters;
    std::erase_if(fixed, [&](const auto& entry) {
        return std::ranges::count(asked.inputs, entry.first) > 0 || entry.first == asked.hold_out;
    });
    const Points points = points_of(snapshot, family, device, fixed);
    const DataTable table = study_table(points, family.title());
    SubjectFit result{.request = asked, .selection = selection_of(table, family, fixed), .origin = table.origin};
    if (!family.is_foreign && !points.empty()) result.device = points.front()->setup.device;
    for (std::size_t c = 0; c < table.columns.size(); ++c) {
        const std::string& name = table.columns[c].heading;
        const bool is_result =
            name.ends_with("seconds") || name == "value" || family.points.front()->metrics.contains(name);
        if (is_result && table.is_numeric(c)) result.targets.push_back(name);
        if (table.columns[c].is_setting && (table.varies(c) || family.parameters.contains(name)) &&
            name != quantity_parameter)
            result.settings.push_back(name);
    }
    FitRequest& request = result.request;
    if (request.target.empty()) request.target = usual_target(table);
    if (request.inputs.empty()) {
        request.inputs = usual_inputs(table);
        // All that is known of a design space describes it, but for the name of what is held out.
        const Variation rest = variation_of(table, request.inputs);
        for (const auto* names : {&rest.settings, &rest.following}) {
            if (family.is_space) std::ranges::remove_copy(*names, std::back_inserter(request.inputs), request.hold_out);
        }
    }
    try {
        if (request.inputs.empty()) throw InputError("nothing varies among these points");
        Warnings warnings;
        result.fit = fit_groups(table, request, warnings).front().fit;
        result.suggestions = suggestion_table(result.fit, suggested);
    } catch (const InputError& error) {
        result.reason = error.what();
    }
    return result;
}

std::vector<double> SubjectFit::point(const View& view) const {
    const Observations& data = fit.data;
    std::vector<double> values = data.inputs[data.size() / 2];
    for (const std::string& setting : view.list("at")) {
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
    if (view.has("along")) {
        const auto named = std::ranges::find(data.names, view.text("along"));
        if (named == data.names.end())
            throw InputError(fmt::format("'{}' is none of the inputs, {}", view.text("along"), join(data.names, ", ")));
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
