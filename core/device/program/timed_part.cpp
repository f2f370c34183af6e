#include "core/device/program/timed_part.hpp"

#include <algorithm>

namespace isoscope {
namespace {

/// A printed time may be the mean or the most of several ranks', so two readings need only come this near to it.
constexpr double clock_tolerance = 0.02;
/// Another rank's reading with the same ordinal is taken for the same line of code if it is within this share of the
/// time.
constexpr double most_skew = 0.1;

/// From the first parallel code to the last, without MPI's own start and end.
TimeWindow parallel_span(const ProcessAccounts& process) {
    TimeWindow span{INFINITY, -INFINITY};
    for (const auto& [number, place] : process.places) {
        if (place.relation != records::Relation::at || place.first < process.mpi_start ||
            (process.mpi_start > 0 && place.count == 0))
            continue;
        span = {std::min(span.start, place.first), std::max(span.end, place.last)};
    }
    return span.start < span.end ? span : TimeWindow{std::max(process.start, process.mpi_start), process.end};
}

TimeWindow around_parallel_code(const ProcessAccounts& process, double seconds) {
    const auto [start, end] = parallel_span(process);
    if (seconds <= end - start) return {end - seconds, end};
    const double head = start - std::max(process.start, process.mpi_start);
    const double tail = process.mpi_start > 0 ? 0 : process.end - end;
    const double before = std::min((seconds - (end - start)) * head / std::max(head + tail, 1e-9), head);
    return {start - before, start - before + seconds};
}

struct ClockPair {
    const ProcessAccounts* process = nullptr;
    std::array<int, 2> ordinals{};
};

/// Of the pairs that the printed digits cannot tell apart, the one that holds the most parallel code.
ClockPair nearest_pair(const std::vector<ProcessAccounts>& processes, double seconds, double rounding_seconds) {
    ClockPair found;
    std::pair best{clock_tolerance * seconds, 0.0};
    for (const ProcessAccounts& process : processes) {
        const TimeWindow span = parallel_span(process);
        for (const auto& [first, start] : process.clock_calls) {
            for (const auto& [second, end] : process.clock_calls) {
                const std::pair miss{std::max(std::abs(end - start - seconds) - rounding_seconds, 0.0),
                                     -TimeWindow{start, end}.share_of(span.start, span.end)};
                if (end > start && miss < best)
                    std::tie(best, found) = std::pair(miss, ClockPair{&process, {first, second}});
            }
        }
    }
    return found;
}

}  // namespace

double TimeWindow::share_of(double first, double last) const {
    if (last <= first) return start <= first && first <= end ? 1 : 0;
    return std::max(std::min(end, last) - std::max(start, first), 0.0) / (last - first);
}

TimedPart find_timed_part(const std::vector<ProcessAccounts>& processes, const std::map<int, std::string>& hosts,
                          double seconds, double rounding_seconds, bool is_folded) {
    if (processes.empty()) return {};
    const ClockPair pair = nearest_pair(processes, seconds, rounding_seconds);
    TimedPart part{.is_bounded_by_clock = pair.process != nullptr};
    const ProcessAccounts& lead =
        part.is_bounded_by_clock
            ? *pair.process
            : *std::ranges::max_element(processes, {}, [](const ProcessAccounts& one) { return one.end - one.start; });
    const TimeWindow of_lead = part.is_bounded_by_clock ? TimeWindow{lead.clock_calls.at(pair.ordinals[0]),
                                                                     lead.clock_calls.at(pair.ordinals[1])}
                                                        : around_parallel_code(lead, seconds);
    for (const ProcessAccounts& process : processes) {
        // Hosts have clocks of their own, but all leave MPI's start at about the same moment.
        const double offset = hosts.at(process.rank) == hosts.at(lead.rank) ? 0 : process.mpi_start - lead.mpi_start;
        const auto own = [&](int ordinal, double otherwise) {
            const auto call = process.clock_calls.find(ordinal);
            const bool is_same = call != process.clock_calls.end() && process.rank != lead.rank &&
                                 (is_folded || std::abs(call->second - otherwise) < most_skew * seconds);
            return is_same ? call->second : otherwise;
        };
        part.windows.push_back(
            {own(pair.ordinals[0], of_lead.start + offset), own(pair.ordinals[1], of_lead.end + offset)});
    }
    return part;
}

}  // namespace isoscope
