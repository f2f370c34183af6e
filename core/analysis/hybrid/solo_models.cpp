#include "core/analysis/hybrid/solo_models.hpp"

#include <algorithm>

#include <fmt/format.h>

#include "core/analysis/devices/peaks.hpp"
#include "core/analysis/hybrid/hybrid_model.hpp"
#include "core/analysis/hybrid/solo_curves.hpp"
#include "core/base/error.hpp"
#include "core/base/text.hpp"

namespace isoscope {
namespace {

/// The best stored rate of each device and count, over every run that solves the series' kind of problem.
std::map<Setup, double> best_rates(const Snapshot& snapshot, const Series& series) {
    const Workload& workload = series.workload();
    std::map<Setup, double> rates;
    for (const auto* points : {&snapshot.points, &snapshot.unselected}) {
        for (const Point& point : *points) {
            const Problem& problem = point.problem;
            const bool same_shape = !workload.divides_by_batch ||
                                    (series.axis == Series::Axis::batch ? problem.n == series.problem.n
                                                                        : problem.batch == series.problem.batch);
            if (!same_shape || !point.usable() || !is_plain(point.setup) || point.setup.device.is_hybrid() ||
                problem.precision != series.problem.precision || problem.transform != series.problem.transform ||
                problem.proportions != series.problem.proportions || problem.workload != workload.name ||
                point.system != series.system || !series.takes(series.size_of(problem)))
                continue;
            double& rate = rates[solo_setup(point.setup.device, point.setup.count())];
            rate = std::max(rate, work_of(problem) / point.time.median);
        }
    }
    return rates;
}

/// How many of a CPU setup's threads are on performance cores, which come first.
int faster_threads(const Setup& setup, int performance_cores) {
    return std::clamp(performance_cores - setup.device.front().first_core, 0, setup.threads());
}

std::vector<CalibrationRun> calibration_runs(const SoloModels& models) {
    std::vector<CalibrationRun> runs;
    for (const Point* point : models.series.points) {
        const auto is_measured = [&](const Setup& solo) { return models.find(solo) != nullptr; };
        // A single transform is shared in another way than the batches beside it.
        const bool is_alike = point->problem.batch > 1 || models.series.axis == Series::Axis::n ||
                              !models.series.workload().divides_by_batch;
        if (point->setup.word(setting::split) != "calibration" || !is_alike ||
            !std::ranges::all_of(solo_setups(point->setup), is_measured))
            continue;
        const double size = models.series.size_of(point->problem);
        const HybridModel system(models, members_of(models, point->setup));
        const HybridPrediction ideal = system.predict_ideal(size);
        if (!ideal.seconds.exists() || ideal.seconds.extrapolated) continue;
        CalibrationRun& run =
            runs.emplace_back(CalibrationRun{point, models.series.work(size), ideal.seconds.value, ideal.shares});
        for (std::size_t m = 0; models.series.shares_transform() && m < point->shares.size(); ++m) {
            if (const Share& share = point->shares[m]; share.fraction > 0 && share.fraction < 1)
                run.kappas[share.device] = system.whole_transform(m, size).kappa(share.fraction, point->time.median);
        }
    }
    return runs;
}

}  // namespace

ModelKind parse_model_kind(std::string_view text) {
    return one_of(text, model_names, "model") == "polynomial" ? ModelKind::polynomial : ModelKind::calibrated;
}

std::string to_string(ModelKind kind) {
    return model_names.at(static_cast<std::size_t>(kind));
}

Hardware::Hardware(const System& system, const DeviceName& device)
    : twin(system.twin_of(device.id())), whole_count(system.whole_count(device)) {
    if (const auto fact = system.facts.find(device.id()); fact != system.facts.end()) name = fact->second;
}

bool SoloModel::is(const Setup& solo) const {
    const int sms = hardware.whole_count > 0 ? std::min(solo.sms(), hardware.whole_count) : solo.sms();
    return setup.device == solo.device && setup.threads() == solo.threads() && setup.sms() == sms;
}

SoloModels::SoloModels(const Snapshot& snapshot, Series of, ModelKind model) : series(std::move(of)), kind(model) {
    if (series.workload().distribution)
        throw InputError(series.problem.workload + " runs on ranks, which join no hybrid: see isoscope-cli ranks");
    if (!series.has_device_models())
        throw InputError("'" + series.title() +
                         "' has no CPU and GPU timings over sizes to predict a hybrid from: use fit or scale");
    const System& system = snapshot.system(series.system);
    cores = system.cores;
    std::map<Setup, std::vector<const Point*>> by_setup;
    for (const Point* point : series.points) {
        Setup setup = point->setup;
        // A split that the user fixed says nothing of the system at its best.
        if (!split_weights(setup.word(setting::split)).empty()) continue;
        if (setup.device.is_hybrid()) setup.set(setting::split, "stealing");
        (setup.device.is_hybrid() ? hybrid_runs : by_setup)[setup].push_back(point);
    }
    for (auto& [setup, points] : by_setup) {
        solos.push_back({.setup = setup,
                         .points = std::move(points),
                         .hardware = {system, setup.device.front()},
                         .system = system.name});
    }
    if (solos.empty()) return;
    const auto fact = system.facts.find(performance_cores_fact);
    performance_cores_ =
        fact == system.facts.end() ? max_threads : static_cast<int>(to_number(fact->second).value_or(max_threads));
    mark_speeds(snapshot);
    survey_memory(snapshot);
    if (kind == ModelKind::calibrated) calibration = calibration_runs(*this);
}

void SoloModels::mark_speeds(const Snapshot& snapshot) {
    const auto rates = best_rates(snapshot, series);
    // Each kind of core is known by the fewest threads that ran on that kind alone, and of those by the fastest.
    std::array<std::pair<int, double>, 2> fewest;
    fewest.fill({max_threads + 1, 0});
    for (const auto& [setup, rate] : rates) {
        if (setup.threads() == 0) continue;
        const int faster = faster_threads(setup, performance_cores_);
        auto& best = fewest.at(faster > 0 ? 0 : 1);
        best = std::min(best, {setup.threads(), -rate / setup.threads()});
    }
    const auto [unit_threads, unit] = fewest[0].second < 0 ? fewest[0] : fewest[1];
    core_speeds_ = {-unit, fewest[1].second < 0 ? -fewest[1].second : -unit};
    for (SoloModel& solo : solos) {
        solo.best_rate = rates.at(solo_setup(solo.setup.device, solo.count()));
        fit_curve(series, kind, solo);
    }
    for (SoloModel& solo : solos) mark_speed(solo);

    unit_is_cpu = unit < 0;
    const SoloModel& slowest = *std::ranges::min_element(solos, {}, &SoloModel::marked_speed);
    unit_speed = unit_is_cpu ? core_speeds_[0] : slowest.marked_speed;
    unit_name = !unit_is_cpu        ? label(slowest.setup)
                : unit_threads == 1 ? "one core"
                                    : fmt::format("1/{0} of {0} threads (no run had fewer)", unit_threads);
}

void SoloModels::mark_speed(SoloModel& solo) const {
    solo.marked_speed = solo.best_rate;
    if (solo.setup.threads() == 0) return;
    const int faster = faster_threads(solo.setup, performance_cores_);
    solo.marked_speed = faster * core_speeds_[0] + (solo.setup.threads() - faster) * core_speeds_[1];
    for (const SoloModel& other : solos) {
        const bool is_alike =
            other.setup.threads() > 0 && (faster_threads(other.setup, performance_cores_) > 0) == (faster > 0);
        if (is_alike && other.curve && other.setup.threads() < solo.element().setup.threads())
            solo.fewest_threads = &other;
    }
}

void SoloModels::survey_memory(const Snapshot& snapshot) {
    for (const DevicePeaks& device : profiled_devices(snapshot)) {
        if (device.system == series.system && device.device.starts_with("cpu"))
            profiled_bandwidth_ = std::fmax(profiled_bandwidth_, device.bandwidth());
    }
    // The runs of a workload that mostly computes do not show what the memory could do.
    if (!series.workload().streams_memory) return;
    double best = 0;
    for (auto each = series.points.rbegin(); each != series.points.rend(); ++each) {
        const Point& point = **each;
        if (point.setup.device.is_hybrid() && point.setup.word(setting::split) != "calibration") continue;
        const double size = series.size_of(point.problem);
        run_bandwidths_[size] = best = std::max(best, series.bytes(size) / point.time.median);
    }
}

double SoloModels::memory_bandwidth(double size) const {
    if (run_bandwidths_.empty()) return profiled_bandwidth_ > 0 ? profiled_bandwidth_ : INFINITY;
    // The largest runs, down to a quarter of the very largest, are the ones that no cache helps.
    const double least = std::min(size, run_bandwidths_.rbegin()->first / 4);
    return std::max(profiled_bandwidth_, run_bandwidths_.lower_bound(least)->second);
}

const SoloModel* SoloModels::find(const Setup& solo) const {
    const auto found = std::ranges::find_if(solos, [&](const SoloModel& model) { return model.is(solo); });
    return found == solos.end() ? nullptr : &*found;
}

const SoloModel& SoloModels::at(const Setup& solo) const {
    const SoloModel* measured = find(solo);
    if (measured != nullptr && measured->curve) return *measured;
    if (solo.threads() > cores) throw InputError(fmt::format("{} has only {} cores", series.system, cores));
    std::vector<const SoloModel*> others;
    for (const SoloModel& model : solos) {
        if (model.setup.device == solo.device && model.curve) others.push_back(&model);
    }
    // One timed size, such as a verification leaves, makes no curve.
    if (measured != nullptr && (others.size() < 2 || measured->count() > others.back()->count())) return *measured;
    if (others.size() < 2) {
        throw InputError(fmt::format("{} has not run alone on {}: measure that, or two other counts of {}", label(solo),
                                     series.title(), solo.threads() > 0 ? "threads" : "multiprocessors"));
    }
    if (solo.sms() > others.back()->count())
        throw InputError(fmt::format("{} has run with at most {} multiprocessors, and may have no more",
                                     solo.device.name(), others.back()->count()));
    const int count = solo.threads() + solo.sms();
    const auto above = std::find_if(others.begin() + 1, others.end() - 1,
                                    [&](const SoloModel* model) { return model->count() > count; });
    const bool above_is_nearer = count * count > above[0]->count() * above[-1]->count();
    const Setup setup = above[0]->setup.with(setting::threads, solo.threads()).with(setting::sms, solo.sms());
    const std::scoped_lock lock(mutex_);
    const auto [entry, is_new] = from_neighbours_.try_emplace(setup);
    SoloModel& model = entry->second;
    if (!is_new) return model;
    model = between_neighbours(series, setup, *above[above_is_nearer ? 0 : -1], *above[above_is_nearer ? -1 : 0]);
    model.hardware = above[0]->hardware;
    model.system = series.system;
    if (measured != nullptr) model.best_rate = std::max(model.best_rate, measured->best_rate);
    mark_speed(model);
    return model;
}

double SoloModels::fraction_of(const SoloModel& solo) const {
    int whole = std::max(solo.hardware.whole_count, solo.count());
    for (const SoloModel& other : solos)
        whole = std::max(whole, other.setup.device == solo.setup.device ? other.count() : 0);
    return whole == 0 ? 1 : 1.0 * solo.count() / whole;
}

Estimate SoloModels::seconds(const SoloModel& solo, double size) const {
    if (!solo.curve) return Estimate::none(solo.reason);
    const double value = solo.curve->seconds(series.work(size));
    if (!solo.covers(size)) return {.value = value, .extrapolated = true};
    if (!solo.fit.model)
        return {value, std::max(value / solo.spread, series.work(size) / solo.best_rate), value * solo.spread};
    const Estimate fitted = solo.fit.model->predict({&size, 1});
    return {value, value * fitted.low / fitted.value, value * fitted.high / fitted.value};
}

}  // namespace isoscope
