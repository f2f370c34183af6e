// A machine that exists only in SimGrid. A study keeps it as a system of its own, so its points never mix with real
// ones.
#pragma once

#include "core/study/point.hpp"
#include "core/workload/grid_plan.hpp"

namespace isoscope {

struct SimulatedNetwork {
    /// `hypercube` or `mesh`.
    std::string topology;
    /// Of each link, in each direction.
    double latency_seconds = 0;
    double bytes_a_second = 0;
    /// Each node's.
    double operations_a_second = 0;

    MessageCosts costs(Precision precision) const {
        return {latency_seconds, static_cast<double>(Problem{.precision = precision}.complex_bytes()) / bytes_a_second};
    }
    System system() const;
    /// Empty for a real machine.
    static std::optional<SimulatedNetwork> of(const System& system);
};

}  // namespace isoscope
