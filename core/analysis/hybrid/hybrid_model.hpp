// Several devices on one problem, predicted from their times alone. With work X, time T and device speeds s_i,
//
//     E = X / (T·Σ s_i)
//
// summed over all processing elements, idle ones too: each core, and each GPU. `marked` takes each s_i as the element's
// marked speed; `solo` takes X/t_i(X), its speed alone on the same problem, and need not rise with X.
#pragma once

#include "core/analysis/hybrid/exchange_cost.hpp"
#include "core/analysis/hybrid/solo_models.hpp"
#include "core/analysis/hybrid/work_split.hpp"
#include "core/analysis/scaling/isoefficiency.hpp"

namespace isoscope {

enum class EfficiencyKind { marked, solo };

EfficiencyKind parse_efficiency_kind(std::string_view text);
/// A sentence for a caption.
std::string definition(EfficiencyKind kind);

/// What if the devices were this many times as fast.
struct SpeedFactors {
    double cpu = 1;
    double gpu = 1;

    double of(const Setup& solo) const { return solo.threads() > 0 ? cpu : gpu; }
    bool unchanged() const { return cpu == 1 && gpu == 1; }
};

struct HybridPrediction {
    Estimate seconds;
    /// Each member's fraction of the work.
    std::vector<double> shares;
    /// The best member's time alone, and Σ 1/t_i(X) over the processing elements.
    Estimate best_solo_seconds;
    double solo_rate = 0;
};

/// The time gets draws that span its interval. They are left out otherwise, since a design makes millions of
/// predictions.
HybridPrediction with_draws(HybridPrediction prediction);

/// One or more devices of a series as a system.
class HybridModel : public TimeModel {
public:
    /// The models must outlive this.
    HybridModel(const SoloModels& models, std::vector<const SoloModel*> members, SpeedFactors factors = {});

    const std::vector<const SoloModel*>& members() const { return members_; }
    std::string label() const;
    /// What would run it, by stealing.
    Setup setup() const;
    /// Whether a setup is these same devices.
    bool matches(const Setup& setup) const;
    /// Work a second.
    double marked_speed() const;
    double p() const;
    /// Whether these very devices have been timed together for the model. One device needs no calibration. Without it,
    /// a predicted time is only a lower bound.
    bool is_calibrated() const { return is_calibrated_; }

    std::vector<std::string> parameters() const override { return {models_.series.size_name()}; }
    /// Empty until the system is calibrated.
    Formula formula() const override;
    /// The time of `predict(size)`, with its draws.
    Estimate predict(std::span<const double> values) const override;
    /// The time beyond that of the work at the marked speeds.
    std::vector<TimePart> parts(std::span<const double> values) const override;

    /// At the best split, or on the best device alone if that is quicker. A share of a problem costs what a whole
    /// problem of equal work does: a share f of a direct transform's outputs is f·n² terms, not (f·n)².
    HybridPrediction predict(double size) const;
    /// At fixed shares, in whole units as they would run. No weights mean the best split.
    HybridPrediction predict(double size, std::span<const double> weights) const;
    /// At the best split, with no contention or exchange, even if one device alone would be quicker.
    HybridPrediction predict_ideal(double size) const { return at_best_split(size, false); }
    Estimate efficiency(const HybridPrediction& prediction, double size, EfficiencyKind kind) const;
    /// The smallest whole size from which the efficiency holds, among the sizes that its devices know.
    RequiredSize whole_size_for(double target, EfficiencyKind kind, std::span<const double> weights = {}) const;
    /// The same by other predictions, which may change abruptly at the sizes `nodes`.
    RequiredSize whole_size_for(double target, EfficiencyKind kind,
                                const std::function<HybridPrediction(double size)>& predict,
                                std::span<const double> nodes) const;

    /// From the calibration runs of these kinds of device, except one of this very system at that size.
    Contention contention(double size = 0) const;
    /// Where one transform is shared: a member alone on it, and its κ from those same runs.
    WholeTransform whole_transform(std::size_t member, double size) const;
    double exchange_kappa(std::size_t member, double size) const;

private:
    /// With everything but the hybrid's own time and shares.
    HybridPrediction alone(double size) const;
    std::vector<CalibrationRun> calibration_apart_from(double size) const;
    /// The members' times for parts of a problem. Those of a shared transform depend on its size, and are held in
    /// `curves`.
    std::vector<Worker> workers_at(double size, bool exchanges, std::vector<TimeCurve>& curves) const;
    HybridPrediction at_best_split(double size, bool exchanges) const;
    void add_contention(HybridPrediction& prediction, double size, double best_seconds) const;
    void bound_by_memory(HybridPrediction& prediction, double size) const;
    HybridPrediction qualified(HybridPrediction prediction) const;
    void flag_extrapolation(HybridPrediction& prediction, double size) const;

    const SoloModels& models_;
    std::vector<const SoloModel*> members_;
    SpeedFactors factors_;
    std::vector<Worker> workers_;
    std::vector<CalibrationRun> calibration_;
    std::string objection_;
    int gpus_ = 0;
    bool is_calibrated_ = false;
    /// The system has several copies of a GPU, of which only one was measured.
    bool has_copies_ = false;
};

/// The members of `devices`, such as cpu+cuda:0, with those threads and multiprocessors; 0 means the most that were
/// measured. Throws InputError, saying what to measure, if one has no model.
std::vector<const SoloModel*> find_members(const SoloModels& models, const DeviceSet& devices, int threads, int sms);
std::vector<const SoloModel*> members_of(const SoloModels& models, const Setup& setup);
/// As many of the series' devices whose names start with `prefix` as can run at once, joined by +.
std::string whole_system(const SoloModels& models, std::string_view prefix = {});

}  // namespace isoscope
