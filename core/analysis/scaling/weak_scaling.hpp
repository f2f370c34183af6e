// Weak scaling from times alone: efficiency is the rate of work on each processor, over the baseline's.
#pragma once

#include <memory>

#include "core/base/table.hpp"
#include "core/model/timing/timing.hpp"

namespace isoscope {

struct Lattice;

inline constexpr const char* weak_baseline =
    "Baseline: the run on p₀ whose work for each processor is nearest; E = (W/(p·T))/(W₀/(p₀·T₀)).";

/// Work as the processors' time on the baseline, joined between its sizes and continued beyond them.
class BaselineWork {
public:
    /// The baseline is among the timings.
    BaselineWork(const std::vector<Timing>& timings, double baseline_p);

    double operator()(double size) const;
    /// Whether the baseline's times show the work of every size among the timings, to within a tenth.
    bool is_known() const;

private:
    std::vector<Timing> own_;
    std::shared_ptr<const Lattice> lattice_;
    double least_size_ = INFINITY;
    double most_size_ = 0;
};

/// A row for each timing, with its `work`. Throws InputError for work that is not above zero.
Table weak_table(const std::vector<Timing>& timings, const std::vector<double>& work, double baseline_p);

}  // namespace isoscope
