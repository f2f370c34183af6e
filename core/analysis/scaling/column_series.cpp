#include "core/analysis/scaling/column_series.hpp"

#include <algorithm>

#include "core/analysis/tables/point_dataset.hpp"

namespace isoscope {
namespace {

using Points = std::vector<const Point*>;

std::map<Settings, Points> split_by(const Points& points, const std::vector<std::string>& names) {
    std::map<Settings, Points> parts;
    for (const Point* point : points) {
        Settings key;
        for (const std::string& name : names) {
            if (const Cell* value = point->setup.settings.find(name)) key.set(name, *value);
        }
        parts[key].push_back(point);
    }
    return parts;
}

}  // namespace

void split_by_columns(std::vector<Series>& all_series, Points points, const std::optional<Slicing>& slicing) {
    constexpr std::size_t most_numeric_parts = 12;
    std::ranges::stable_sort(points, {}, [](const Point* point) { return point->problem.n; });
    const Point& first = *points.front();
    Series whole{.system = first.system, .problem = first.problem, .is_space = true};
    whole.has_unit = std::ranges::all_of(points, &Point::has_unit);
    if (!first.setup.device.empty()) whole.definition = &find_workload(first.problem.workload);
    if (!first.is_time()) whole.columns.set(setting::quantity.name, first.setup.word(setting::quantity));

    const auto has_axis = [](const Point* point) { return point->problem.n > 0 || point->setup.count() > 0; };
    const auto has_fraction = [](const Point* point) {
        return std::ranges::any_of(std::array{&setting::n, &setting::p}, [&](const Parameter* axis) {
            return std::get_if<double>(point->setup.settings.find(axis->name)) != nullptr;
        });
    };
    if (whole.definition == nullptr && first.is_time() &&
        (slicing || (std::ranges::any_of(points, has_axis) && std::ranges::none_of(points, has_fraction)))) {
        const bool has_parameters =
            std::ranges::any_of(points, [](const Point* point) { return !extra_settings(point->setup).empty(); });
        Variation variation = has_parameters ? variation_of(dataset_of(points, "", true), {"n", "p"}) : Variation{};
        auto names = variation.settings;
        const std::size_t by_words = split_by(points, names).size();
        names.insert(names.end(), variation.separating.begin(), variation.separating.end());
        if (auto parts = split_by(points, names); slicing || (parts.size() <= most_numeric_parts * by_words &&
                                                              (parts.size() == 1 || parts.size() < points.size()))) {
            for (auto& [columns, members] : parts) {
                // A size of 0 has no place on a logarithmic axis.
                if (members.back()->problem.n > 0 && !slicing)
                    std::erase_if(members, [](const Point* point) { return point->problem.n == 0; });
                const bool has_kinds = is_fft(whole.problem.workload) && members.back()->problem.n > 0 &&
                                       slicing.value_or(Slicing{}).keeps_kinds_apart;
                std::map<std::optional<SizeKind>, Points> kinds;
                for (const Point* point : members)
                    kinds[has_kinds ? std::optional(size_kind(point->problem.n)) : std::nullopt].push_back(point);
                for (auto& [kind, own] : kinds) {
                    Series& series = all_series.emplace_back(whole);
                    series.is_space = false;
                    series.columns = columns;
                    series.has_unit = members.front()->has_unit();
                    series.following = variation.following;
                    series.points = std::move(own);
                    series.size_kind = kind;
                    series.names_size_kind = kind != kinds.begin()->first;
                }
            }
            return;
        }
    }
    whole.points = std::move(points);
    all_series.push_back(std::move(whole));
}

}  // namespace isoscope
