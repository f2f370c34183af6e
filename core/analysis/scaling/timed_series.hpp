// Classical scaling from times at several sizes and counts of processors: a user's table or program, or a study's
// threads, multiprocessors or ranks. S = T(p₀)/T(p) and E = S·p₀/p, against a baseline p₀ at the same size.
#pragma once

#include "core/analysis/scaling/model_scalability.hpp"
#include "core/analysis/scaling/series.hpp"
#include "core/model/timing/timing_model.hpp"

namespace isoscope {

struct ScalingOptions {
    /// 0 means the usual baseline.
    double baseline_p = 0;
    /// Counts of processors to have besides those that were timed.
    std::vector<double> counts = {};
    /// A formula of n; empty means the series' own work, or else the baseline's time.
    std::string work = {};
    /// Whether figures get values beyond the data.
    bool draws_beyond = true;
    /// Takes the place of the model of the timings.
    std::shared_ptr<const TimeModel> model = nullptr;
};

/// Copies share one model, which is fitted when it is first needed.
class TimedSeries {
public:
    /// One timing for each size and p, and at least one in all. `about` gives the names.
    explicit TimedSeries(std::vector<Timing> timings, Scalability::About about = {});
    /// A series' points on one device, or on none that is known. The snapshot must outlive this.
    TimedSeries(const Snapshot& snapshot, const Series& series, const DeviceSet& device);

    const std::vector<Timing>& timings() const { return model_->timings(); }
    const TimingModel& model() const { return *model_; }
    /// The smallest p, unless it ran fewer than half as many sizes as another did, as on a cluster, where large
    /// problems do not fit on few ranks. Then it is the smallest p that ran the most sizes.
    double usual_baseline() const;
    /// Whether a user's times do not fall with p at any size.
    bool never_speeds_up() const;
    /// Throws InputError for a baseline that was not timed.
    std::shared_ptr<const Scalability> scalability(const ScalingOptions& options = {}) const;

private:
    void choose_work(Scalability::About& about, const std::string& formula) const;

    std::shared_ptr<const TimingModel> model_;
    Scalability::About about_;
    /// The workload counts its own work, which `about_` then has.
    bool counts_work_ = false;
    /// The formula that a program's sweep was given.
    std::string work_;
    /// The time that each run was predicted to take before it was made, by p and then by size.
    Runs foretold_;
};

/// What `Prediction::model` calls the model of timings.
inline constexpr const char* timing_model_name = "timings";

/// "threads", "multiprocessors" or "ranks".
std::string counted_in(const DeviceName& device);

/// The devices of a series that ran alone with more than one count of those.
std::vector<DeviceSet> scalable_devices(const Series& series);

}  // namespace isoscope
