// Each device of a series on its own: its marked speed, and its time as a function of work.
#pragma once

#include <mutex>
#include <optional>

#include "core/analysis/hybrid/contention.hpp"
#include "core/analysis/hybrid/time_curve.hpp"
#include "core/analysis/scaling/series.hpp"
#include "core/model/fit/polynomial.hpp"

namespace isoscope {

/// `polynomial` is the source paper's method: one polynomial a device, and rates that simply add. `calibrated` runs
/// straight lines between a device's measured times, so it has their start-up cost, transfers and cache effects, and
/// adds the contention that calibration runs show.
enum class ModelKind { calibrated, polynomial };

inline const std::vector<std::string> model_names{"calibrated", "polynomial"};
ModelKind parse_model_kind(std::string_view text);
std::string to_string(ModelKind kind);

/// What a system says of one of its devices.
struct Hardware {
    Hardware() = default;
    Hardware(const System& system, const DeviceName& device);

    std::string name;
    /// The kind of device that it is again, through OpenCL, and so adds nothing to; mostly empty.
    std::string twin;
    /// All its cores or multiprocessors; 0 if that is not known.
    int whole_count = 0;
};

struct SoloModel {
    Setup setup;
    /// By rising size. There are none if the model comes from its neighbours.
    std::vector<const Point*> points;
    /// The sizes that it knows without extrapolating.
    double least_size = 0;
    double most_size = 0;
    /// Work a second: its best stored rate for this workload, precision and, for batches, n. Runs with any planner,
    /// memory or placement count, so that a slow run can never flatter an efficiency.
    double best_rate = 0;
    /// A GPU's is its best rate. k threads have k times one core's, however they really scale.
    double marked_speed = 0;
    /// The curve never falls, and never beats the best rate. Empty if there is no model.
    std::optional<TimeCurve> curve;
    /// Why there is none.
    std::string reason;
    /// The polynomial, for that kind of model. Both kinds have `cv_error`.
    Fit fit;
    /// The calibrated model's 95% interval, as a factor, from its errors at left-out points.
    double spread = NAN;
    /// Its threads or multiprocessors lie beyond those that were measured.
    bool is_extrapolated = false;
    /// It has not run: its curve is the best that its profile allows.
    bool is_from_peaks = false;
    Hardware hardware = {};
    std::string system = {};
    /// For threads, the fewest of the same kind of core that have a curve; null if these are the fewest.
    const SoloModel* fewest_threads = nullptr;

    /// The processing element, or the nearest to it that ran, and how many of those this is.
    const SoloModel& element() const { return fewest_threads != nullptr ? *fewest_threads : *this; }
    double elements() const { return marked_speed / element().marked_speed; }

    /// Whether that is how a setup runs. A GPU that is asked for more multiprocessors than it has gives all.
    bool is(const Setup& solo) const;
    /// Threads or multiprocessors.
    int count() const { return setup.count(); }
    bool covers(double size) const {
        return !is_extrapolated && size >= least_size * (1 - 1e-9) && size <= most_size * (1 + 1e-9);
    }
};

class SoloModels {
public:
    /// The snapshot must outlive this. Throws InputError for a workload that runs on ranks.
    SoloModels(const Snapshot& snapshot, Series of, ModelKind model = ModelKind::calibrated);

    /// Null unless it was measured.
    const SoloModel* find(const Setup& solo) const;
    /// Any count of threads or multiprocessors, from its neighbours if it was not measured. Throws InputError, saying
    /// what to measure, if there are not two.
    const SoloModel& at(const Setup& solo) const;
    Estimate seconds(const SoloModel& solo, double size) const;
    /// How much of its device it is.
    double fraction_of(const SoloModel& solo) const;

    /// The most bytes a second that the host's memory is known to move, for problems of at least that size: by its
    /// profile, or in any run that a model may learn from. Infinite if nothing shows what it can do.
    double memory_bandwidth(double size) const;
    bool has_memory_profile() const { return profiled_bandwidth_ > 0; }

    Series series;
    ModelKind kind;
    int cores = 0;
    /// CPUs first, each device by rising threads or multiprocessors.
    std::vector<SoloModel> solos;
    std::vector<CalibrationRun> calibration;
    /// The hybrids' runs at shares that Isoscope chose, by rising size, all under the split `stealing`.
    std::map<Setup, std::vector<const Point*>> hybrid_runs;
    /// The speed that is p = 1: one CPU core's, or what stands in for it.
    double unit_speed = 0;
    std::string unit_name;
    bool unit_is_cpu = true;

private:
    void mark_speeds(const Snapshot& snapshot);
    void mark_speed(SoloModel& solo) const;
    void survey_memory(const Snapshot& snapshot);

    int performance_cores_ = 0;
    /// One performance core's marked speed, and one efficiency core's.
    std::array<double, 2> core_speeds_{};
    double profiled_bandwidth_ = 0;
    /// By size: the best of the runs of that size or more.
    std::map<double, double> run_bandwidths_;
    mutable std::mutex mutex_;
    mutable std::map<Setup, SoloModel> from_neighbours_;
};

}  // namespace isoscope
