// The latest gathers that were planned for a view, so that a redraw does not search again. Any thread may use it.
#pragma once

#include <memory>
#include <mutex>
#include <stop_token>

#include "core/figure/view_options.hpp"
#include "core/model/time_model.hpp"

namespace isoscope {

struct GatherPlan;

class GatherMemory {
public:
    /// Both throw InputError if the view has no network, or a faulty one.
    std::shared_ptr<const GatherPlan> plan(const View& view, const std::stop_token& stop);
    /// As `periods_by_doubling`.
    std::vector<Estimate> periods(const View& view, const std::stop_token& stop);

private:
    std::mutex mutex_;
    std::pair<std::string, std::shared_ptr<const GatherPlan>> plan_;
    std::pair<std::string, std::vector<Estimate>> periods_;
};

/// The flags of `isoscope-cli gather` for the view's options besides the network, each after a space.
std::string gather_arguments(const View& view);

}  // namespace isoscope
