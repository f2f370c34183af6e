#include "core/analysis/solo_models.hpp"

#include <algorithm>

#include <fmt/format.h>

#include "core/base/error.hpp"
#include "core/base/value_list.hpp"

namespace isoscope {
namespace {

TimeCurve tabulate(const Family& family, const SoloModel& solo) {
    const auto count =
        static_cast<std::size_t>(std::clamp(24 * std::log2(solo.most_size / solo.least_size), 16.0, 1000.0));
    std::vector<TimeCurve::Node> nodes{{0, 0}};
    for (const double size : geometric_grid(solo.least_size, solo.most_size, count)) {
        const double work = family.work(size);
        if (work > nodes.back().work)
            nodes.push_back({work, std::fmax(solo.fit.model->predict({&size, 1}).value, work / solo.marked_speed)});
    }
    // Below the data, the time falls along the first octave's line to a start-up cost that is not negative.
    const auto first = nodes[1];
    const auto second = nodes[std::min<std::size_t>(25, nodes.size() - 1)];
    const double slope = std::max((second.seconds - first.seconds) / (second.work - first.work), 1 / solo.marked_speed);
    nodes[0].seconds = std::max(0.0, first.seconds - slope * first.work);
    return TimeCurve(nodes);
}

void fit(const Family& family, SoloModel& solo) {
    Observations data{{family.size_name()}};
    for (const Point* point : solo.points) {
        data.inputs.push_back({family.size_of(point->problem)});
        data.targets.push_back(point->time.median);
    }
    solo.least_size = data.inputs.front()[0];
    solo.most_size = data.inputs.back()[0];
    try {
        solo.fit = fit_polynomial(data, {.least_degree = family.order()});
        solo.curve = tabulate(family, solo);
    } catch (const InputError& error) {
        solo.reason = fmt::format("{}: {}", label(solo.setup), error.what());
    }
}

void mark_speeds(const Snapshot& snapshot, const Family& family, std::vector<SoloModel>& solos) {
    const Workload& workload = find_workload(family.problem.workload);
    for (const Point& point : snapshot.points) {
        const Problem& problem = point.problem;
        const bool same_shape =
            !workload.divides_by_batch || (family.axis == Family::Axis::batch ? problem.n == family.problem.n
                                                                              : problem.batch == family.problem.batch);
        if (!same_shape || !point.usable() || problem.precision != family.problem.precision ||
            problem.workload != workload.name || point.system != family.system)
            continue;
        for (SoloModel& solo : solos) {
            if (solo.setup.threads != point.setup.threads || solo.setup.sms != point.setup.sms ||
                solo.setup.device != point.setup.device)
                continue;
            solo.marked_speed = std::max(
                solo.marked_speed,
                workload.work(static_cast<double>(problem.n), static_cast<double>(problem.batch)) / point.time.median);
        }
    }
}

}  // namespace

SoloModels::SoloModels(const Snapshot& snapshot, Family of) : family(std::move(of)) {
    cores = std::ranges::find(snapshot.systems, family.system, &System::name)->cores;
    std::map<Setup, std::vector<const Point*>> by_setup;
    for (const Point* point : family.points) {
        if (!point->setup.is_hybrid()) by_setup[point->setup].push_back(point);
    }
    for (auto& [setup, points] : by_setup) solos.push_back({setup, std::move(points)});
    mark_speeds(snapshot, family, solos);
    for (SoloModel& solo : solos) fit(family, solo);
    if (solos.empty()) return;

    // The fewest threads, and of those the fastest; with no CPU, the slowest device.
    const SoloModel& unit = *std::ranges::min_element(solos, {}, [](const SoloModel& solo) {
        return solo.setup.threads > 0 ? std::pair(solo.setup.threads, -solo.marked_speed)
                                      : std::pair(max_threads + 1, solo.marked_speed);
    });
    unit_is_cpu = unit.setup.threads > 0;
    unit_speed = unit.marked_speed / std::max(unit.setup.threads, 1);
    unit_name = unit.setup.threads == 1 ? "one core"
                : unit_is_cpu           ? fmt::format("1/{} of {}", unit.setup.threads, label(unit.setup))
                                        : label(unit.setup);
}

const SoloModel* SoloModels::find(const Setup& solo) const {
    const auto found = std::ranges::find_if(solos, [&](const SoloModel& model) {
        return model.setup.device == solo.device && model.setup.threads == solo.threads && model.setup.sms == solo.sms;
    });
    return found == solos.end() ? nullptr : &*found;
}

Estimate SoloModels::seconds(const SoloModel& solo, double size) const {
    if (!solo.curve) return Estimate::none(solo.reason);
    const double value = solo.curve->seconds(family.work(size));
    if (size < solo.least_size * (1 - 1e-9) || size > solo.most_size * (1 + 1e-9))
        return {.value = value, .extrapolated = true};
    const Estimate fitted = solo.fit.model->predict({&size, 1});
    return {value, value * fitted.low / fitted.value, value * fitted.high / fitted.value};
}

}  // namespace isoscope
