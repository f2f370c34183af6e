// A finding in plain sentences.
#pragma once

#include "core/analysis/scaling/finding.hpp"

namespace isoscope {

struct FindingWords {
    std::string size;
    std::string losses = {};
    /// On the growth of the work, the network and wild timings.
    std::string remarks = {};
};

FindingWords words_of(const Finding& found, const Scalability::About& about);
/// All of those: "To hold 80% efficiency on 64 threads, n must be about 38,000 (31,000 to 47,000), …"
std::string to_text(const Finding& found, const Scalability::About& about);

inline constexpr const char* size_of_each_rank =
    "The times do not fall with p at any size, so the size may be that of each rank or thread. If so, make n the whole "
    "problem and pass a share, such as {=n/p}, or ask for weak scaling. Otherwise, time larger sizes";

/// What a reader must know first: that there are few timings, or that points failed. Each sentence ends in a space.
std::string cautions(const Scalability::About& about);

/// "n = 512 on 4 threads lies far from the other timings, and counts less." Empty if no timing is wild.
std::string wild_sentence(const std::vector<Timing>& wild, const Scalability::About& about);

/// "64 threads"
std::string machine_words(const Scalability::About& about, const Machine& machine);

/// "80%", or "80% (78% to 83%)".
std::string percent_words(const Estimate& efficiency);

}  // namespace isoscope
