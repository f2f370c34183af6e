#include "core/analysis/scaling/measured_scaling.hpp"

#include <algorithm>
#include <set>

#include <fmt/format.h>

#include "core/analysis/scaling/weak_scaling.hpp"
#include "core/base/curves.hpp"
#include "core/base/error.hpp"
#include "core/base/parallel.hpp"
#include "core/base/text.hpp"
#include "core/base/typeset.hpp"
#include "core/model/formula/expression.hpp"

namespace isoscope {
namespace {

std::string source_of(const Series& series, const DeviceName& device, const std::vector<Timing>& timings) {
    const Origin origin = timings.front().origin;
    const bool has_bars = std::ranges::any_of(timings, [](const Timing& one) { return !std::isnan(one.time.low); });
    const char* bars = has_bars ? "bars are 95% intervals" : "there are too few repeats for intervals";
    if (series.definition == nullptr)
        return fmt::format("Medians of {} times; {}.", to_string(origin), bars) +
               (series.following.empty() ? ""
                                         : " These may change with n and p: " + join(series.following, ", ") + ".");
    if (origin == Origin::simulated) return "Simulated times.";
    if (device.is_mpi()) return fmt::format("Median times of the slowest rank; {}.", bars);
    return fmt::format("Median times, host memory to host memory{}; {}.", device.is_cpu() ? "" : ", transfers included",
                       bars);
}

void find_work(Scalability::About& about, const std::vector<Timing>& timings, const std::string& formula) {
    const double baseline_p = usual_baseline(timings);
    if (!formula.empty()) {
        about.work = function_of_size(formula);
        about.source += fmt::format(" Work is {}.", typeset(formula));
    } else if (const auto power = growth_of_time(timings, baseline_p)) {
        about.work = [exponent = *power](double size) { return std::pow(size, exponent); };
        about.source += typeset(fmt::format(" Work is n^{:.3g}, fitted to the times at p = {:g}.", *power, baseline_p));
    } else {
        // A size that is the count of processors says that each has the same work.
        about.has_known_work =
            std::ranges::all_of(timings, [](const Timing& timing) { return timing.size == timing.p; });
    }
}

Estimate time_between(const Timing& a, const Timing& b, double size) {
    const auto between = [&](double Summary::*end) {
        return log_log_between(a.size, a.time.*end, b.size, b.time.*end, size);
    };
    return {.value = between(&Summary::median),
            .low = between(&Summary::low),
            .high = between(&Summary::high),
            .note = "interpolated"};
}

/// A model that fits well overall can still lie on the wrong side of the target at one p. One stray point is noise, but
/// the two largest sizes that it speaks for overrule it.
bool is_contradicted(const Estimate& required, double target, std::span<const double> sizes,
                     std::span<const double> efficiencies) {
    if (sizes.size() < 2) return false;
    const auto [worse, better] = std::minmax(efficiencies.rbegin()[0], efficiencies.rbegin()[1]);
    if (!required.exists()) return worse >= target;
    return better < target && sizes.rbegin()[1] >= required.value;
}

}  // namespace

double usual_baseline(const std::vector<Timing>& timings) {
    std::map<double, int> sizes;
    for (const Timing& timing : timings) ++sizes[timing.p];
    const auto fullest = std::ranges::max_element(sizes, {}, [](const auto& entry) { return entry.second; });
    return 2 * sizes.begin()->second < fullest->second ? fullest->first : sizes.begin()->first;
}

MeasuredScaling::MeasuredScaling(const std::vector<Timing>& timings, double baseline_p, About about) {
    about_ = std::move(about);
    std::map<double, std::map<double, Timing>> by_p;
    std::set<double> sizes;
    for (const Timing& timing : timings) {
        by_p[timing.p][timing.size] = timing;
        sizes.insert(timing.size);
    }
    about_.baseline_p = baseline_p > 0 ? baseline_p : usual_baseline(timings);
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
        return {time.median, time.low, time.high, after->second.origin};
    }
    if (after == row.end() || after == row.begin())
        return Estimate::none(about_.machines[machine].label + " was not timed at this size");
    return time_between(std::prev(after)->second, after->second, size);
}

