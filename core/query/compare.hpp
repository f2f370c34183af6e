// Whether a change helped: the ratio of the times at each point that two sets of runs have in common.
#pragma once

#include "core/query/input_file.hpp"
#include "core/query/query.hpp"

namespace isoscope {

struct CompareQuery {
    /// Two files, or two systems of `file`. Its options apply to both.
    std::string before;
    std::string after;
    InputFile file = {};
    /// The answer fails if a point is surely slower by more than this fraction.
    std::optional<double> fail_if_slower = {};
    /// The one system of each file that counts; empty for all.
    std::string before_system = {};
    std::string after_system = {};
    /// NAME=A,B: the sides are the points of `before` with those two values of a parameter, or of the workload.
    std::string vary = {};
};

Answer answer(const CompareQuery& query, const Asker& asker = {});

}  // namespace isoscope
