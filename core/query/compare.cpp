#include "core/query/compare.hpp"

#include <numeric>
#include <set>

#include <fmt/format.h>

#include "core/analysis/causes/cause_tables.hpp"
#include "core/base/error.hpp"
#include "core/base/files.hpp"
#include "core/base/time_ratio.hpp"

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
    std::erase_if(side.snapshot.points, [](const Point& point) {
        return (!point.usable() && (point.status != Status::failed || point.excluded)) || !point.is_time();
    });
    return side;
}

/// The points with each of two values. Those of the second get the first, so that they match.
std::array<InputPoints, 2> variants_of(const InputPoints& all, const std::string& vary, const std::string& path) {
    const std::size_t equals = vary.find('=');
    const std::string name(trim(vary.substr(0, equals)));
    const Names words = equals == std::string::npos ? Names{} : split(vary.substr(equals + 1), ',');
    if (words.size() != 2 || words[0] == words[1])
        throw InputError(fmt::format("--vary takes NAME=A,B with two values, not '{}'", vary));
    const Parameter* declared = find_parameter(name);
    const auto value_at = [&](const Point& point) { return value_of(point.problem, point.setup, name); };
    std::array<InputPoints, 2> sides{all, all};
    for (std::size_t k = 0; k < sides.size(); ++k) {
        const std::string word = without_home(words[k]);
        auto& points = sides[k].snapshot.points;
        std::erase_if(points, [&](const Point& point) {
            return value_at(point) != typed_cell(word) && value_at(point) != Cell{word};
        });
        if (!points.empty()) continue;
        std::set<std::string> present;
        for (const Point& point : all.snapshot.points) present.insert(exact_text(value_at(point)));
        present.erase("");
        throw InputError(present.empty() ? fmt::format("{} has no parameter '{}'", path, name)
                                         : fmt::format("{} has no point with {}={}; it has {:.200}", path, name, word,
                                                       join({present.begin(), present.end()}, ", ")));
    }
    const Cell first = value_at(sides[0].snapshot.points.front());
    for (Point& point : sides[1].snapshot.points) {
        Task task{point.problem, point.setup};
        declared != nullptr ? declared->set(task, first) : task.setup.settings.set(name, first);
        std::tie(point.problem, point.setup) = std::tie(task.problem, task.setup);
    }
    return sides;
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
    /// Empty if the point failed on the new side.
    std::optional<TimeRatio> ratio = {};
};

TimeRatio ratio_between(const InputPoints& before, const Point& old, const InputPoints& after, const Point& recent) {
    if (const auto paired = TimeRatio::of_neighbours(old.visit_times(), recent.visit_times())) return *paired;
    TimeRatio ratio(times_of(before, old), times_of(after, recent));
    ratio.may_drift = old.time.visits > 0 && recent.time.visits > 0;
    return ratio;
}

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
        const auto match = later.find(key(point));
        if (match == later.end() || !point.usable()) continue;
        Pair& pair = pairs.emplace_back(Pair{&point, match->second});
        if (pair.after->usable()) pair.ratio = ratio_between(before, point, after, *pair.after);
    }
    return pairs;
}

