#include "core/figure/gather/gather_memory.hpp"

#include <fmt/format.h>

#include "core/analysis/gather/gather_cost.hpp"
#include "core/analysis/gather/shapes.hpp"
#include "core/base/text.hpp"

namespace isoscope {
namespace {

/// Keeps `entry` the answer for the view's network, whose file may have changed.
template <class Entry, class Solve>
auto remembered(Entry& entry, const View& view, Solve solve) {
    Network network = open_network(view[option::network]);
    const GatherRequest request{view[option::ports], view[option::gather_method] == "exact", view[option::epsilon],
                                view.has(option::pieces) ? static_cast<std::size_t>(view[option::pieces]) : 0,
                                view[option::time_limit]};
    if (std::string key = to_json(network, false) + gather_arguments(view); key != entry.first)
        entry = {std::move(key), solve(std::move(network), request)};
    return entry.second;
}

}  // namespace

std::shared_ptr<const GatherPlan> GatherMemory::plan(const View& view, const std::stop_token& stop) {
    const std::scoped_lock lock(mutex_);
    return remembered(plan_, view, [&](Network network, const GatherRequest& request) {
        return std::make_shared<const GatherPlan>(plan_gather(std::move(network), request, stop));
    });
}

std::vector<Estimate> GatherMemory::periods(const View& view, const std::stop_token& stop) {
    const std::scoped_lock lock(mutex_);
    return remembered(periods_, view, [&](const Network& network, const GatherRequest& request) {
        return periods_by_doubling(network, request, stop);
    });
}

std::string gather_arguments(const View& view) {
    const bool has_pieces = view.has(option::pieces);
    return fmt::format(" --ports {} --method {} --time-limit {} --{} {}", shell_quote(view.text(option::ports)),
                       shell_quote(view[option::gather_method]), view[option::time_limit],
                       has_pieces ? "pieces" : "epsilon",
                       has_pieces ? std::floor(view[option::pieces]) : view[option::epsilon]);
}

}  // namespace isoscope
