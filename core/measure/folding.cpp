#include "core/measure/folding.hpp"

#include <algorithm>

#include <fmt/format.h>

#include "core/base/error.hpp"
#include "core/device/host_memory.hpp"

namespace isoscope {
namespace {

constexpr int most_ranks_a_core = 128;
/// What MPI itself takes in each rank.
constexpr double least_rank_bytes = 16e6;

}  // namespace

void check_folding(std::span<const Task> tasks, const Launch& launch, int cores) {
    if (!launch.is_local()) throw InputError("--fold runs on this machine alone: give --launcher local");
    for (const Task& task : tasks) {
        if (task.setup.number(setting::ranks) != task.setup.count())
            throw InputError("--fold needs --ranks, with one thread each");
        if (task.setup.count() > most_ranks_a_core * cores)
            throw InputError(fmt::format("--fold takes at most {} ranks here", most_ranks_a_core * cores));
    }
    if (std::ranges::none_of(tasks, [&](const Task& task) { return task.setup.count() <= cores; }))
        throw InputError(
            fmt::format("--fold needs a real run too, for the baseline and the memory: add 1 to {} to --ranks", cores));
}

std::string too_large_to_fold(const Task& task, std::span<const Point> known) {
    const auto variant = [](const Setup& setup) { return setup.with(setting::p, {}).with(setting::ranks, {}); };
    std::map<double, double> peaks;
    for (const Point& point : known) {
        const auto bytes = point.readings[reading::peak_bytes];
        if (bytes && point.problem == task.problem && variant(point.setup) == variant(task.setup))
            peaks[point.setup.count()] = *bytes;
    }
    if (peaks.empty()) return "no run of this size on fewer ranks shows the memory that it needs";
    // A rank holds a part that all have, and a share of the problem. The last two counts tell those apart.
    const auto [p, bytes] = *peaks.rbegin();
    const auto [fewer, more_bytes] =
        peaks.size() > 1 ? *std::next(peaks.rbegin()) : std::pair<const double, double>(p / 2, bytes);
    const double shared_out = std::clamp((more_bytes - bytes) / (1 / fewer - 1 / p), 0.0, p * bytes);
    try {
        check_memory(shared_out + task.setup.count() * std::max(bytes - shared_out / p, least_rank_bytes));
        return {};
    } catch (const Unrunnable& reason) {
        return reason.what();
    }
}

}  // namespace isoscope
