#include "core/analysis/family.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <set>

#include <fmt/format.h>

#include "core/analysis/foreign_families.hpp"
#include "core/analysis/steadiness.hpp"
#include "core/base/curves.hpp"
#include "core/base/error.hpp"
#include "core/base/text.hpp"

namespace isoscope {
namespace {

using Points = std::vector<const Point*>;

/// Splits points that share all but n and batch. The workload's own axis comes first; the other gets a family only
/// where it brings in points that would be left out, or is the line of single transforms.
void add_families(std::vector<Family>& families, const Family& common, const Points& points) {
    using Axis = Family::Axis;
    const bool batched = find_workload(common.problem.workload).divides_by_batch;
    std::set<const Point*> placed;
    const auto add = [&](Axis axis, bool always, bool lone_sizes) {
        std::map<std::int64_t, Points> groups;
        for (const Point* point : points)
            groups[axis == Axis::n ? point->problem.batch : point->problem.n].push_back(point);
        for (auto& [fixed, members] : groups) {
            Family family = common;
            family.axis = axis;
            family.problem = members.front()->problem;
            std::ranges::stable_sort(members, {}, [&](const Point* point) { return family.size_of(point->problem); });
            const bool varies = members.front()->problem != members.back()->problem;
            const bool needed =
                !std::ranges::all_of(members, [&](const Point* point) { return placed.contains(point); });
            if (varies ? !(always || needed || (axis == Axis::n && fixed == 1)) : !(lone_sizes && needed)) continue;
            placed.insert(members.begin(), members.end());
            family.points = std::move(members);
            families.push_back(std::move(family));
        }
    };
    add(batched ? Axis::batch : Axis::n, true, false);
    add(batched ? Axis::n : Axis::batch, false, true);
}

std::string setting_of(const Point& point, const char* name, const std::string& ours) {
    if (!point.setup.is_foreign()) return ours;
    const auto found = point.setup.parameters.find(name);
    return found == point.setup.parameters.end() ? "" : found->second;
}

struct Field {
    const char* option;
    std::string Selection::*wanted;
    std::string (*of)(const Point&);
};

constexpr std::array fields{
    Field{"system", &Selection::system, [](const Point& p) { return p.system; }},
    Field{"workload", &Selection::workload, [](const Point& p) { return p.problem.workload; }},
    Field{"precision", &Selection::precision,
          [](const Point& p) { return setting_of(p, "precision", to_string(p.problem.precision)); }},
    Field{"placement", &Selection::placement,
          [](const Point& p) { return setting_of(p, "placement", to_string(p.problem.placement)); }},
    Field{"memory", &Selection::memory, [](const Point& p) { return setting_of(p, "memory", p.setup.memory); }},
    Field{"planner", &Selection::planner, [](const Point& p) { return setting_of(p, "planner", p.setup.planner); }},
};

std::vector<std::string> values_of(const Field& field, const Snapshot& snapshot, bool usable_only) {
    std::set<std::string> values;
    for (const Point& point : snapshot.points) {
        if (!usable_only || point.usable()) values.insert(field.of(point));
    }
    values.erase("");
    return {values.begin(), values.end()};
}

}  // namespace

const Workload& Family::workload() const {
    static const Workload foreign{.counts = "", .work = [](double n, double) { return n; }};
    return is_foreign ? foreign : find_workload(problem.workload);
}

Problem Family::problem_at(double size) const {
    Problem result = problem;
    (axis == Axis::n ? result.n : result.batch) = std::llround(size);
    return result;
}

double Family::work(double size) const {
    const auto count = workload().work;
    return axis == Axis::n ? count(size, static_cast<double>(problem.batch))
                           : count(static_cast<double>(problem.n), size);
}

double Family::size_with_work(double operations) const {
    return isoscope::size_with_work([this](double size) { return work(size); }, operations);
}

double Family::units(double size) const {
    const Problem at = problem_at(size);
    const Workload& kind = workload();
    return static_cast<double>(at.batch) *
           (kind.divides_by_batch ? 1 : std::ceil(static_cast<double>(at.n) / kind.unit_size));
}

int Family::order() const {
    return axis == Axis::n ? workload().order : 1;
}

std::string Family::problem_key() const {
    if (is_space) return system + title();
    if (!workload().takes_batch && !workload().distribution) return problem.workload;
    return axis == Axis::n ? fmt::format("n, batch {}", problem.batch) : fmt::format("batch, n {}", problem.n);
}

std::string Family::title() const {
    if (is_foreign) return problem.workload + (parameters.empty() ? "" : ", " + to_string(parameters));
    if (is_space) return fmt::format("{} {}, shapes of the kernel", problem.workload, to_string(problem.precision));
    std::vector<std::string> parts{problem.workload + " " + to_string(problem.precision)};
    if (axis == Axis::batch) parts.push_back(fmt::format("batches of n = {}", problem.n));
    if (axis == Axis::n && problem.batch > 1) parts.push_back(fmt::format("batch {}", problem.batch));
    if (problem.placement == Placement::in_place) parts.emplace_back("in place");
    if (!planner.empty() && planner != planner_rigours.front()) parts.push_back(planner + " plans");
    if (!memory.empty() && memory != memory_kinds.front()) parts.push_back(memory);
    return join(parts, ", ");
}

std::string Family::id() const {
    std::string text = title();
    constexpr std::string_view words = "batches of n = ";
    if (const auto at = text.find(words); at != std::string::npos) text.replace(at, words.size(), "n");
    return slug(text);
}

std::vector<Family> find_families(const Snapshot& snapshot) {
    std::map<std::tuple<std::string_view, std::string_view, Precision, Placement>, Points> kinds;
    for (const Point& point : snapshot.points) {
        if (point.usable() && point.setup.is_plain())
            kinds[{point.system, point.problem.workload, point.problem.precision, point.problem.placement}].push_back(
                &point);
    }
    std::vector<Family> families = find_foreign_families(snapshot);
    for (const auto& [key, points] : kinds) {
        // A setting that does not apply to a device leaves its points in the family of every value.
        const auto choices = [&all = points](std::string Setup::*setting) {
            std::set<std::string> values;
            for (const Point* point : all) values.insert(point->setup.*setting);
            if (values.size() > 1) values.erase("");
            return values;
        };
        for (const std::string& planner : choices(&Setup::planner)) {
            for (const std::string& memory : choices(&Setup::memory)) {
                Points matching;
                std::ranges::copy_if(points, std::back_inserter(matching), [&](const Point* point) {
                    const Setup& setup = point->setup;
                    return (setup.planner.empty() || setup.planner == planner) &&
                           (setup.memory.empty() || setup.memory == memory);
                });
                add_families(families,
                             {.system = points.front()->system,
                              .problem = points.front()->problem,
                              .planner = planner,
                              .memory = memory},
                             matching);
            }
        }
    }
    for (Family& family : families) family.warning = unsteadiness(family);
    std::ranges::stable_sort(families, std::greater{}, [](const Family& family) { return family.points.size(); });
    return families;
}

void narrow(Snapshot& snapshot, const Selection& selection) {
    for (const Field& field : fields) {
        const std::string& wanted = selection.*field.wanted;
        const auto present = values_of(field, snapshot, false);
        if (wanted.empty() || present.empty()) continue;
        auto match = std::ranges::find(present, wanted);
        if (match == present.end()) match = std::ranges::find(present, lower(wanted), lower);
        if (match == present.end())
            throw InputError(
                fmt::format("no point has the {} '{}': choose from {}", field.option, wanted, join(present, ", ")));
        if (field.wanted == &Selection::system)
            std::erase_if(snapshot.peaks, [&](const Peak& peak) { return peak.system != *match; });
        const auto others =
            std::stable_partition(snapshot.points.begin(), snapshot.points.end(), [&](const Point& point) {
                const std::string value = field.of(point);
                return value.empty() || value == *match;
            });
        std::move(others, snapshot.points.end(), std::back_inserter(snapshot.unselected));
        snapshot.points.erase(others, snapshot.points.end());
    }
}

void require_one_kind(const Snapshot& snapshot, Systems systems) {
    if (std::ranges::none_of(snapshot.points, &Point::usable))
        throw InputError("the study has no usable points: measure some first");
    for (const Field& field : fields) {
        if (systems == Systems::any && field.wanted == &Selection::system) continue;
        if (const auto present = values_of(field, snapshot, true); present.size() > 1) {
            throw InputError(fmt::format("the study holds more than one {0}: give --{0}, one of {1}", field.option,
                                         join(present, ", ")));
        }
    }
}

}  // namespace isoscope
