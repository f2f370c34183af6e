// Classical scaling from times at several sizes and processor counts: a user's table, or a study's threads,
// multiprocessors or ranks. S = T(p₀)/T(p) and E = S·p₀/p, against a baseline p₀ at the same size. Nothing is clipped.
#pragma once

#include <map>
#include <mutex>

#include "core/analysis/scaling/scalability.hpp"
#include "core/analysis/scaling/series.hpp"
#include "core/model/fit/overhead_model.hpp"

namespace isoscope {

struct Timing {
    double size = 0;
    double p = 1;
    Summary time;
    Origin origin = Origin::measured;
};

/// The smallest p, unless it ran fewer than half as many sizes as another did, as on a cluster, where large problems do
/// not fit on few ranks. Then it is the smallest p that ran the most sizes.
double usual_baseline(const std::vector<Timing>& timings);

class MeasuredScaling : public Scalability {
public:
    /// One timing for each size and p, and at least one in all. A baseline of 0 means the usual one. Throws InputError
    /// for a baseline that was not timed. `about` gives the names.
    MeasuredScaling(const std::vector<Timing>& timings, double baseline_p, About about);

    /// Between timed sizes it interpolates log time in log size; beyond them there is no value.
    Performance at(double size, std::size_t machine) const override;
    std::vector<Performance> observations(std::size_t machine) const override;
    std::vector<Estimate> required_sizes(std::span<const double> efficiencies, std::size_t machine) const override;
    Estimate required_size_on(double efficiency, std::size_t machine) const override {
        return required_size(efficiency, about_.machines[machine].p);
    }
    std::vector<TimePart> overhead_terms(double size, std::size_t machine) const override;
    std::string growth_sentence(double efficiency, std::size_t machine) const override;

    /// The same at any p.
    std::vector<Estimate> required_sizes_at(std::span<const double> efficiencies, double p) const;
    /// At any p, on the fitted model. Where that does not fit, it lies between the measurements, so p must be timed.
    Estimate required_size(double efficiency, double p) const;
    /// The model of work and overhead, which is fitted at the first call because a speedup does not need it.
    const OverheadModel& model() const;

private:
    Estimate seconds(double size, std::size_t machine) const;

    std::vector<std::map<double, Timing>> by_machine_;
    std::size_t baseline_ = 0;
    mutable std::once_flag is_fitted_;
    mutable std::unique_ptr<const OverheadModel> model_;
};

/// "threads", "multiprocessors" or "ranks".
std::string counted_in(const DeviceName& device);
/// The devices of a series that ran alone with more than one count of those.
std::vector<DeviceSet> scalable_devices(const Series& series);
/// `work` is a formula of n, for times whose workload is not ours; empty means the fitted growth of the times.
std::shared_ptr<const MeasuredScaling> device_scaling(const Series& series, const DeviceSet& device, double baseline_p,
                                                      const std::string& work = {});

}  // namespace isoscope
