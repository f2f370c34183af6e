#include "core/figure/overlays.hpp"

#include <algorithm>
#include <limits>

#include <fmt/format.h>

#include "core/analysis/ranks/link_costs.hpp"
#include "core/analysis/scaling/hypercube_scalability.hpp"
#include "core/base/error.hpp"
#include "core/workload/grid_plan.hpp"

namespace isoscope {
namespace {

/// The constants of the textbook's example, in nanoseconds.
constexpr MppCosts textbook_costs{2e-9, 2.5e-8, 4e-9};

/// The transform or kernel whose operations a subject's speeds count; empty for imported times.
std::string operations_of(const Subject& subject) {
    if (subject.is_analytic()) return subject.built_in ? workload_of(*subject.built_in) : "";
    const Workload* workload = subject.series->definition;
    if (workload == nullptr) return {};
    return !workload->distribution ? workload->name : workload->order == 2 ? "dft" : "fft";
}

/// The best rate of one of a series' processors, from its runs on the fewest.
double processor_speed(const Series& series, const std::function<double(double)>& work) {
    std::pair best{std::numeric_limits<int>::max(), 0.0};
    for (const Point* point : series.points) {
        const int count = std::max(point->setup.count(), 1);
        best = std::min(best, {count, -work(series.size_of(point->problem)) / point->time.median / count});
    }
    return -best.second;
}

/// t_c, such that a node is as fast as the subject's unit of p.
MeasuredCost node_cost(const Catalogue& catalogue, MppKind kind, const Subject& beside, const View& view) {
    const Series& series = *beside.series;
    const Precision precision = series.problem.precision;
    const std::string operations = operations_of(beside);
    if (operations != workload_of(kind) && series.has_device_models()) {
        try {
            return measured_tc(catalogue.snapshot().points, series.system, kind);
        } catch (const InputError&) {
            // No core ran the model's own algorithm, so it gets the same operations a second.
        }
    }
    if (series.has_device_models()) {
        const auto models = catalogue.models(*beside.series, view);
        const double speed = models->unit_speed * view[models->unit_is_cpu ? option::cpu_speed : option::gpu_speed];
        return {update_operations(kind) / speed, fmt::format("{} of {}", models->unit_name, series.system), precision};
    }
    const Series modelled = series_of("", {{workload_of(kind)}});
    const Series& counted = operations.empty() ? modelled : series;
    return {update_operations(kind) / processor_speed(series, [&](double size) { return counted.work(size); }),
            "one processor of " + series.system, precision};
}

/// The study's own exchanges, those of `system` first; or else a usual cluster's network.
LinkCosts usual_link(const Snapshot& snapshot, const std::string& system, Precision precision) {
    std::vector names{system};
    for (const System& other : snapshot.systems) names.push_back(other.name);
    for (const std::string& name : names) {
        if (const auto link = find_link_costs(snapshot.points, name, precision); link && !std::isnan(link->ts))
            return *link;
    }
    const auto [ts, tw] = usual_message_costs(precision);
    return {ts, tw, "the link is InfiniBand EDR's, taken as 1 µs and 12.5 GB/s"};
}

/// Whether a subject's p counts equal processors: threads, ranks or nodes.
bool counts_processors(const Subject* subject) {
    return !subject->has_device_models && !subject->device.has("cuda");
}

/// A subject that has been opened alone, and what it takes to restate it.
struct Opened {
    const Subject* subject = nullptr;
    std::shared_ptr<const Scalability> curves;
    std::string operations;

