#include "core/analysis/hybrid_model.hpp"

#include <algorithm>

#include <fmt/format.h>

#include "core/base/error.hpp"
#include "core/base/text.hpp"
#include "core/base/value_list.hpp"

namespace isoscope {

EfficiencyKind parse_efficiency_kind(std::string_view text) {
    return one_of(text, {"marked", "solo"}, "efficiency kind") == "solo" ? EfficiencyKind::solo
                                                                         : EfficiencyKind::marked;
}

std::string definition(EfficiencyKind kind) {
    return kind == EfficiencyKind::marked
               ? "Efficiency is by marked speeds: E = W/(T·∑s), where s is a device's best measured rate."
               : "Efficiency is by solo speeds: E = 1/(T·∑1/t), where t is a device's time alone at the same size.";
}

HybridModel::HybridModel(const SoloModels& models, std::vector<const SoloModel*> members, SpeedFactors factors)
    : models_(models), members_(std::move(members)), factors_(factors) {
    const auto gpus =
        static_cast<int>(std::ranges::count(members_, 0, [](const SoloModel* solo) { return solo->setup.threads; }));
    const auto is_cuda = [](const SoloModel* solo) { return solo->setup.device.starts_with("cuda"); };
    for (const SoloModel* solo : members_) {
        if (!solo->curve) {
            objection_ = solo->reason;
            return;
        }
        if (solo->hardware.twin == "cuda" && std::ranges::any_of(members_, is_cuda)) {
            objection_ =
                solo->setup.device + " has the name of a CUDA device, and may be the same GPU: use CUDA for both";
            return;
        }
        Worker& worker = workers_.emplace_back(Worker{&*solo->curve, factors.of(solo->setup)});
        if (solo->setup.device != "cpu") continue;
        // On a full CPU, a core stops computing to feed each GPU.
        const int computing = computing_threads(solo->setup.threads, gpus, solo->hardware.whole_count);
        const SoloModel* fewer = solo->is_from_peaks ? nullptr : models.find({"cpu", computing});
        if (fewer != nullptr && fewer->curve && fewer->covers(solo->least_size) && fewer->covers(solo->most_size)) {
            worker.curve = &*fewer->curve;
        } else {
            worker.strength = static_cast<double>(computing) / solo->setup.threads;
        }
    }
    if (members_.size() < 2) return;
    const auto is_member = [&](const DeviceName& name) {
        return std::ranges::count(members_, name.id(), [](const SoloModel* solo) { return solo->setup.device; }) > 0;
    };
    std::ranges::copy_if(models.calibration, std::back_inserter(calibration_), [&](const CalibrationRun& run) {
        return std::ranges::all_of(parse_device(run.point->setup.device), is_member);
    });
}

std::string HybridModel::label() const {
    std::vector<std::string> parts;
    for (const SoloModel* solo : members_) parts.push_back(isoscope::label(solo->setup));
    return join(parts, " + ");
}

Setup HybridModel::setup() const {
    if (members_.size() == 1) return members_.front()->setup;
    Setup whole{.split = "stealing"};
    for (const SoloModel* solo : members_) {
        const Setup& part = solo->setup;
        whole.device += (whole.device.empty() ? "" : "+") + part.device;
        whole.threads += part.threads;
        whole.sms = std::max(whole.sms, part.sms);
        whole.memory = std::max(whole.memory, part.memory);
        whole.planner = std::max(whole.planner, part.planner);
    }
    return whole;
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
        result.solo_rate += 1 / seconds.value;
        if (m > 0 && seconds.value >= result.best_solo_seconds.value) continue;
        result.best_solo_seconds = seconds;
        best = m;
    }
    result.seconds = result.best_solo_seconds;
    result.shares[best] = 1;
    return result;
}

void HybridModel::flag_extrapolation(HybridPrediction& prediction, double size) const {
    const Family& family = models_.family;
    for (std::size_t m = 0; m < members_.size(); ++m) {
        const SoloModel& solo = *members_[m];
        const double work = prediction.shares[m] * family.work(size);
        // A sliver outside the data's range cannot move the total much.
        const bool is_outside = solo.is_extrapolated || work < family.work(solo.least_size) * (1 - 1e-9) ||
                                work > family.work(solo.most_size) * (1 + 1e-9);
        prediction.seconds.extrapolated |= is_outside && prediction.shares[m] > 0.05;
    }
}

Contention HybridModel::contention(double size) const {
    auto runs = calibration_;
    std::erase_if(runs, [&](const CalibrationRun& run) {
        return models_.family.size_of(run.point->problem) == size && matches(run.point->setup);
    });
    return {runs, models_.family.workload().streams_memory};
}

void HybridModel::add_contention(HybridPrediction& prediction, double size, double best_seconds) const {
    if (std::ranges::max(prediction.shares) < 1)
        prediction.seconds.value +=
            contention(size).seconds(models_.family.work(size), best_seconds, prediction.shares);
}

