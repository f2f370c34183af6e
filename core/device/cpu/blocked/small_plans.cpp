#include "core/device/cpu/blocked/small_plans.hpp"

#include "core/device/host_memory.hpp"

namespace isoscope {

std::shared_ptr<const FftwPlan> SmallPlans::get(const Problem& problem, bool in_columns) {
    const HostBuffer input(problem.input_bytes() * problem.batch, false);
    const HostBuffer output(problem.output_bytes() * problem.batch, false);
    auto plan = FftwPlan::get({problem, 1, rigour, in_columns}, input.bytes().data(), output.bytes().data(), limits);
    seconds += plan->plan_seconds();
    if (plan->stored().rigour != rigour) lesser_rigour = plan->stored().rigour;
    return plan;
}

}  // namespace isoscope
