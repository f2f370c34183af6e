#include "core/study/selection.hpp"

#include <algorithm>
#include <set>

#include <fmt/format.h>

#include "core/base/error.hpp"
#include "core/space/heading.hpp"

namespace isoscope {
namespace {

std::function<bool(const Point&)> test_for(const Condition& condition, std::vector<PointColumn> columns) {
    if (condition.relation == Condition::Relation::contains) {
        // Any digits would be found in some date.
        std::erase_if(columns, [](const PointColumn& column) { return column.name == "measured_at"; });
    } else {
        Names names;
        for (const PointColumn& column : columns) names.push_back(column.name);
        columns = {columns[require_column(names, condition.column, "the study", "a filter")]};
    }
    return [=](const Point& point) {
        return std::ranges::any_of(columns, [&](const PointColumn& one) { return condition.holds(one.value(point)); });
    };
}

Names values_in(const PointColumn& column, const Snapshot& snapshot, bool only_usable) {
    std::set<Cell> values;
    for (const Point& point : snapshot.points) {
        if (!only_usable || point.usable()) values.insert(column.value(point));
    }
    values.erase(Cell{});
    Names texts;
    for (const Cell& value : values) texts.push_back(exact_text(value));
    return texts;
}

/// Empty if nothing is wanted, or the column applies to no point.
std::string stored_spelling(const Snapshot& known, const PointColumn& column, const std::string& wanted) {
    const Names present = wanted.empty() ? Names{} : values_in(column, known, false);
    if (present.empty()) return {};
    // Two systems' names may differ only in their letter case.
    if (std::ranges::count(present, wanted) > 0) return wanted;
    const Condition condition = parse_condition(column.name + "=" + wanted);
    const auto match = std::ranges::find_if(present, [&](const std::string& value) { return condition.holds(value); });
    if (match != present.end()) return *match;
    throw InputError(fmt::format("no point has the {} '{}': choose from {}", column.name, wanted, join(present, ", ")));
}

void keep_only(Snapshot& snapshot, const std::function<bool(const Point&)>& is_kept) {
    const auto others = std::stable_partition(snapshot.points.begin(), snapshot.points.end(), is_kept);
    std::move(others, snapshot.points.end(), std::back_inserter(snapshot.unselected));
    snapshot.points.erase(others, snapshot.points.end());
}

}  // namespace

PointList select_points(PointList points, const Filter& filter) {
    const auto columns = point_columns(points);
    for (const Condition& condition : filter)
        std::erase_if(points, [passes = test_for(condition, columns)](const Point* point) { return !passes(*point); });
    return points;
}

void sort_points(PointList& points, const PointColumn& column, bool is_descending) {
    std::vector<std::pair<Cell, const Point*>> keyed;
    for (const Point* point : points) {
        Cell& key = keyed.emplace_back(column.value(*point), point).first;
        if (const auto number = number_in(key)) key = *number;
    }
    std::ranges::stable_sort(keyed, [&](const auto& a, const auto& b) {
        if (a.first.index() != b.first.index()) return a.first.index() > b.first.index();
        return is_descending ? b.first < a.first : a.first < b.first;
    });
    std::ranges::transform(keyed, points.begin(), [](const auto& entry) { return entry.second; });
}

std::string selected(const Selection& selection, const std::string& column) {
    return selection.contains(column) ? selection.at(column) : "";
}

Selection with_shape(Selection selection, const SizeLists& sizes) {
    if (const std::string proportions = sizes.proportions(); !proportions.empty()) {
        selection[setting::proportions.name] = proportions;
        selection[setting::dims.name] = std::to_string(split(proportions, ':').size());
    }
    return selection;
}

std::vector<PointColumn> selection_columns() {
    auto columns = point_columns();
    std::erase_if(columns, [](const PointColumn& column) {
        const Parameter* declared = find_parameter(column.name);
        return declared != nullptr ? declared->role != Parameter::Role::variant : column.name != "system";
    });
    return columns;
}

PointTest test_of(const Snapshot& known, const Selection& selection, const Filter& filter) {
    std::vector<PointTest> tests;
    for (const PointColumn& column : selection_columns()) {
        const std::string wanted = stored_spelling(known, column, selected(selection, column.name));
        if (wanted.empty()) continue;
        tests.emplace_back([=](const Point& point) {
            const std::string value = exact_text(column.value(point));
            return value.empty() || value == wanted;
        });
    }
    const auto columns = filter.empty() ? std::vector<PointColumn>{} : point_columns(pointers_to(known.points));
    for (const Condition& condition : filter) tests.push_back(test_for(condition, columns));
    return [=](const Point& point) {
        return std::ranges::all_of(tests, [&](const PointTest& test) { return test(point); });
    };
}

void narrow(Snapshot& snapshot, const Selection& selection) {
    const std::string system = stored_spelling(snapshot, selection_columns().front(), selected(selection, "system"));
    std::erase_if(snapshot.peaks, [&](const Peak& peak) { return !system.empty() && peak.system != system; });
    keep_only(snapshot, test_of(snapshot, selection, {}));
}

void narrow(Snapshot& snapshot, const Filter& filter, const std::string& source) {
    if (filter.empty()) return;
    const auto columns = point_columns(pointers_to(snapshot.points));
    for (const Condition& condition : filter) {
        keep_only(snapshot, test_for(condition, columns));
        if (snapshot.points.empty()) throw InputError(fmt::format("no row of {} has {}", source, condition.typed));
    }
}

void require_one_kind(const Snapshot& snapshot, Systems systems) {
    if (std::ranges::none_of(snapshot.points, &Point::usable))
        throw InputError("the study has no usable points: measure some first");
    for (const PointColumn& column : selection_columns()) {
        if (systems == Systems::any && column.name == "system") continue;
        if (const Names present = values_in(column, snapshot, true); present.size() > 1) {
            const Parameter* declared = find_parameter(column.name);
            throw InputError(fmt::format("the study holds more than one {}: give --{}, one of {}", column.name,
                                         declared != nullptr ? declared->option : column.name, join(present, ", ")));
        }
    }
}

}  // namespace isoscope
