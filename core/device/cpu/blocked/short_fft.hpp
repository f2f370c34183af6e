// A complex transform of one line that fits in a core's cache. It passes through its points fewer times than rows and
// columns would, but it cannot stream its results.
#pragma once

#include <optional>

#include "core/device/cpu/blocked/column_fft.hpp"
#include "core/device/cpu/blocked/short_kernel.hpp"

namespace isoscope {

class ShortFft {
public:
    /// Empty unless n is a multiple of 8 with no prime above 7, and neither too short for the vectors nor too long.
    static std::optional<ShortFft> of(std::int64_t n, Precision precision, Instructions instructions);

    /// Between arrays of any alignment, which may be the same. It needs as much scratch memory as the line has.
    void run(const std::byte* from, std::byte* to, Workspace space) const;
    std::int64_t stage_count() const { return std::ssize(stages_); }

private:
    ShortFft(const Sides& radices, Precision precision, ShortKernel kernel);

    std::int64_t bytes_;
    std::vector<ShortStage> stages_;
    /// What the stages point to.
    std::shared_ptr<std::vector<std::int32_t>> places_ = std::make_shared<std::vector<std::int32_t>>();
    std::shared_ptr<HostBuffer> twiddles_;
};

}  // namespace isoscope