/// For points that were explained on both sides, and did change.
void add_changed_causes(Table& table, const std::vector<Pair>& pairs) {
    if (std::ranges::none_of(pairs,
                             [](const Pair& pair) { return pair.before->explanation && pair.after->explanation; }))
        return;
    for (auto row = table.rows.begin(); const Pair& pair : pairs) {
        const bool has_changed = pair.ratio && (*row)[table.column("verdict")] != Cell{"unclear"};
        const auto [cause, place, seconds] = (has_changed ? largest_change(*pair.before, *pair.after) : std::nullopt)
                                                 .value_or(CauseChange{.seconds = NAN});
        row->insert(row->end(), {text_cell(cause), number_cell(seconds), text_cell(place)});
        ++row;
    }
    table.columns.insert(table.columns.end(), {"cause", "cause_change_seconds", "place"});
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
    if (query.vary.empty() == query.after.empty())
        throw InputError("give two files or systems to compare, or one file and --vary NAME=A,B");
    InputPoints first = side_of(query, query.before, query.before_system, asker);
    const auto [before, after] =
        query.vary.empty() ? std::array{std::move(first), side_of(query, query.after, query.after_system, asker)}
                           : variants_of(first, query.vary, query.before);
    const auto pairs = pairs_in(before, after);
    if (pairs.empty())
        throw InputError(
            fmt::format("{} and {} have no point in common: points must agree in their workload (run --name), in every "
                        "setting, and in having a unit of time",
                        query.before, query.vary.empty() ? query.after : query.vary));
    const std::size_t alone = before.snapshot.points.size() + after.snapshot.points.size() - 2 * pairs.size();
    if (alone > 0) asker.warn(fmt::format("{} points are on one side only, or failed before, and are left out", alone));

    Answer result;
    Table& table = result.table;
    const auto names = naming_columns(pairs);
    for (const PointColumn& column : names) table.columns.push_back(column.name);
    table.columns.insert(table.columns.end(),
                         {"before", "after", "ratio", "low", "high", "verdict", "origin", "reason"});
    std::map<std::string, int> verdicts;
    std::vector<double> logarithms;
    int surely_slower = 0;
    int without_interval = 0;
    // A few runs may all have met the machine in one mood, so they are taken to scatter no less than a typical point's.
    std::vector<double> variances;
    for (const Pair& pair : pairs) {
        if (pair.ratio && !std::isnan(pair.ratio->variance())) variances.push_back(pair.ratio->variance());
    }
    const double usual = median(variances);
    for (const auto& [old, recent, ratio] : pairs) {
        auto& row = table.rows.emplace_back();
        for (const PointColumn& column : names) row.push_back(column.value(*old));
        const std::string origin = to_string(old->origin == Origin::measured ? recent->origin : old->origin);
        if (!ratio) {
            ++verdicts["failed"];
            row.insert(row.end(), {old->time.median, {}, {}, {}, {}, "failed", origin, text_cell(recent->reason)});
            continue;
        }
        const double least = recent->visit_times().below / old->visit_times().above;
        const double low = least * ratio->bound(0.025, usual);
        const double high = recent->visit_times().above / old->visit_times().below * ratio->bound(0.975, usual);
        const char* verdict = low > 1 ? "slower" : high < 1 ? "faster" : "unclear";
        ++verdicts[verdict];
        logarithms.push_back(std::log(ratio->value()));
        without_interval += std::isnan(low) ? 1 : 0;
        // Bonferroni's correction keeps the chance of any false alarm at 5%, however many points there are.
        if (query.fail_if_slower &&
            least * ratio->bound(0.05 / static_cast<double>(pairs.size()), usual) > 1 + *query.fail_if_slower)
            ++surely_slower;
        row.insert(
            row.end(),
            {old->time.median, recent->time.median, ratio->value(), number_cell(low), number_cell(high), verdict,
             origin,
             text_cell(std::isnan(low) ? "an interval needs three runs or visits on each side, not all alike" : "")});
    }
    add_changed_causes(table, pairs);
    std::string overall =
        fmt::format("{} faster, {} slower and {} unclear", verdicts["faster"], verdicts["slower"], verdicts["unclear"]);
    if (verdicts["failed"] > 0) overall += fmt::format("; {} failed on the new side", verdicts["failed"]);
    if (!logarithms.empty())
        overall += fmt::format(
            "; the times are {:.3g} times what they were, in geometric mean",
            std::exp(std::reduce(logarithms.begin(), logarithms.end()) / static_cast<double>(logarithms.size())));
    table.summary = {{"overall", overall}};
    if (!query.fail_if_slower) return result;
    // A check that can never fail must not pass.
    if (without_interval == std::ssize(pairs))
        throw InputError("--fail-if-slower needs three runs or visits of a point on each side, not all alike");
    if (without_interval > 0)
        asker.warn(fmt::format("{} points have no interval, so they cannot fail", without_interval));
    table.summary.emplace_back("surely_slower", std::int64_t{surely_slower});
    if (surely_slower + verdicts["failed"] > 0) result.ending = Answer::Ending::failed;
    return result;
}

}  // namespace isoscope
