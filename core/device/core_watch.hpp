// Notices when other programs, or a virtual machine's host, take time from the cores that a timing runs on.
#pragma once

#include <map>
#include <set>
#include <string>
#include <vector>

#include "core/base/stopwatch.hpp"

namespace isoscope {

/// A visit in which other programs took more of the cores' time than this is taken again.
inline constexpr double usual_busy_limit = 0.15;

/// What the kernel's counters say of an interval. Times are summed over threads or cores.
struct CoreUsage {
    double wall_seconds = 0;
    /// Our threads on a core; ready to run but waiting for one; and the longest that one of them waited.
    double own_seconds = 0;
    double waited_seconds = 0;
    double longest_wait_seconds = 0;
    /// The cores not idle, and the part of that in which a virtual machine's host ran something else.
    double active_seconds = 0;
    double stolen_seconds = 0;
    /// How often our threads went to sleep of their own accord, as FFTW's do after every transform.
    double sleeps = 0;

    /// The share of the time that our threads wanted which others took. Waiting counts only as far as other programs
    /// really ran, because our threads may also wait for each other.
    double busy_share() const;
};

class CoreWatch {
public:
    /// The kernel counts a core's idle time in hundredths of a second, so a shorter watch proves nothing.
    static constexpr double least_seconds = 0.25;

    /// Watches these cores from now on; none means all that the process may use.
    explicit CoreWatch(const std::vector<int>& cores = {}, const char* counters_file = "/proc/stat");

    CoreUsage usage() const;

private:
    struct Counters {
        double own_seconds = 0;
        double idle_seconds = 0;
        double stolen_seconds = 0;
        double sleeps = 0;
        /// A sandbox may hide the cores, or show only zeros for them.
        int counted_cores = 0;
        /// By thread.
        std::map<std::string, double> waited_seconds;
    };

    Counters read() const;

    const char* counters_file_;
    std::set<std::string> names_;
    Counters start_;
    Stopwatch watch_;
};

/// Throws MachineBusy if the share is above the limit.
void check_busy_share(double share, double limit);

}  // namespace isoscope
