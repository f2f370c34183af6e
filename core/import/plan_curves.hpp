// The curves of time over p that an import plan would give, which its tests and the window's preview look at.
#pragma once

#include "core/import/import_plan.hpp"

namespace isoscope {

struct PlanCurves {
    /// Of a long table, only some whole curves are kept. With `is_weak`, a curve runs across the sizes.
    PlanCurves(const ImportPlan& plan, bool is_weak);

    struct Run {
        double p;
        /// The median of its rows' times.
        double time;
        std::vector<std::size_t> rows;
    };
    struct Curve {
        std::string name;
        /// By rising p.
        std::vector<Run> runs;
    };

    /// The median over the curves of the power of p by which the speedup rises; NaN if none has two counts.
    double slope() const;
    /// A column's numbers in the kept rows; none if it holds text, or numbers that can be read in two ways.
    std::vector<double> numbers(std::size_t column) const;

    /// The kept rows, which `Run::rows` index, and their times.
    DataTable table;
    std::vector<double> times;
    std::vector<Curve> curves;
};

}  // namespace isoscope
