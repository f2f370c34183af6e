#include "core/study/point.hpp"

#include <algorithm>
#include <array>

namespace isoscope {

std::string to_string(Status status) {
    return std::array{"ok", "skipped", "failed"}.at(static_cast<std::size_t>(status));
}

Summary summarise(const std::vector<Sample>& samples) {
    std::vector<double> seconds(samples.size());
    std::ranges::transform(samples, seconds.begin(), &Sample::seconds);
    return summarise(std::move(seconds));
}

}  // namespace isoscope
