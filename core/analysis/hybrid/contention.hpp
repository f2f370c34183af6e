// What running together costs, beyond what the devices' times alone add up to. With shares f_i of the work W,
//
//     T = T_ideal + δ + κ(W)·T_best·(1 − Σ f_i²)
//
// T_best is T_ideal at the best split, and δ the cost of starting and joining several devices. The last term is what
// follows if each device slows down in proportion to the others' rates, as it does when they stream through the same
// host memory. κ depends on the work, because a problem that stays in the caches hardly contends at all.
#pragma once

#include <span>

#include "core/study/point.hpp"

namespace isoscope {

struct CalibrationRun {
    const Point* point = nullptr;
    double work = 0;
    /// At the best split, with no contention.
    double ideal_seconds = 0;
    std::vector<double> shares;
    /// Where one transform was shared, the κ of exchange_cost.hpp, by device.
    std::map<std::string, double> kappas = {};
};

/// A value that is linear in log W between the works at which it is known, level beyond them, and 0 if there are none.
double between_works(const std::map<double, double>& known, double work);

class Contention {
public:
    /// The runs are by rising work. δ is the least excess among the shortest. If the workload `streams` through memory,
    /// κ at a run's work is the least that it or any larger run shows; between runs κ is linear in log W, and beyond
    /// them it is level.
    Contention(std::span<const CalibrationRun> runs, bool streams);

    double seconds(double work, double best_seconds, std::span<const double> shares) const;
    double join_seconds() const { return join_seconds_; }
    /// κ
    double slowdown(double work) const { return between_works(slowdowns_, work); }
    std::size_t runs() const { return runs_; }

private:
    std::size_t runs_;
    double join_seconds_ = 0;
    std::map<double, double> slowdowns_;
};

}  // namespace isoscope
