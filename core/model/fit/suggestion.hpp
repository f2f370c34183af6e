// Where to measure next: where the model's interval is widest and the nearest point is furthest.
#pragma once

#include "core/model/fit/observations.hpp"

namespace isoscope {

using Candidates = std::vector<std::vector<double>>;

struct Suggestion {
    std::size_t candidate = 0;
    /// Its interval's logarithmic width, times its distance from what is measured or suggested before it.
    double worth = 0;
};

/// Up to `count`, best first. `measured` is of distinct points. With no model, distance alone decides.
std::vector<Suggestion> suggest(const TimeModel* model, const Observations& measured, const Candidates& candidates,
                                std::size_t count);

/// Combinations of each input's values, the values between them, and one step beyond the largest. Whole numbers stay
/// whole, and powers of two stay so.
Candidates candidates_near(const Observations& measured);

/// That many of the candidates, spread evenly but on no grid: each is the furthest of a few that are drawn at random.
std::vector<std::size_t> fill_space(const Candidates& candidates, std::size_t count);

}  // namespace isoscope
