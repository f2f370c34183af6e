// The causes of a run's elapsed time, which add up to it.
#pragma once

#include <array>
#include <string>

#include "core/study/explanation.hpp"

namespace isoscope {

/// The four losses that the probe sees stand where `records::Use` has them.
namespace cause {
enum Cause : std::size_t { work, serial, imbalance, synchronisation, communication, unseen, slowdown, count };
}  // namespace cause

using ByCause = std::array<double, cause::count>;

inline constexpr std::array cause_names{"work",          "serial", "imbalance", "synchronisation",
                                        "communication", "unseen", "slowdown"};
/// Each completes "… of the time is lost to".
inline constexpr std::array cause_meanings{"useful work",
                                           "serial code",
                                           "imbalance",
                                           "synchronisation",
                                           "communication",
                                           "what the probe cannot see",
                                           "the same work taking longer"};

/// As shares of a run's time, from the uses of its cores, those of the baseline's, and its efficiency. The work is the
/// baseline's whole time, so each loss counts only beyond the baseline's own.
ByCause causes_of(const Uses& uses, const Uses& of_baseline, double efficiency);

}  // namespace isoscope
