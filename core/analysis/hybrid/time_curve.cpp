#include "core/analysis/hybrid/time_curve.hpp"

#include <algorithm>
#include <cmath>

namespace isoscope {

TimeCurve::TimeCurve(std::vector<Node> nodes) : nodes_(std::move(nodes)) {
    double highest = 0;
    for (Node& node : nodes_) node.seconds = highest = std::max(highest, node.seconds);
}

double TimeCurve::seconds(double work) const {
    if (work <= 0) return 0;
    const auto after = std::ranges::upper_bound(nodes_, work, {}, &Node::work);
    const Node& before = *(after - 1);
    if (after == nodes_.end()) return before.seconds * work / before.work;
    return std::lerp(before.seconds, after->seconds, (work - before.work) / (after->work - before.work));
}

double TimeCurve::capacity(double seconds) const {
    const auto after = std::ranges::upper_bound(nodes_, seconds, {}, &Node::seconds);
    if (after == nodes_.begin()) return 0;
    const Node& before = *(after - 1);
    if (after == nodes_.end()) return before.work * seconds / before.seconds;
    return std::lerp(before.work, after->work, (seconds - before.seconds) / (after->seconds - before.seconds));
}

}  // namespace isoscope
