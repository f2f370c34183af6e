#include "core/analysis/hybrid_model.hpp"

#include <algorithm>

#include <fmt/format.h>

#include "core/base/error.hpp"
#include "core/base/text.hpp"

namespace isoscope {

EfficiencyKind parse_efficiency_kind(std::string_view text) {
    return one_of(text, {"marked", "solo"}, "efficiency kind") == "solo" ? EfficiencyKind::solo
                                                                         : EfficiencyKind::marked;
}

std::string definition(EfficiencyKind kind) {
    return kind == EfficiencyKind::marked
               ? "Efficiency is by marked speeds: E = W/(T·Σs), where s is a device's best measured rate."
               : "Efficiency is by solo speeds: E = 1/(T·Σ1/t), where t is a device's time alone at the same size.";
}

HybridModel::HybridModel(const SoloModels& models, std::vector<const SoloModel*> members, SpeedFactors factors)
    : models_(models), members_(std::move(members)), factors_(factors) {
    const auto gpus =
        static_cast<int>(std::ranges::count(members_, 0, [](const SoloModel* solo) { return solo->setup.threads; }));
    for (const SoloModel* solo : members_) {
        if (!solo->curve) {
            objection_ = solo->reason;
            return;
        }
        Worker& worker = workers_.emplace_back(Worker{&*solo->curve, factors.of(solo->setup)});
        if (solo->setup.device != "cpu") continue;
        // On a full CPU, a core stops computing to feed each GPU.
        const int computing = computing_threads(solo->setup.threads, gpus, models.cores);
        if (const SoloModel* fewer = models.find({"cpu", computing}); fewer != nullptr && fewer->curve) {
            worker.curve = &*fewer->curve;
        } else {
            worker.strength = static_cast<double>(computing) / solo->setup.threads;
        }
    }
}

std::string HybridModel::label() const {
    std::vector<std::string> parts;
    for (const SoloModel* solo : members_) parts.push_back(isoscope::label(solo->setup));
    return join(parts, " + ");
}

bool HybridModel::matches(const Setup& setup) const {
    return std::ranges::equal(solo_setups(setup), members_,
                              [&](const Setup& solo, const SoloModel* member) { return models_.find(solo) == member; });
}

double HybridModel::marked_speed() const {
    double sum = 0;
    for (const SoloModel* solo : members_) sum += solo->marked_speed * factors_.of(solo->setup);
    return sum;
}

double HybridModel::p() const {
    return marked_speed() / (models_.unit_speed * (models_.unit_is_cpu ? factors_.cpu : factors_.gpu));
}

HybridPrediction HybridModel::predict(double size) const {
    if (!objection_.empty()) return {Estimate::none(objection_), {}, Estimate::none(objection_)};
    const Family& family = models_.family;
    const double work = family.work(size);
    HybridPrediction result{.shares = std::vector<double>(members_.size())};
    std::size_t best = 0;
    for (std::size_t m = 0; m < members_.size(); ++m) {
        Estimate alone = models_.seconds(*members_[m], size);
        for (double* value : {&alone.value, &alone.low, &alone.high}) *value /= factors_.of(members_[m]->setup);
        result.solo_rate += 1 / alone.value;
        if (m > 0 && alone.value >= result.best_solo_seconds.value) continue;
        result.best_solo_seconds = alone;
        best = m;
    }

    const WorkSplit split = optimal_split(workers_, work, std::max(1.0, family.units(size)));
    if (split.seconds >= result.best_solo_seconds.value * (1 - 1e-9)) {
        result.seconds = result.best_solo_seconds;
        result.shares[best] = 1;
        return result;
    }
    result.seconds.value = split.seconds;
    for (std::size_t m = 0; m < members_.size(); ++m) {
        result.shares[m] = split.work[m] / work;
        // A sliver below the data's range cannot move the total much.
        const bool below = split.work[m] < family.work(members_[m]->least_size) && result.shares[m] > 0.05;
        result.seconds.extrapolated |= below || split.work[m] > family.work(members_[m]->most_size) * (1 + 1e-9);
    }
    return result;
}

Estimate HybridModel::efficiency(const HybridPrediction& prediction, double size, EfficiencyKind kind) const {
    if (kind == EfficiencyKind::marked)
        return divided_by(models_.family.work(size) / marked_speed(), prediction.seconds);
    Estimate result = divided_by(1 / prediction.solo_rate, prediction.seconds);
    result.low = result.high = NAN;
    for (const SoloModel* solo : members_)
        result.extrapolated |= size < solo->least_size * (1 - 1e-9) || size > solo->most_size * (1 + 1e-9);
    return result;
}

std::vector<const SoloModel*> find_members(const SoloModels& models, const std::string& devices, int threads, int sms) {
    std::vector<const SoloModel*> members;
    for (const DeviceName& name : parse_device(devices)) {
        const int wanted = name.cores > 0 ? name.cores : name.is_cpu() ? threads : sms;
        const SoloModel* match = nullptr;
        for (const SoloModel& solo : models.solos) {
            if (solo.setup.device == name.id() && (wanted == 0 || solo.setup.threads + solo.setup.sms == wanted))
                match = &solo;
        }
        if (match == nullptr) {
            throw InputError(fmt::format(
                "{} has not run alone{} on {}: measure that first", name.id(),
                wanted == 0 ? "" : fmt::format(" with {} {}", wanted, name.is_cpu() ? "threads" : "multiprocessors"),
                models.family.title()));
        }
        members.push_back(match);
    }
    return members;
}

std::string whole_system(const SoloModels& models) {
    std::string devices;
    for (const SoloModel& solo : models.solos) {
        const DeviceName name = parse_device(solo.setup.device).front();
        if (name.cores > 0 && name.cores != solo.setup.threads) continue;
        try {
            devices = canonical_device(devices.empty() ? name.id() : devices + "+" + name.id());
        } catch (const InputError&) {
            continue;  // it overlaps a device that is in already
        }
    }
    return devices;
}

}  // namespace isoscope
