#include "core/analysis/scaling/timed_series.hpp"

#include <future>
#include <set>

#include <fmt/format.h>

#include "core/analysis/causes/breakdown.hpp"
#include "core/analysis/scaling/weak_scaling.hpp"
#include "core/base/error.hpp"
#include "core/base/text.hpp"
#include "core/base/typeset.hpp"
#include "core/model/fit/scaling_model.hpp"
#include "core/model/formula/allowed_sizes.hpp"

namespace isoscope {
namespace {

std::vector<Timing> timings_on(const Series& series, const DeviceSet& device) {
    std::vector<Timing> timings;
    for (const Point* point : series.points) {
        // A size or a count that is no whole number is a setting.
        const auto fraction = [&](const Parameter& axis, double otherwise) {
            const auto* value = std::get_if<double>(point->setup.settings.find(axis.name));
            return value != nullptr ? *value : otherwise;
        };
        if (point->setup.device == device)
            timings.push_back(
                {fraction(setting::n, series.size_of(point->problem)),
                 fraction(setting::p, std::max(point->setup.count(), 1)), point->time, point->origin, point,
                 point->visit_medians.empty() ? nullptr : std::make_shared<VisitTimes>(point->visit_times()),
                 uses_of(*point), point->explanation});
    }
    return timings;
}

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

/// A law of a program's peak memory, fitted when it is first asked. Empty if too few sizes have a reading.
std::function<double(double, double)> memory_law(const std::vector<Timing>& timings) {
    Observations peaks{{"n", "p"}};
    for (const Timing& timing : timings) {
        if (const auto bytes = timing.point->readings[reading::peak_bytes]; bytes > 0) {
            peaks.inputs.push_back({timing.size, timing.p});
            peaks.targets.push_back(*bytes);
        }
    }
    if (peaks.levels(0).size() < 3) return {};
    const auto law = std::async(std::launch::deferred, [peaks] { return fit_scaling_law(peaks); }).share();
    return [law](double size, double p) { return law.get()->predict(std::array{size, p}).value; };
}

}  // namespace

TimedSeries::TimedSeries(std::vector<Timing> timings, Scalability::About about)
    : model_(std::make_shared<TimingModel>(std::move(timings))), about_(std::move(about)) {}

TimedSeries::TimedSeries(const Snapshot& snapshot, const Series& series, const DeviceSet& device)
    : TimedSeries(timings_on(series, device)) {
    const DeviceName name = device.empty() ? DeviceName{} : device.front();
    Series shape = series;
    shape.points.clear();
    about_ = {
        .title = fmt::format("{} on {}{}", series.title(), device.empty() ? "" : device.name() + " of ", series.system),
        .size_name = series.size_name(),
        .counts = series.workload().counts,
        .p_name = counted_in(name),
        .source = source_of(series, name, timings()),
        .has_time_unit = series.has_unit,
        .work = [shape](double size) { return shape.work(size); },
        .proportions = series.size_proportions(),
        .bytes = memory_law(timings())};
    counts_work_ = series.definition != nullptr;
    if (counts_work_ && !series.workload().distribution)
        about_.bytes = [shape](double size, double) { return size < 0x1p53 ? shape.bytes(size) : NAN; };
    if (const auto program = snapshot.programs.find(series.problem.workload); program != snapshot.programs.end()) {
        work_ = program->second.work;
        about_.nearest_allowed_size = [allowed = AllowedSizes(program->second)](double size) {
            return allowed.nearest(size);
        };
    }
    about_.never_speeds_up = never_speeds_up();
    for (const Point& point : snapshot.points)
        about_.failures +=
            point.status == Status::failed && point.setup.device == device && series.would_take(point) ? 1 : 0;
    for (const Prediction& one : snapshot.predictions) {
        if (one.model != timing_model_name || one.system != series.system) continue;
        const auto run = std::ranges::find_if(timings(), [&](const Timing& timing) {
            return timing.point->problem == one.problem && timing.point->setup == one.setup;
        });
        if (run != timings().end() && one.measured_seconds) foretold_[run->p][run->size] = {one.seconds};
    }
}

bool TimedSeries::never_speeds_up() const {
    // Two processors that give less than this are hardly faster than one.
    constexpr double least_speedup = 1.1;
    std::map<double, double> baselines;
    bool has_speedups = false;
    for (const Timing& timing : timings()) {
        const auto [baseline, is_new] = baselines.try_emplace(timing.size, timing.time.median);
        if (baseline->second > least_speedup * timing.time.median) return false;
        has_speedups |= !is_new;
    }
    return has_speedups && !counts_work_;
}

double TimedSeries::usual_baseline() const {
    std::map<double, int> sizes;
    for (const Timing& timing : timings()) ++sizes[timing.p];
    const auto fullest = std::ranges::max_element(sizes, {}, [](const auto& entry) { return entry.second; });
    return 2 * sizes.begin()->second < fullest->second ? fullest->first : sizes.begin()->first;
}

void TimedSeries::choose_work(Scalability::About& about, const std::string& formula) const {
    if (counts_work_) return;
    if (!formula.empty()) {
        about.work = function_of_size(formula);
        about.work_source = formula;
        about.source += fmt::format(" Work is {}.", typeset(formula));
    } else if (std::ranges::all_of(timings(), [](const Timing& timing) { return timing.size == timing.p; })) {
        // A size that is the count of processors says that each has the same work.
        about.work = [](double size) { return size; };
        about.work_source = "the same on every processor, since n is p";
    } else {
        const BaselineWork work(timings(), about.baseline_p);
        about.work = work;
        about.work_source = fmt::format("the time on p = {:g} at the same size", about.baseline_p);
        about.has_known_work = work.is_known();
    }
}

std::shared_ptr<const Scalability> TimedSeries::scalability(const ScalingOptions& options) const {
    Scalability::About about = about_;
    about.baseline_p = options.baseline_p > 0 ? options.baseline_p : usual_baseline();
    Runs runs;
    std::set<double> sizes;
    for (const Timing& timing : timings()) {
        runs[timing.p][timing.size] = timing.seconds();
        sizes.insert(timing.size);
    }
    Names timed_counts;
    std::set<double> counts(options.counts.begin(), options.counts.end());
    for (const auto& [p, row] : runs) {
        timed_counts.push_back(fmt::format("{:g}", p));
        counts.insert(p);
    }
    if (!runs.contains(about.baseline_p))
        throw InputError(fmt::format("the baseline p = {:g} was not timed: choose from {}", about.baseline_p,
                                     join(thinned(timed_counts, 40), ", ")));
    for (const double p : counts) about.machines.push_back({p, fmt::format("p = {:.15g}", p)});
    if (counts.size() > runs.size())
        about.source += " Values that were not timed come from the model of all the timings.";
    about.sizes = thinned(std::vector(sizes.begin(), sizes.end()), 128);
    about.judged_sizes = options.model ? formula_sizes() : model_->judged_sizes();
    about.draws_beyond = options.draws_beyond;
    about.origin = timings().front().origin;
    about.baseline = fmt::format("Baseline: p₀ = {:g} at the same size; S = T(p₀)/T(p), E = S·p₀/p.", about.baseline_p);
    about.formulas = {{"S = T(p₀)/T(p),  E = S·p₀/p", R"(S = \frac{T(p_0)}{T(p)}, \quad E = S \frac{p_0}{p})"}};
    if (!options.model) about.timing_model = model_;
    choose_work(about, options.work.empty() ? work_ : options.work);
    if (const auto bases = foretold_.find(about.baseline_p); bases != foretold_.end()) {
        for (const auto& [p, row] : foretold_) {
            for (const auto& [size, time] : row) {
                if (p != about.baseline_p && bases->second.contains(size))
                    about.foretold_efficiencies[p][size] =
                        bases->second.at(size).value * about.baseline_p / (p * time.value);
            }
        }
    }
    return model_scalability(options.model ? options.model : model_, std::move(about), {}, std::move(runs));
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

}  // namespace isoscope
