// The sizes that a user's program takes.
#pragma once

#include <functional>
#include <string>
#include <vector>

#include "core/study/program.hpp"

namespace isoscope {

class AllowedSizes {
public:
    /// Those that have names, or else those of its formula in k = 0, 1, 2 and so on, or else all whole numbers. Throws
    /// InputError for a formula that does not rise.
    explicit AllowedSizes(const Program& program = {});

    /// The allowed sizes that are nearest in ratio, the nearest first.
    std::vector<double> near(double size, std::size_t count) const;
    double nearest(double size) const { return near(size, 1).front(); }

private:
    std::function<double(double k)> size_at_;
    double last_k_ = 0x1p52;
};

}  // namespace isoscope
