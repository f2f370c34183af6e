#include "core/analysis/hybrid/hybrid_model.hpp"

#include <algorithm>
#include <set>

#include <fmt/format.h>

#include "core/base/error.hpp"
#include "core/base/latex.hpp"
#include "core/base/text.hpp"
#include "core/base/value_list.hpp"

namespace isoscope {

EfficiencyKind parse_efficiency_kind(std::string_view text) {
    return one_of(text, {"marked", "solo"}, "efficiency kind") == "solo" ? EfficiencyKind::solo
                                                                         : EfficiencyKind::marked;
}

std::string definition(EfficiencyKind kind) {
    return kind == EfficiencyKind::marked ? "Efficiency is by marked speeds: E = W/(T·∑s), where s is the best "
                                            "measured rate of one core or one GPU."
                                          : "Efficiency is by solo speeds: E = 1/(T·∑1/t), where t is the time of one "
                                            "core or one GPU alone at the same size.";
}

HybridModel::HybridModel(const SoloModels& models, std::vector<const SoloModel*> members, SpeedFactors factors)
    : models_(models), members_(std::move(members)), factors_(factors) {
    gpus_ =
        static_cast<int>(std::ranges::count(members_, 0, [](const SoloModel* solo) { return solo->setup.threads(); }));
    const auto is_cuda = [](const SoloModel* solo) { return solo->setup.device.has("cuda"); };
    for (const SoloModel* solo : members_) {
        if (!solo->curve) {
            objection_ = solo->reason;
            return;
        }
        if (solo->hardware.twin == "cuda" && std::ranges::any_of(members_, is_cuda)) {
            objection_ = solo->setup.device.name() +
                         " has the name of a CUDA device, and may be the same GPU: use CUDA for both";
            return;
        }
        Worker& worker = workers_.emplace_back(Worker{&*solo->curve, factors.of(solo->setup)});
        if (solo->setup.device != "cpu") continue;
        // On a full CPU, a core stops computing to feed each GPU.
        const int computing = computing_threads(solo->setup.threads(), gpus_, solo->hardware.whole_count);
        const SoloModel* fewer = solo->is_from_peaks ? nullptr : models.find(solo_setup(solo->setup.device, computing));
        if (fewer != nullptr && fewer->curve && fewer->covers(solo->least_size) && fewer->covers(solo->most_size)) {
            worker.curve = &*fewer->curve;
        } else {
            worker.strength = static_cast<double>(computing) / solo->setup.threads();
        }
    }
    is_calibrated_ = members_.size() == 1 && !members_.front()->is_from_peaks;
    if (members_.size() < 2) return;
    std::set<std::string> devices;
    for (const SoloModel* solo : members_) devices.insert(solo->setup.device.name());
    has_copies_ = devices.size() < members_.size();
    const bool is_one_machine =
        std::ranges::all_of(members_, [&](const SoloModel* solo) { return solo->system == models.series.system; });
    for (const CalibrationRun& run : models.calibration) {
        const auto& names = run.point->setup.device.members();
        if (!std::ranges::all_of(names, [&](const DeviceName& name) { return devices.contains(name.id()); })) continue;
        calibration_.push_back(run);
        is_calibrated_ |= is_one_machine && names.size() == members_.size();
    }
}

std::string HybridModel::label() const {
    std::vector<std::string> parts;
    for (const SoloModel* solo : members_) parts.push_back(isoscope::label(solo->setup));
    return join(parts, " + ");
}

Setup HybridModel::setup() const {
    if (members_.size() == 1) return members_.front()->setup;
    std::vector<DeviceName> names;
    Settings settings;
    int threads = 0;
    for (const SoloModel* solo : members_) {
        names.push_back(solo->setup.device.front());
        threads += solo->setup.threads();
        for (const auto& [name, value] : solo->setup.settings) {
            if (const Cell* other = settings.find(name); other == nullptr || *other < value) settings.set(name, value);
        }
    }
    return Setup{DeviceSet(names), settings}.with(setting::threads, threads).with(setting::split, "stealing");
}

bool HybridModel::matches(const Setup& setup) const {
    return std::ranges::equal(solo_setups(setup), members_,
                              [&](const Setup& solo, const SoloModel* member) { return member->is(solo); });
}

double HybridModel::marked_speed() const {
    double sum = 0;
    for (const SoloModel* solo : members_) sum += solo->marked_speed * factors_.of(solo->setup);
    return sum;
}

double HybridModel::p() const {
    return marked_speed() / (models_.unit_speed * (models_.unit_is_cpu ? factors_.cpu : factors_.gpu));
}

HybridPrediction HybridModel::alone(double size) const {
    if (!objection_.empty()) return {Estimate::none(objection_), {}, Estimate::none(objection_)};
    HybridPrediction result{.shares = std::vector<double>(members_.size())};
    std::size_t best = 0;
    for (std::size_t m = 0; m < members_.size(); ++m) {
        Estimate seconds = models_.seconds(*members_[m], size);
        for (double* value : {&seconds.value, &seconds.low, &seconds.high}) *value /= factors_.of(members_[m]->setup);
        result.solo_rate += members_[m]->elements() * factors_.of(members_[m]->setup) /
                            models_.seconds(members_[m]->element(), size).value;
        if (m > 0 && seconds.value >= result.best_solo_seconds.value) continue;
        result.best_solo_seconds = seconds;
        best = m;
    }
    result.seconds = result.best_solo_seconds;
    result.shares[best] = 1;
    return result;
}

void HybridModel::flag_extrapolation(HybridPrediction& prediction, double size) const {
    const Series& series = models_.series;
    for (std::size_t m = 0; m < members_.size(); ++m) {
        const SoloModel& solo = *members_[m];
        const double work = (series.shares_transform() ? 1 : prediction.shares[m]) * series.work(size);
        // A sliver outside the data's range cannot move the total much.
        const bool is_outside = solo.is_extrapolated || work < series.work(solo.least_size) * (1 - 1e-9) ||
                                work > series.work(solo.most_size) * (1 + 1e-9);
        prediction.seconds.extrapolated |= is_outside && prediction.shares[m] > 0.05;
    }
}

std::vector<CalibrationRun> HybridModel::calibration_apart_from(double size) const {
    auto runs = calibration_;
    std::erase_if(runs, [&](const CalibrationRun& run) {
        return models_.series.size_of(run.point->problem) == size && matches(run.point->setup);
    });
    return runs;
}

Contention HybridModel::contention(double size) const {
    return {calibration_apart_from(size), models_.series.workload().streams_memory};
}

WholeTransform HybridModel::whole_transform(std::size_t member, double size) const {
    const double work = models_.series.work(size);
    return {work, workers_[member].seconds(work), workers_[member].seconds(1e-12 * work)};
}

double HybridModel::exchange_kappa(std::size_t member, double size) const {
    auto runs = calibration_apart_from(size);
    // κ changes with the shares, so this system's own runs say most.
    const auto is_of_other_system = [&](const CalibrationRun& run) { return !matches(run.point->setup); };
    if (!std::ranges::all_of(runs, is_of_other_system)) std::erase_if(runs, is_of_other_system);
    return isoscope::exchange_kappa(runs, members_[member]->setup.device.name(), models_.series.work(size));
}

std::vector<Worker> HybridModel::workers_at(double size, bool exchanges, std::vector<TimeCurve>& curves) const {
    if (!models_.series.shares_transform()) return workers_;
    for (std::size_t m = 0; m < members_.size(); ++m)
        curves.push_back(whole_transform(m, size).curve(exchanges ? exchange_kappa(m, size) : 0));
    std::vector<Worker> workers;
    for (const TimeCurve& curve : curves) workers.push_back({&curve});
    return workers;
}

void HybridModel::add_contention(HybridPrediction& prediction, double size, double best_seconds) const {
    if (std::ranges::max(prediction.shares) < 1 && !models_.series.shares_transform())
        prediction.seconds.value +=
            contention(size).seconds(models_.series.work(size), best_seconds, prediction.shares);
}

/// Each further GPU may have a link of its own, but all its transfers go through the one host memory.
void HybridModel::bound_by_memory(HybridPrediction& prediction, double size) const {
    // Without a profile, the runs may understate the memory. That is the safe guess for GPUs that nobody can calibrate.
    if (gpus_ < 2 || std::ranges::max(prediction.shares) == 1 || !(has_copies_ || models_.has_memory_profile())) return;
    double gpu_share = 0;
    for (std::size_t m = 0; m < members_.size(); ++m)
        gpu_share += members_[m]->setup.threads() == 0 ? prediction.shares[m] : 0;
    // Only the CPU's part can stay in the caches.
    const double bytes = models_.series.bytes(size);
    prediction.seconds.value = std::max({prediction.seconds.value, bytes / models_.memory_bandwidth(size),
                                         gpu_share * bytes / models_.memory_bandwidth(INFINITY)});
}

HybridPrediction HybridModel::qualified(HybridPrediction prediction) const {
    Estimate& seconds = prediction.seconds;
    seconds.extrapolated |= has_copies_;
    seconds.is_best_case = !is_calibrated_ && seconds.exists();
    if (seconds.is_tentative()) seconds.low = seconds.high = NAN;
    return prediction;
}

HybridPrediction HybridModel::at_best_split(double size, bool exchanges) const {
    HybridPrediction result = alone(size);
    if (members_.size() == 1 || !objection_.empty()) return result;
    const double work = models_.series.work(size);
    std::vector<TimeCurve> curves;
    const WorkSplit split =
        optimal_split(workers_at(size, exchanges, curves), work, std::max(1.0, models_.series.units(size)));
    result.seconds = {split.seconds};
    for (std::size_t m = 0; m < members_.size(); ++m) result.shares[m] = split.work[m] / work;
    flag_extrapolation(result, size);
    return result;
}

HybridPrediction HybridModel::predict(double size) const {
    HybridPrediction together = at_best_split(size, true);
    if (members_.size() == 1 || !objection_.empty()) return qualified(together);
    add_contention(together, size, together.seconds.value);
    bound_by_memory(together, size);
    // Each device's own uncertainty counts by its share.
    double spread = 1;
    for (std::size_t m = 0; m < members_.size(); ++m) {
        const SoloModel& solo = *members_[m];
        const Estimate seconds = models_.seconds(solo, std::max(solo.least_size, std::min(size, solo.most_size)));
        spread *= std::pow(seconds.high / seconds.value, together.shares[m]);
    }
    together.seconds.low = together.seconds.value / spread;
    together.seconds.high = together.seconds.value * spread;
    return qualified(together.seconds.value < together.best_solo_seconds.value * (1 - 1e-9) ? together : alone(size));
}

HybridPrediction HybridModel::predict(double size, std::span<const double> weights) const {
    if (weights.empty()) return predict(size);
    HybridPrediction result = alone(size);
    if (!objection_.empty()) return result;
    auto& shares = result.shares;
    const double units = std::clamp(models_.series.units(size), 1.0, 0x1p62);
    std::ranges::transform(apportion(std::llround(units), weights, 0), shares.begin(),
                           [&](std::int64_t own) { return static_cast<double>(own) / units; });
    result.seconds = {0};
    std::vector<TimeCurve> curves;
    const auto workers = workers_at(size, true, curves);
    for (std::size_t m = 0; m < members_.size(); ++m) {
        // With all the work a device runs alone, and a CPU gives up no core.
        const Worker worker = shares[m] < 1 ? workers[m] : Worker{&*members_[m]->curve, workers_[m].speed};
        result.seconds.value = std::max(result.seconds.value, worker.seconds(shares[m] * models_.series.work(size)));
    }
    flag_extrapolation(result, size);
    if (!calibration_.empty()) add_contention(result, size, predict_ideal(size).seconds.value);
    bound_by_memory(result, size);
    return qualified(result);
}

Estimate HybridModel::predict(std::span<const double> values) const {
    return with_draws(predict(values[0])).seconds;
}

HybridPrediction with_draws(HybridPrediction prediction) {
    Estimate& time = prediction.seconds;
    time = Estimate::between(time.value, time.low, time.high).flagged_like(time);
    return prediction;
}

std::vector<TimePart> HybridModel::parts(std::span<const double> values) const {
    const double size = values[0];
    const double seconds = predict(size).seconds.value;
    const auto ideal_at = [this](double at) {
        return (members_.size() > 1 ? predict_ideal(at) : predict(at)).seconds.value;
    };
    const double ideal = ideal_at(size);
    const double work = models_.series.work(size);
    const double lost = ideal - work / marked_speed();
    // The size is to blame only if a larger one would win back most of the loss.
    const bool is_too_small = std::ranges::any_of(std::array{4, 16, 64, 1024}, [&](int factor) {
        return ideal_at(factor * size) * work / models_.series.work(factor * size) < ideal - lost / 2;
    });
    const bool shares = models_.series.shares_transform();
    return {{"devices below their marked speed", lost,
             is_too_small ? "that each device's share is too small for it to reach its full speed"
                          : "that the cores or GPUs run below their marked speed, which a larger size would not cure"},
            {shares ? "the exchange, and idle devices" : "contention and idle devices", seconds - ideal,
             shares ? "that the devices exchange their parts, or stand idle"
                    : "that the devices slow each other, or stand idle"}};
}

Formula HybridModel::formula() const {
    const Contention known = contention();
    if (known.runs() == 0) return {};
    if (models_.series.shares_transform()) {
        Names kappas;
        const double largest = models_.series.size_of(models_.series.points.back()->problem);
        for (std::size_t m = 0; m < members_.size(); ++m)
            kappas.push_back(fmt::format("{:.2f}", exchange_kappa(m, largest)));
        return {fmt::format("T = max f·t·(1 + κ·(1 − f)), for the best shares f of a large transform, with κ = {}",
                            join(kappas, " and ")),
                fmt::format(R"(T = \max_i f_i t_i\,(1 + \kappa_i (1 - f_i)),\quad \kappa = ({}))", join(kappas, ", "))};
    }
    const std::string join_cost = fmt::format("{:.3g}", known.join_seconds());
    const std::string rate = fmt::format("{:.3g}", known.slowdown(INFINITY));
    return {fmt::format("T = {} + max t(f·W)·(1 + {}·(1 − ∑f²)), for the best shares f of a large problem", join_cost,
                        rate),
            fmt::format(R"(T = {} + \max_i t_i(f_i W)\,(1 + {}\,(1 - \sum_i f_i^2)))", latex_number(join_cost),
                        latex_number(rate))};
}

RequiredSize HybridModel::whole_size_for(double target, EfficiencyKind kind, std::span<const double> weights) const {
    return whole_size_for(target, kind, [&](double size) { return with_draws(predict(size, weights)); }, {});
}

RequiredSize HybridModel::whole_size_for(double target, EfficiencyKind kind,
                                         const std::function<HybridPrediction(double)>& predict,
                                         std::span<const double> nodes) const {
    double least = INFINITY;
    double most_work = 0;
    for (const SoloModel* solo : members_) {
        least = std::min(least, solo->least_size);
        const double own = models_.series.work(solo->most_size);
        most_work = models_.series.shares_transform() ? std::max(most_work, own) : most_work + own;
    }
    const double most =
        std::max(least, members_.size() == 1 ? members_[0]->most_size : models_.series.size_with_work(most_work));
    const auto at = [&](double size) { return efficiency(predict(std::floor(size)), std::floor(size), kind); };
    auto sizes = geometric_grid(least, most, 96);
    sizes.insert(sizes.end(), nodes.begin(), nodes.end());
    std::ranges::sort(sizes);
    RequiredSize required = solve_isoefficiency(at, sizes, {&target, 1}).front();
    required.value = std::floor(required.value);
    if (models_.series.shares_transform() && required.exists())
        required.value = models_.series.next_size(required.value);
    return required;
}

Estimate HybridModel::efficiency(const HybridPrediction& prediction, double size, EfficiencyKind kind) const {
    if (kind == EfficiencyKind::marked)
        return divided_by(models_.series.work(size) / marked_speed(), prediction.seconds);
    Estimate result = divided_by(1 / prediction.solo_rate, prediction.seconds);
    result = Estimate{result.value}.flagged_like(result);
    for (const SoloModel* solo : members_) result.extrapolated |= !solo->element().covers(size);
    return result;
}

std::vector<const SoloModel*> find_members(const SoloModels& models, const DeviceSet& devices, int threads, int sms) {
    std::vector<const SoloModel*> members;
    for (const DeviceName& name : devices.members()) {
        const int wanted = name.cores > 0 ? name.cores : name.is_cpu() ? threads : name.is_cuda() ? sms : 0;
        Setup solo = solo_setup(DeviceSet(std::vector{name}), wanted);
        for (const SoloModel& measured : models.solos) {
            if (wanted == 0 && measured.setup.device == solo.device) solo = measured.setup;
        }
        if (solo.threads() + solo.sms() == 0 && models.find(solo) == nullptr)
            throw InputError(
                fmt::format("{} has not run alone on {}: measure that first", name.id(), models.series.title()));
        members.push_back(&models.at(solo));
    }
    return members;
}

std::vector<const SoloModel*> members_of(const SoloModels& models, const Setup& setup) {
    if (!setup.device.is_hybrid() && setup.threads() > 0) return {&models.at(setup)};
    return find_members(models, setup.device, setup.threads(), setup.sms());
}

std::string whole_system(const SoloModels& models, std::string_view prefix) {
    std::string devices;
    for (const SoloModel& solo : models.solos) {
        const DeviceName name = solo.setup.device.front();
        if (!name.id().starts_with(prefix) || (name.cores > 0 && name.cores != solo.setup.threads()) ||
            (!solo.hardware.twin.empty() && devices.find(solo.hardware.twin) != std::string::npos))
            continue;
        try {
            devices = DeviceSet(devices.empty() ? name.id() : devices + "+" + name.id()).name();
        } catch (const InputError&) {
            continue;  // it overlaps a device that is in already
        }
    }
    return devices;
}

}  // namespace isoscope
