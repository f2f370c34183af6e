#include "core/analysis/measured_scaling.hpp"

#include <set>

#include <fmt/format.h>

#include "core/base/curves.hpp"
#include "core/base/error.hpp"
#include "core/base/text.hpp"

namespace isoscope {
namespace {

std::string source_of(const Family& family, const DeviceName& device, Origin origin) {
    if (family.is_foreign)
        return "Medians of imported times; bars are 95% intervals. Work is taken to be in proportion to n." +
               (family.following.empty() ? ""
                                         : " These may change with n and p: " + join(family.following, ", ") + ".");
    if (origin == Origin::simulated) return "Simulated times.";
    if (device.is_mpi()) return "Median times of the slowest rank; bars are 95% intervals.";
    return fmt::format("Median times, host memory to host memory{}; bars are 95% intervals.",
                       device.is_cpu() ? "" : ", transfers included");
}

}  // namespace

MeasuredScaling::MeasuredScaling(const std::vector<Timing>& timings, double baseline_p, About about) {
    about_ = std::move(about);
    std::map<double, std::map<double, Timing>> by_p;
    std::set<double> sizes;
    for (const Timing& timing : timings) {
        by_p[timing.p][timing.size] = timing;
        sizes.insert(timing.size);
    }
    about_.baseline_p = baseline_p > 0 ? baseline_p : by_p.begin()->first;
    std::vector<std::string> counts;
    for (auto& [p, row] : by_p) {
        if (p == about_.baseline_p) baseline_ = by_machine_.size();
        counts.push_back(fmt::format("{:g}", p));
        about_.machines.push_back({p, "p = " + counts.back()});
        by_machine_.push_back(std::move(row));
    }
    if (!by_p.contains(about_.baseline_p)) {
        throw InputError(fmt::format("the baseline p = {:g} was not timed: choose from {}", baseline_p,
                                     join(thinned(counts, 40), ", ")));
    }
    about_.sizes = thinned(std::vector(sizes.begin(), sizes.end()), 128);
    about_.origin = timings.front().origin;
    about_.baseline =
        fmt::format("Baseline: p₀ = {:g} at the same size; S = T(p₀)/T(p), E = S·p₀/p.", about_.baseline_p);
    about_.formulas = {{"S = T(p₀)/T(p),  E = S·p₀/p", R"(S = \frac{T(p_0)}{T(p)}, \quad E = S \frac{p_0}{p})"}};
}

Estimate MeasuredScaling::seconds(double size, std::size_t machine) const {
    const auto& row = by_machine_[machine];
    const auto after = row.lower_bound(size * (1 - 1e-12));
    if (after != row.end() && after->first <= size * (1 + 1e-12)) {
        const Summary& time = after->second.time;
        return time.count > 1 ? Estimate{time.median, time.low, time.high, after->second.origin}
                              : Estimate{.value = time.median, .origin = after->second.origin};
    }
    if (after == row.end() || after == row.begin())
        return Estimate::none(about_.machines[machine].label + " was not timed at this size");
    const Timing& a = std::prev(after)->second;
    const Timing& b = after->second;
    return {.value = log_log_between(a.size, a.time.median, b.size, b.time.median, size), .note = "interpolated"};
}

Performance MeasuredScaling::at(double size, std::size_t machine) const {
    return relative_to(seconds(size, baseline_), size, seconds(size, machine),
                       about_.machines[machine].p / about_.baseline_p);
}

std::vector<Performance> MeasuredScaling::observations(std::size_t machine) const {
    std::vector<Performance> runs;
    for (const auto& [size, timing] : by_machine_[machine]) {
        Performance& run = runs.emplace_back(at(size, machine));
        if (!by_machine_[baseline_].contains(size)) {
            run.speedup = run.efficiency =
                Estimate::none(fmt::format("the baseline p = {:g} was not timed at this size", about_.baseline_p));
        }
    }
    return runs;
}

std::vector<Estimate> MeasuredScaling::required_sizes(std::span<const double> efficiencies, std::size_t machine) const {
    std::vector<double> sizes;
    std::vector<double> values;
    for (const Performance& run : observations(machine)) {
        if (!run.efficiency.exists()) continue;
        sizes.push_back(run.size);
        values.push_back(run.efficiency.value);
    }
    std::vector<Estimate> results;
    for (const double target : efficiencies) {
        results.push_back(machine == baseline_ ? Estimate::none("the baseline's efficiency is 1 at every size")
                                               : interpolate_isoefficiency(sizes, values, target));
    }
    return results;
}

std::string counted_in(const DeviceName& device) {
    if (device.kind.empty()) return "processors";
    return device.is_cpu() ? "threads" : device.is_mpi() ? "ranks" : "multiprocessors";
}

std::vector<std::string> scalable_devices(const Family& family) {
    std::map<std::string, std::set<int>> counts;
    for (const Point* point : family.points) {
        if (!point->setup.is_hybrid()) counts[point->setup.device].insert(point->setup.count());
    }
    std::vector<std::string> devices;
    for (const auto& [device, seen] : counts) {
        if (seen.size() > 1) devices.push_back(device);
    }
    return devices;
}

std::shared_ptr<const MeasuredScaling> device_scaling(const Family& family, const std::string& device,
                                                      double baseline_p) {
    std::vector<Timing> timings;
    for (const Point* point : family.points) {
        const Setup& setup = point->setup;
        if (setup.device == device)
            timings.push_back(
                {family.size_of(point->problem), std::max(setup.count(), 1) * 1.0, point->time, point->origin});
    }
    const DeviceName name = family.is_foreign ? DeviceName{} : parse_device(device).front();
    Family shape = family;
    shape.points.clear();
    return std::make_shared<MeasuredScaling>(
        timings, baseline_p,
        Scalability::About{
            .title = fmt::format("{} on {}{}", family.title(), device.empty() ? "" : device + " of ", family.system),
            .size_name = family.size_name(),
            .counts = family.workload().counts,
            .p_name = counted_in(name),
            .source = source_of(family, name, timings.front().origin),
            .work = [shape](double size) { return shape.work(size); }});
}

}  // namespace isoscope