HybridPrediction HybridModel::predict_ideal(double size) const {
    HybridPrediction result = alone(size);
    if (members_.size() == 1 || !objection_.empty()) return result;
    const double work = models_.family.work(size);
    const WorkSplit split = optimal_split(workers_, work, std::max(1.0, models_.family.units(size)));
    result.seconds = {split.seconds};
    for (std::size_t m = 0; m < members_.size(); ++m) result.shares[m] = split.work[m] / work;
    flag_extrapolation(result, size);
    return result;
}

HybridPrediction HybridModel::predict(double size) const {
    HybridPrediction together = predict_ideal(size);
    if (members_.size() == 1 || !objection_.empty()) return together;
    add_contention(together, size, together.seconds.value);
    // Each device's own uncertainty counts by its share.
    double spread = 1;
    for (std::size_t m = 0; m < members_.size(); ++m) {
        const SoloModel& solo = *members_[m];
        const Estimate seconds = models_.seconds(solo, std::max(solo.least_size, std::min(size, solo.most_size)));
        spread *= std::pow(seconds.high / seconds.value, together.shares[m]);
    }
    if (!together.seconds.extrapolated) {
        together.seconds.low = std::max(together.seconds.value / spread, models_.family.work(size) / marked_speed());
        together.seconds.high = together.seconds.value * spread;
    }
    return together.seconds.value < together.best_solo_seconds.value * (1 - 1e-9) ? together : alone(size);
}

HybridPrediction HybridModel::predict(double size, std::span<const double> weights) const {
    if (weights.empty()) return predict(size);
    HybridPrediction result = alone(size);
    if (!objection_.empty()) return result;
    auto& shares = result.shares;
    const double units = std::clamp(models_.family.units(size), 1.0, 0x1p62);
    std::ranges::transform(apportion(std::llround(units), weights, 0), shares.begin(),
                           [&](std::int64_t own) { return static_cast<double>(own) / units; });
    result.seconds = {0};
    for (std::size_t m = 0; m < members_.size(); ++m) {
        // With all the work a device runs alone, and a CPU gives up no core.
        const Worker worker = shares[m] < 1 ? workers_[m] : Worker{&*members_[m]->curve, workers_[m].speed};
        result.seconds.value = std::max(result.seconds.value, worker.seconds(shares[m] * models_.family.work(size)));
    }
    flag_extrapolation(result, size);
    if (!calibration_.empty()) add_contention(result, size, predict_ideal(size).seconds.value);
    return result;
}

Estimate HybridModel::required_size(double target, EfficiencyKind kind, std::span<const double> weights) const {
    double least = INFINITY;
    double most_work = 0;
    for (const SoloModel* solo : members_) {
        least = std::min(least, solo->least_size);
        most_work += models_.family.work(solo->most_size);
    }
    const double most =
        std::max(least, members_.size() == 1 ? members_[0]->most_size : models_.family.size_with_work(most_work));
    const auto at = [&](double size) { return efficiency(predict(std::floor(size), weights), std::floor(size), kind); };
    Estimate required = solve_isoefficiency(at, geometric_grid(least, most, 96), {&target, 1}).front();
    required.value = std::floor(required.value);
    return required;
}

Estimate HybridModel::efficiency(const HybridPrediction& prediction, double size, EfficiencyKind kind) const {
    if (kind == EfficiencyKind::marked)
        return divided_by(models_.family.work(size) / marked_speed(), prediction.seconds);
    Estimate result = divided_by(1 / prediction.solo_rate, prediction.seconds);
    result.low = result.high = NAN;
    for (const SoloModel* solo : members_) result.extrapolated |= !solo->covers(size);
    return result;
}

std::vector<const SoloModel*> find_members(const SoloModels& models, const std::string& devices, int threads, int sms) {
    std::vector<const SoloModel*> members;
    for (const DeviceName& name : parse_device(devices)) {
        const int wanted = name.cores > 0 ? name.cores : name.is_cpu() ? threads : name.is_cuda() ? sms : 0;
        Setup solo{name.id()};
        (name.is_cpu() ? solo.threads : solo.sms) = wanted;
        for (const SoloModel& measured : models.solos) {
            if (wanted == 0 && measured.setup.device == solo.device) solo = measured.setup;
        }
        if (solo.threads + solo.sms == 0 && models.find(solo) == nullptr)
            throw InputError(
                fmt::format("{} has not run alone on {}: measure that first", name.id(), models.family.title()));
        members.push_back(&models.at(solo));
    }
    return members;
}

std::vector<const SoloModel*> members_of(const SoloModels& models, const Setup& setup) {
    if (!setup.is_hybrid() && setup.threads > 0) return {&models.at(setup)};
    return find_members(models, setup.device, setup.threads, setup.sms);
}

std::string whole_system(const SoloModels& models, std::string_view prefix) {
    std::string devices;
    for (const SoloModel& solo : models.solos) {
        const DeviceName name = parse_device(solo.setup.device).front();
        if (!solo.setup.device.starts_with(prefix) || (name.cores > 0 && name.cores != solo.setup.threads) ||
            (!solo.hardware.twin.empty() && devices.find(solo.hardware.twin) != std::string::npos))
            continue;
        try {
            devices = canonical_device(devices.empty() ? name.id() : devices + "+" + name.id());
        } catch (const InputError&) {
            continue;  // it overlaps a device that is in already
        }
    }
    return devices;
}

}  // namespace isoscope
