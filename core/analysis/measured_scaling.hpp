// Classical scaling from times at several sizes and processor counts: a user's table, or a study's threads,
// multiprocessors or ranks. S = T(p₀)/T(p) and E = S·p₀/p, against a baseline p₀ at the same size. Nothing is clipped.
#pragma once

#include <map>

#include "core/analysis/family.hpp"
#include "core/analysis/scalability.hpp"

namespace isoscope {

struct Timing {
    double size = 0;
    double p = 1;
    Summary time;
    Origin origin = Origin::measured;
};

class MeasuredScaling : public Scalability {
public:
    /// One timing for each size and p, and at least one in all. A baseline of 0 means the smallest p. Throws InputError
    /// for a baseline that was not timed. `about` gives the names.
    MeasuredScaling(const std::vector<Timing>& timings, double baseline_p, About about);

    /// Between timed sizes it interpolates log time in log size; beyond them there is no value.
    Performance at(double size, std::size_t machine) const override;
    std::vector<Performance> observations(std::size_t machine) const override;
    std::vector<Estimate> required_sizes(std::span<const double> efficiencies, std::size_t machine) const override;

private:
    Estimate seconds(double size, std::size_t machine) const;

    std::vector<std::map<double, Timing>> by_machine_;
    std::size_t baseline_ = 0;
};

/// "threads", "multiprocessors" or "ranks".
std::string counted_in(const DeviceName& device);
/// The devices of a family that ran alone with more than one count of those.
std::vector<std::string> scalable_devices(const Family& family);
std::shared_ptr<const MeasuredScaling> device_scaling(const Family& family, const std::string& device,
                                                      double baseline_p);

}  // namespace isoscope
