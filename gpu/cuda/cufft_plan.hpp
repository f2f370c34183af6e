#pragma once

#include "core/workload/problem.hpp"
#include "gpu/cuda/handles.hpp"

namespace isoscope::cuda {

/// A problem's whole batch. Use it on one stream at a time: streams that shared a plan would race on its work area.
class CufftPlan {
public:
    explicit CufftPlan(const Problem& problem);

    void transform(std::byte* input, std::byte* output, const Stream& stream) const;

    double plan_seconds = 0;

private:
    Problem problem_;
    std::shared_ptr<int> plan_;
};

}  // namespace isoscope::cuda
