// One rank's part in a 3-D transform. It starts with a box of the input, which it keeps, and ends with a box of the
// spectrum, stored with the second side outermost.
#pragma once

#include "core/cluster/checked_run.hpp"

namespace isoscope {

class BoxTransform {
public:
    virtual ~BoxTransform() = default;
    virtual void run() = 0;

    Box input_box;
    Box output_box;
    std::byte* input = nullptr;
    std::byte* output = nullptr;
    /// The bytes from one line of the input to the next.
    std::int64_t input_pitch = 0;
    double plan_seconds = 0;
};

/// Slabs or pencils. It sends nothing while it plans.
std::unique_ptr<BoxTransform> make_grid_transform(const RankTask& task);
/// All ranks plan together. Only real ranks have it.
std::unique_ptr<BoxTransform> make_fftw_mpi_3d(const RankTask& task);

/// Fills in the input. The check needs no rank to hold more than its own boxes.
CheckedRun checked_boxes(const Problem& problem, const std::shared_ptr<BoxTransform>& transform);

}  // namespace isoscope
