#include "core/device/core_watch.hpp"

#include <algorithm>
#include <array>
#include <ctime>
#include <filesystem>
#include <fstream>
#include <sstream>

#include <fmt/format.h>
#include <sys/resource.h>
#include <unistd.h>

#include "core/base/error.hpp"
#include "core/device/topology.hpp"

namespace isoscope {
namespace {

/// A virtual machine counts the waking of an idle core as stolen time, even on an idle host. Up to this much for each
/// sleep is our own code's cost. A crowded host takes milliseconds.
constexpr double waking_seconds = 1e-4;

/// As /proc/stat names them.
std::set<std::string> core_names(const std::vector<int>& cores) {
    std::set<std::string> names;
    for (int number = 0; const auto& unit : cpu_layout().hardware_threads) {
        if (cores.empty() || std::ranges::count(cores, number) > 0) names.insert(fmt::format("cpu{}", unit.os_index));
        ++number;
    }
    return names;
}

}  // namespace

double CoreUsage::busy_share() const {
    const double others_seconds = std::max(0.0, active_seconds - stolen_seconds - own_seconds);
    const double lost_seconds = std::min(waited_seconds, others_seconds);
    double share = lost_seconds / std::max(wall_seconds, own_seconds + lost_seconds);
    // One core of many that is shared throughout holds up any run that divides its work evenly.
    if (const double worst = std::min(longest_wait_seconds, others_seconds) / wall_seconds; worst > 0.4)
        share = std::max(share, worst);
    const double taken_seconds = std::max(0.0, stolen_seconds - sleeps * waking_seconds);
    return std::min(1.0, share + taken_seconds / std::max(wall_seconds, active_seconds));
}

CoreWatch::CoreWatch(const std::vector<int>& cores, const char* counters_file)
    : counters_file_(counters_file), names_(core_names(cores)), start_(read()) {}

CoreWatch::Counters CoreWatch::read() const {
    Counters now{.own_seconds = static_cast<double>(std::clock()) / CLOCKS_PER_SEC};
    rusage process{};
    getrusage(RUSAGE_SELF, &process);
    now.sleeps = static_cast<double>(process.ru_nvcsw);
    const auto ticks_a_second = static_cast<double>(sysconf(_SC_CLK_TCK));
    std::ifstream cores(counters_file_);
    for (std::string line; std::getline(cores, line) && line.starts_with("cpu");) {
        std::istringstream words(line);
        std::string name;
        // User, nice, system, idle, waiting for a disk, two kinds of interrupt, and stolen.
        std::array<double, 8> ticks{};
        if (words >> name; !names_.contains(name)) continue;
        for (double& count : ticks) words >> count;
        now.counted_cores += std::ranges::max(ticks) > 0 ? 1 : 0;
        now.idle_seconds += (ticks[3] + ticks[4]) / ticks_a_second;
        now.stolen_seconds += ticks[7] / ticks_a_second;
    }
    for (const auto& thread : std::filesystem::directory_iterator("/proc/self/task")) {
        double running_nanoseconds = 0;
        double waiting_nanoseconds = 0;
        if (std::ifstream(thread.path() / "schedstat") >> running_nanoseconds >> waiting_nanoseconds)
            now.waited_seconds[thread.path().filename()] = 1e-9 * waiting_nanoseconds;
    }
    return now;
}

CoreUsage CoreWatch::usage() const {
    CoreUsage usage{.wall_seconds = watch_.seconds()};
    const Counters now = read();
    usage.own_seconds = now.own_seconds - start_.own_seconds;
    usage.active_seconds = usage.wall_seconds * now.counted_cores - (now.idle_seconds - start_.idle_seconds);
    usage.stolen_seconds = now.stolen_seconds - start_.stolen_seconds;
    usage.sleeps = now.sleeps - start_.sleeps;
    for (const auto& [thread, seconds] : now.waited_seconds) {
        const auto before = start_.waited_seconds.find(thread);
        const double waited = seconds - (before == start_.waited_seconds.end() ? 0 : before->second);
        usage.waited_seconds += waited;
        usage.longest_wait_seconds = std::max(usage.longest_wait_seconds, waited);
    }
    return usage;
}

void check_busy_share(double share, double limit) {
    if (share > limit) {
        throw MachineBusy(
            fmt::format("the machine was busy: other programs took {:.0f}% of the cores' time. Run the same sweep "
                        "again when it is idle",
                        100 * share));
    }
}

}  // namespace isoscope