    Restatement own;
};

Opened open_alone(const Catalogue& catalogue, const Subject& subject, const Subject* beside, const View& view,
                  double matching_p, const std::stop_token& stop) {
    HypercubeCosts costs =
        subject.built_in ? hypercube_costs(catalogue, *subject.built_in, beside, view) : HypercubeCosts{};
    costs.matching_p = matching_p;
    Opened opened{&subject, subject.open(view, costs, stop), operations_of(subject)};
    opened.own.work = opened.curves->about().work;
    if (subject.built_in)
        opened.own.unit_speed = costs.work_factor * update_operations(*subject.built_in) / costs.constants.tc;

    return opened;
}

/// Fills in the marked speeds, which a subject alone on its chart does not need.
void mark_speeds(Opened& opened, const Catalogue& catalogue, const View& view) {
    const Subject& subject = *opened.subject;
    Restatement& own = opened.own;
    std::shared_ptr<const SoloModels> models;
    if (!subject.is_analytic()) {
        const Series& series = *subject.series;
        if (series.has_device_models()) models = catalogue.models(*subject.series, view);
        own.unit_speed = models ? models->unit_speed : processor_speed(series, own.work);
    }
    if (subject.has_device_models) own.unit_speed *= view[models->unit_is_cpu ? option::cpu_speed : option::gpu_speed];
    for (const Machine& machine : opened.curves->about().machines) {
        double speed = machine.p * own.unit_speed;
        if (subject.is_only_points() && models) {
            // A count that did not run has the speed, for each of its processors, of the nearest that did.
            const SoloModel& nearest = *std::ranges::min_element(models->solos, {}, [&](const SoloModel& solo) {
                return solo.setup.device == subject.device ? std::abs(std::log(solo.count() / machine.p)) : INFINITY;
            });
            speed = nearest.marked_speed * machine.p / nearest.count();
        }
        own.marked_speeds.push_back(speed);
    }
    own.unit_speed = own.marked_speeds.front() / opened.curves->about().machines.front().p;
}

/// On a chart of unlike processors, p is marked speed, and efficiency is by the view's definition for those.
std::shared_ptr<const Scalability> in_unit_of(const Opened& first, const Opened& one, const View& view) {
    const Subject& subject = *one.subject;
    if (subject.typed != nullptr) return one.curves;
    Restatement how = one.own;
    // Speeds at different algorithms cannot be compared, so then a core counts as a core.
    if (one.operations == first.operations) how.unit_speed = first.own.unit_speed;
    // On equal cores, the solo definition is the classical one.
    how.marks_efficiency =
        !subject.built_in && !subject.has_device_models && view[option::efficiency_kind] == EfficiencyKind::marked;
    const bool has_other_unit = std::abs(how.unit_speed / one.own.unit_speed - 1) > 1e-9;
    if (!how.marks_efficiency && !has_other_unit) return one.curves;
    how.p_name = first.curves->about().p_name;
    how.baseline =
        fmt::format("Its p is its marked speed in the chart's unit, {:.5g} of its own, and speedup is over that unit.",
                    how.unit_speed / one.own.unit_speed);
    if (!subject.built_in) how.baseline += " " + definition(view[option::efficiency_kind]);
    return restate(one.curves, how);
}

}  // namespace

HypercubeCosts hypercube_costs(const Catalogue& catalogue, MppKind kind, const Subject* beside, const View& view) {
    const Snapshot& snapshot = catalogue.snapshot();
    std::string system = view[option::tc_from];
    const bool is_beside =
        beside != nullptr && beside->has_curves && (system.empty() || system == beside->series->system);
    if (is_beside) system = beside->series->system;

    MeasuredCost node{view.has(option::tc) ? view[option::tc] : textbook_costs.tc};
    if (view.has(option::tc_from) || (is_beside && !view.has(option::tc)))
        node = is_beside ? node_cost(catalogue, kind, *beside, view) : measured_tc(snapshot.points, system, kind);
    HypercubeCosts costs{{node.tc, textbook_costs.ts, textbook_costs.tw},
                         node.source.empty() ? "" : "; t_c is measured, from " + node.source};

    const auto take = [&](const LinkCosts& link) {
        if (!std::isnan(link.ts)) costs.constants.ts = link.ts;
        if (!std::isnan(link.tw)) costs.constants.tw = link.tw;
        if (!link.source.empty()) costs.source += "; " + link.source;
    };
    if (!system.empty() && !view.has(option::link_from) && !(view.has(option::ts) && view.has(option::tw))) {
        take(usual_link(snapshot, system, node.precision));
        if (view.has(option::ts) || view.has(option::tw))
            costs.source += view.has(option::ts) ? ", but t_s is given" : ", but t_w is given";
    }
    take({view[option::ts], view[option::tw]});
    if (view.has(option::link_from)) take(link_costs(snapshot.points, view[option::link_from], node.precision));
    if (is_beside && beside->series->problem.is_real() && kind != MppKind::direct) {
        costs.work_factor = beside->series->problem.work_factor();
        costs.constants.tc *= costs.work_factor;
        costs.constants.tw *= costs.work_factor;
        costs.source += "; t_c and t_w are halved, for real data";
    }
    return costs;
}

const Subject* first_measured(std::span<const Subject* const> subjects) {
    const auto found = std::ranges::find_if(subjects, [](const Subject* one) { return !one->is_analytic(); });
    return found == subjects.end() ? nullptr : *found;
}

std::vector<std::shared_ptr<const Scalability>> open_together(const Catalogue& catalogue,
                                                              std::span<const Subject* const> subjects,
                                                              const View& view, const std::stop_token& stop) {
    const Subject* const lead = first_measured(subjects);
    // A part of a GPU is its own processing element, so its solo efficiency would be 1 whatever it did.
    View common = view;
    const auto is_by_multiprocessors = [](const Subject* one) { return one->device.has("cuda"); };
    if (subjects.size() > 1 && std::ranges::any_of(subjects, is_by_multiprocessors))
        common.set(option::efficiency_kind, "marked");
    // On a chart of unlike processors, the view's p is in the chart's unit, and is no count of any subject's own.
    if (subjects.size() > 1 && !std::ranges::all_of(subjects, counts_processors)) common.set(option::p, "");
    std::vector<Opened> all;
    for (const Subject* subject : subjects)
        all.push_back(
            open_alone(catalogue, *subject, lead, common, common.has(option::p) ? NAN : view[option::p], stop));
    const bool is_mixed = all.size() > 1 && !std::ranges::all_of(subjects, counts_processors);
    // A typed formula has no speed, so its processors count as the chart's.
    const Opened& first =
        *std::ranges::min_element(all, {}, [](const Opened& one) { return one.subject->typed != nullptr; });
    for (Opened& one : all) {
        // Imported times have no count of work, but they were overlaid as times of the same problem.
        const Opened& counted =
            one.operations.empty()
                ? *std::ranges::max_element(all, {}, [](const Opened& any) { return !any.operations.empty(); })
                : one;
        one.own.work = counted.own.work;
        one.operations = counted.operations;
        if (is_mixed) mark_speeds(one, catalogue, common);
    }

    std::vector<std::shared_ptr<const Scalability>> opened;
    for (const Opened& one : all) opened.push_back(is_mixed ? in_unit_of(first, one, common) : one.curves);
    if (!common.has(option::baseline)) return opened;

    const auto reference = opened.front();
    for (std::size_t i = 0; i < all.size(); ++i) {
        // One device's times were opened against the baseline already.
        if (!all[i].subject->has_curves || (all[i].subject->is_only_points() && !is_mixed)) continue;
        opened[i] = rebase(opened[i], common[option::baseline],
                           is_mixed && all[i].subject->typed == nullptr && &first == all.data() &&
                                   all[i].operations == first.operations
                               ? reference
                               : nullptr);
    }
    return opened;
}

}  // namespace isoscope
