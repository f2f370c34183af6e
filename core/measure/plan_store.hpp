// Keeps the CPU's plans in the study. FFTW's planner chooses differently every time, which would pass for an effect of
// whatever else changed, so all points share their plans. An independent study has other plans, though, and a point's
// interval should show that. So each visit has plans of its own, wherever a search is quick.
#pragma once

#include "core/device/device.hpp"
#include "core/study/study.hpp"

namespace isoscope {

/// A search is repeated if it takes less than this part of a point's budget, so that the repeats fit in the budget.
inline constexpr double quick_search_part = 0.25;

class PlanStore {
public:
    /// A plan that took longer than `quick_seconds` to find serves every visit.
    PlanStore(Study& study, std::string system, Device& cpu, double quick_seconds);

    /// Gives the CPU the plans for every point's visit of that number.
    void begin_visit(int visit);
    /// Stores the plans that the CPU has made since.
    void end_visit();

private:
    Study& study_;
    std::string system_;
    Device& cpu_;
    double quick_seconds_;
    /// What ends the stored name of a plan for this visit alone.
    std::string suffix_;
    /// By the names that the CPU knows them under.
    Facts given_;
};

}  // namespace isoscope
