// One device's time for a share of work: piecewise linear and never falling, so that it can be inverted.
#pragma once

#include <vector>

namespace isoscope {

class TimeCurve {
public:
    struct Node {
        double work;
        double seconds;
    };

    /// By rising work. The first node has no work, and its time is the start-up cost. Each time is raised to the
    /// greatest before it. Past the last node the rate stays what it was there.
    explicit TimeCurve(std::vector<Node> nodes);

    /// No work takes no time.
    double seconds(double work) const;
    /// The most work that fits in the time.
    double capacity(double seconds) const;

private:
    std::vector<Node> nodes_;
};

}  // namespace isoscope
