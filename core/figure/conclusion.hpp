// What a reader should see first: how a program scales, or which of two machines needs the smaller problem.
#pragma once

#include "core/figure/scene.hpp"

namespace isoscope {

struct Statement {
    /// Such as "Speedup"; empty for a finding that stands alone.
    std::string topic;
    std::string words;
};

/// For timings and cost formulas: the speedup reached, the main losses, the required size and the processors to ask
/// for. For any other subject, its finding.
std::vector<Statement> summary_of(const Scene& scene);
/// Which of two scenes' subjects needs the smaller problem at their p, by how much, and why.
std::vector<Statement> comparison_of(const Scene& first, const Scene& second);

}  // namespace isoscope
