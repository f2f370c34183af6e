#include "core/analysis/solo_models.hpp"

#include <algorithm>

#include <fmt/format.h>

#include "core/analysis/hybrid_model.hpp"
#include "core/analysis/solo_curves.hpp"
#include "core/base/error.hpp"
#include "core/base/text.hpp"

namespace isoscope {
namespace {

void mark_speeds(std::span<const Point> points, const Family& family, std::vector<SoloModel>& solos) {
    const Workload& workload = find_workload(family.problem.workload);
    for (const Point& point : points) {
        const Problem& problem = point.problem;
        const bool same_shape =
            !workload.divides_by_batch || (family.axis == Family::Axis::batch ? problem.n == family.problem.n
                                                                              : problem.batch == family.problem.batch);
        if (!same_shape || !point.usable() || !point.setup.parameters.empty() ||
            problem.precision != family.problem.precision || problem.workload != workload.name ||
            point.system != family.system)
            continue;
        for (SoloModel& solo : solos) {
            if (solo.setup.threads != point.setup.threads || solo.setup.sms != point.setup.sms ||
                solo.setup.device != point.setup.device)
                continue;
            solo.marked_speed = std::max(solo.marked_speed, work_of(problem) / point.time.median);
        }
    }
}

std::vector<CalibrationRun> calibration_runs(const SoloModels& models) {
    std::vector<CalibrationRun> runs;
    for (const Point* point : models.family.points) {
        const auto is_measured = [&](const Setup& solo) { return models.find(solo) != nullptr; };
        if (point->setup.split != "calibration" || !std::ranges::all_of(solo_setups(point->setup), is_measured))
            continue;
        const double size = models.family.size_of(point->problem);
        const HybridPrediction ideal = HybridModel(models, members_of(models, point->setup)).predict_ideal(size);
        if (ideal.seconds.exists() && !ideal.seconds.extrapolated)
            runs.push_back({point, models.family.work(size), ideal.seconds.value, ideal.shares});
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

Hardware::Hardware(const System& system, const std::string& device)
    : twin(system.twin_of(device)), whole_count(system.whole_count(device)) {
    if (const auto fact = system.facts.find(device); fact != system.facts.end()) name = fact->second;
}

bool SoloModel::is(const Setup& solo) const {
    const int sms = hardware.whole_count > 0 ? std::min(solo.sms, hardware.whole_count) : solo.sms;
    return setup.device == solo.device && setup.threads == solo.threads && setup.sms == sms;
}

SoloModels::SoloModels(const Snapshot& snapshot, Family of, ModelKind model) : family(std::move(of)), kind(model) {
    if (family.workload().distribution)
        throw InputError(family.problem.workload + " runs on ranks, which join no hybrid: see isoscope-cli ranks");
    if (family.is_foreign || family.is_space)
        throw InputError(family.title() + " is no sweep of our devices over sizes: use fit or scale");
    const System& system = snapshot.system(family.system);
    cores = system.cores;
    std::map<Setup, std::vector<const Point*>> by_setup;
    for (const Point* point : family.points) {
        if (!point->setup.is_hybrid()) by_setup[point->setup].push_back(point);
    }
    for (auto& [setup, points] : by_setup) solos.push_back({setup, std::move(points)});
    mark_speeds(snapshot.points, family, solos);
    mark_speeds(snapshot.unselected, family, solos);
    for (SoloModel& solo : solos) {
        fit_curve(family, kind, solo);
        solo.hardware = {system, solo.setup.device};
    }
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
    if (kind == ModelKind::calibrated) calibration = calibration_runs(*this);
}

const SoloModel* SoloModels::find(const Setup& solo) const {
    const auto found = std::ranges::find_if(solos, [&](const SoloModel& model) { return model.is(solo); });
    return found == solos.end() ? nullptr : &*found;
}

const SoloModel& SoloModels::at(const Setup& solo) const {
    const SoloModel* measured = find(solo);
    if (measured != nullptr && measured->curve) return *measured;
    if (solo.threads > cores) throw InputError(fmt::format("{} has only {} cores", family.system, cores));
    std::vector<const SoloModel*> others;
    for (const SoloModel& model : solos) {
        if (model.setup.device == solo.device && model.curve) others.push_back(&model);
    }
    // One timed size, such as a verification leaves, makes no curve.
    if (measured != nullptr && (others.size() < 2 || measured->count() > others.back()->count())) return *measured;
    if (others.size() < 2) {
        throw InputError(fmt::format("{} has not run alone on {}: measure that, or two other counts of {}", label(solo),
                                     family.title(), solo.threads > 0 ? "threads" : "multiprocessors"));
    }
    if (solo.sms > others.back()->count())
        throw InputError(fmt::format("{} has run with at most {} multiprocessors, and may have no more", solo.device,
                                     others.back()->count()));
    const int count = solo.threads + solo.sms;
    const auto above = std::find_if(others.begin() + 1, others.end() - 1,
                                    [&](const SoloModel* model) { return model->count() > count; });
    const bool above_is_nearer = count * count > above[0]->count() * above[-1]->count();
    Setup setup = above[0]->setup;
    setup.threads = solo.threads;
    setup.sms = solo.sms;
    const std::scoped_lock lock(mutex_);
    const auto [entry, is_new] = from_neighbours_.try_emplace(setup);
    SoloModel& model = entry->second;
    if (!is_new) return model;
    model = between_neighbours(family, setup, *above[above_is_nearer ? 0 : -1], *above[above_is_nearer ? -1 : 0]);
    model.hardware = above[0]->hardware;
    if (measured != nullptr) model.marked_speed = std::max(model.marked_speed, measured->marked_speed);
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
    const double value = solo.curve->seconds(family.work(size));
    if (!solo.covers(size)) return {.value = value, .extrapolated = true};
    if (!solo.fit.model)
        return {value, std::max(value / solo.spread, family.work(size) / solo.marked_speed), value * solo.spread};
    const Estimate fitted = solo.fit.model->predict({&size, 1});
    return {value, value * fitted.low / fitted.value, value * fitted.high / fitted.value};
}

}  // namespace isoscope