Performance MeasuredScaling::at(double size, std::size_t machine) const {
    const Estimate time = seconds(size, machine);
    Estimate base = seconds(size, baseline_);
    // An interpolated time is held against a baseline that is interpolated alike. Otherwise the noise of a size that
    // only the baseline ran would show at every p.
    if (time.exists() && time.origin == Origin::predicted) {
        const auto after = by_machine_[machine].lower_bound(size);
        const auto& row = by_machine_[baseline_];
        if (row.contains(after->first) && row.contains(std::prev(after)->first))
            base = time_between(row.at(std::prev(after)->first), row.at(after->first), size);
    }
    return relative_to(base, size, time, about_.machines[machine].p / about_.baseline_p);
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

const OverheadModel& MeasuredScaling::model() const {
    std::call_once(is_fitted_, [this] {
        std::vector<TimedRun> runs;
        for (const auto& row : by_machine_) {
            for (const auto& [size, timing] : row) runs.push_back({size, timing.p, timing.time.median});
        }
        model_ = std::make_unique<const OverheadModel>(thinned(std::move(runs), 2000), about_.baseline_p);
    });
    return *model_;
}

Estimate MeasuredScaling::required_size(double efficiency, double p) const {
    if (p == about_.baseline_p) return Estimate::none("the baseline's efficiency is 1 at every size");
    const bool fits = model().misfit().empty();
    Estimate modelled = fits ? model().required_size(efficiency, p)
                             : Estimate::none(fmt::format("p = {:g} has no usable times, and {}", p, model().misfit()));
    const std::size_t machine = nearest_machine(p);
    if (about_.machines[machine].p != p) return modelled;
    std::vector<double> sizes;
    std::vector<double> values;
    for (const Performance& run : observations(machine)) {
        if (!run.efficiency.exists()) continue;
        sizes.push_back(run.size);
        values.push_back(run.efficiency.value);
    }
    if (fits && !is_contradicted(modelled, efficiency, sizes, values)) return modelled;
    return interpolate_isoefficiency(sizes, values, efficiency);
}

std::vector<Estimate> MeasuredScaling::required_sizes(std::span<const double> efficiencies, std::size_t machine) const {
    return required_sizes_at(efficiencies, about_.machines[machine].p);
}

std::vector<TimePart> MeasuredScaling::overhead_terms(double size, std::size_t machine) const {
    return model().misfit().empty() ? model().overhead_terms(size, about_.machines[machine].p)
                                    : std::vector<TimePart>{};
}

std::string MeasuredScaling::growth_sentence(double efficiency, std::size_t machine) const {
    return model().misfit().empty() ? model().growth_sentence() : Scalability::growth_sentence(efficiency, machine);
}

std::vector<Estimate> MeasuredScaling::required_sizes_at(std::span<const double> efficiencies, double p) const {
    std::vector<Estimate> results(efficiencies.size());
    in_parallel(results.size(), [&](std::size_t k) {
        Estimate& size = results[k] = required_size(efficiencies[k], p);
        // A figure cannot draw a band that has an open end.
        if (size.low == 0 || std::isinf(size.high)) size.low = size.high = NAN;
    });
    return results;
}

std::string counted_in(const DeviceName& device) {
    if (device.kind.empty()) return "processors";
    return device.is_cpu() ? "threads" : device.is_mpi() ? "ranks" : "multiprocessors";
}

std::vector<DeviceSet> scalable_devices(const Series& series) {
    std::map<DeviceSet, std::set<int>> counts;
    for (const Point* point : series.points) {
        if (!point->setup.device.is_hybrid()) counts[point->setup.device].insert(point->setup.count());
    }
    std::vector<DeviceSet> devices;
    for (const auto& [device, seen] : counts) {
        if (seen.size() > 1) devices.push_back(device);
    }
    return devices;
}

std::shared_ptr<const MeasuredScaling> device_scaling(const Series& series, const DeviceSet& device, double baseline_p,
                                                      const std::string& work) {
    std::vector<Timing> timings;
    for (const Point* point : series.points) {
        const Setup& setup = point->setup;
        if (setup.device == device)
            timings.push_back(
                {series.size_of(point->problem), std::max(setup.count(), 1) * 1.0, point->time, point->origin});
    }
    const DeviceName name = device.empty() ? DeviceName{} : device.front();
    Series shape = series;
    shape.points.clear();
    Scalability::About about{
        .title = fmt::format("{} on {}{}", series.title(), device.empty() ? "" : device.name() + " of ", series.system),
        .size_name = series.size_name(),
        .counts = series.workload().counts,
        .p_name = counted_in(name),
        .source = source_of(series, name, timings),
        .has_time_unit = series.has_unit,
        .work = [shape](double size) { return shape.work(size); }};
    about.proportions = series.size_proportions();
    if (series.definition == nullptr) find_work(about, timings, work);
    return std::make_shared<MeasuredScaling>(timings, baseline_p, std::move(about));
}

}  // namespace isoscope
