// A subject's conclusion, as data: what its model supports about the size that holds an efficiency on one machine.
#pragma once

#include "core/analysis/causes/causes_text.hpp"
#include "core/analysis/scaling/scalability.hpp"
#include "core/model/timing/timing.hpp"

namespace isoscope {

/// How work must grow with p to hold an efficiency. Each part is there only if the draws agree on it.
struct Growth {
    /// In the limit, such as "p log p".
    std::string order;
    /// The power of p, between two counts.
    Estimate exponent = {};
    double from_p = NAN;
    double to_p = NAN;
    /// The order is only a lower bound.
    bool is_least = false;

    /// "p^1.5 from p = 32 to 64"; empty if there is no exponent.
    std::string exponent_text() const;
};

Growth growth_between(const Scalability& subject, double efficiency, std::size_t from, std::size_t to);

/// A size to time, on a machine and on the baseline.
struct NextRun {
    double size = 0;
    double p = 0;
    /// Of both runs; NaN if there is no prediction.
    double seconds = NAN;
};

/// The share of the variance of a required size's logarithm that timing something would remove.
double information(const RequiredSize& required, const Estimate& timed);

struct Finding {
    enum class Verdict { size, no_size, cannot_tell_yet };

    double target = 0;
    Machine machine;
    Verdict verdict = Verdict::cannot_tell_yet;
    RequiredSize required = {};
    /// For `no_size`: efficiency has stopped changing by the largest size that was judged.
    bool levels_off = false;

    /// The required size over the largest that was timed, and p over the most that were; NaN with no timings.
    double beyond_sizes = NAN;
    double beyond_counts = NAN;
    /// What a run of the required size would take.
    Estimate seconds = {};
    double bytes = NAN;

    /// The largest overhead at the size in question.
    std::optional<TimePart> cause = {};
    double cause_size = NAN;
    /// In place of the largest overhead, where runs were explained.
    std::optional<CauseFinding> causes = {};
    Growth growth = {};

    /// The runs with an efficiency on this machine or, if it has none, on the nearest that has; and that machine.
    std::vector<Performance> runs = {};
    Machine runs_machine = {};
    /// For `cannot_tell_yet`, the cheapest run that would settle much of the doubt.
    std::optional<NextRun> next_run = {};
    /// Of the runs on this machine that were predicted first, the nearest to the target, and what was predicted.
    std::optional<std::pair<Performance, double>> verified = {};
    std::vector<Timing> wild = {};
};

/// "size", "no size" or "cannot tell yet".
std::string to_string(Finding::Verdict verdict);

/// The verdict and the numbers of a table's row.
Finding judge(const Scalability& subject, double efficiency, std::size_t machine);

/// The same, with the cause, the growth and all else that its sentences need.
Finding find(const Scalability& subject, double efficiency, std::size_t machine);

}  // namespace isoscope
