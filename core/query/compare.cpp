#include "core/query/compare.hpp"

#include <fmt/format.h>

#include "core/analysis/tables/time_ratio.hpp"
#include "core/base/error.hpp"

namespace isoscope {
namespace {

/// The times of a file, or of a system of a study.
InputPoints side_of(const CompareQuery& query, const std::string& name, const std::string& system, const Asker& asker) {
    InputFile file = query.file;
    (file.path.empty() ? file.path : file.selection["system"]) = name;
    if (!system.empty()) file.selection["system"] = system;
    Warnings warnings;
    InputPoints side = file.read(warnings, true);
    asker.warn_of(warnings);
    std::erase_if(side.snapshot.points, [](const Point& point) { return !point.usable() || !point.is_time(); });
    return side;
}

bool has_one_system(const InputPoints& side) {
    const auto& points = side.snapshot.points;
    return std::ranges::adjacent_find(points, std::not_equal_to{}, &Point::system) == points.end();
}

std::vector<double> times_of(const InputPoints& side, const Point& point) {
    auto times = independent_values(side.samples.at(point.id));
    std::erase(times, 0.0);
    return times;
}

struct Pair {
    const Point* before;
    const Point* after;
    TimeRatio ratio;
};

/// Points match in every setting, and in their system too where a side has several.
std::vector<Pair> pairs_in(const InputPoints& before, const InputPoints& after) {
    const bool by_system = !has_one_system(before) || !has_one_system(after);
    const auto key = [&](const Point& point) {
        return std::pair(by_system ? point.system : "", Task{point.problem, point.setup});
    };
    std::map<std::pair<std::string, Task>, const Point*> later;
    for (const Point& point : after.snapshot.points) later[key(point)] = &point;
    std::vector<Pair> pairs;
    for (const Point& point : before.snapshot.points) {
        if (const auto match = later.find(key(point)); match != later.end())
            pairs.push_back({&point, match->second, {times_of(before, point), times_of(after, *match->second)}});
    }
    return pairs;
}

/// The size, the processors, and the settings that tell the points apart.
std::vector<PointColumn> naming_columns(const std::vector<Pair>& pairs) {
    PointList points;
    for (const Pair& pair : pairs) points.push_back(pair.before);
    auto columns = point_columns(points);
    std::erase_if(columns, [&](const PointColumn& column) {
        const Cell first = column.value(*points.front());
        const bool varies =
            std::ranges::any_of(points, [&](const Point* point) { return column.value(*point) != first; });
        return column.kind != PointColumn::Kind::setting ||
               (!varies && (first == Cell{} || (column.name != "n" && column.name != "p")));
    });
    return columns;
}

}  // namespace

Answer answer(const CompareQuery& query, const Asker& asker) {
    const InputPoints before = side_of(query, query.before, query.before_system, asker);
    const InputPoints after = side_of(query, query.after, query.after_system, asker);
    const auto pairs = pairs_in(before, after);
    if (pairs.empty())
        throw InputError(
            fmt::format("{} and {} have no point in common: points must agree in their workload (run --name), in every "
                        "setting, and in having a unit of time",
                        query.before, query.after));
    const std::size_t alone = before.snapshot.points.size() + after.snapshot.points.size() - 2 * pairs.size();
    if (alone > 0) asker.warn(fmt::format("{} points are on one side only, and are left out", alone));

    Answer result;
    Table& table = result.table;
    const auto names = naming_columns(pairs);
    for (const PointColumn& column : names) table.columns.push_back(column.name);
    table.columns.insert(table.columns.end(),
                         {"before", "after", "ratio", "low", "high", "verdict", "origin", "reason"});
    std::map<std::string, int> verdicts;
    const auto count = static_cast<double>(pairs.size());
    double mean_logarithm = 0;
    int surely_slower = 0;
    int without_interval = 0;
    // A few runs may all have met the machine in one mood, so they are taken to scatter no less than a typical point's.
    std::vector<double> variances;
    for (const Pair& pair : pairs) {
        if (!std::isnan(pair.ratio.variance())) variances.push_back(pair.ratio.variance());
    }
    const double usual = median(variances);
    for (const auto& [old, recent, ratio] : pairs) {
        const double low = ratio.bound(0.025, usual);
        const double high = ratio.bound(0.975, usual);
        const char* verdict = low > 1 ? "slower" : high < 1 ? "faster" : "unclear";
        ++verdicts[verdict];
        mean_logarithm += std::log(ratio.value()) / count;
        without_interval += std::isnan(low) ? 1 : 0;
        // Bonferroni's correction keeps the chance of any false alarm at 5%, however many points there are.
        if (query.fail_if_slower && ratio.bound(0.05 / count, usual) > 1 + *query.fail_if_slower) ++surely_slower;
        auto& row = table.rows.emplace_back();
        for (const PointColumn& column : names) row.push_back(column.value(*old));
        row.insert(
            row.end(),
            {old->time.median, recent->time.median, ratio.value(), number_cell(low), number_cell(high), verdict,
             to_string(old->origin == Origin::measured ? recent->origin : old->origin),
             text_cell(std::isnan(low) ? "an interval needs three runs or visits on each side, not all alike" : "")});
    }
    table.summary = {
        {"overall",
         fmt::format(
             "{} faster, {} slower and {} unclear; the times are {:.3g} times what they were, in geometric mean",
             verdicts["faster"], verdicts["slower"], verdicts["unclear"], std::exp(mean_logarithm))}};
    if (!query.fail_if_slower) return result;
    // A check that can never fail must not pass.
    if (without_interval == std::ssize(pairs))
        throw InputError("--fail-if-slower needs three runs or visits of a point on each side, not all alike");
    if (without_interval > 0)
        asker.warn(fmt::format("{} points have no interval, so they cannot fail", without_interval));
    table.summary.emplace_back("surely_slower", std::int64_t{surely_slower});
    if (surely_slower > 0) result.ending = Answer::Ending::failed;
    return result;
}

}  // namespace isoscope
