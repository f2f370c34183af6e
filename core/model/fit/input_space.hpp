// How far apart points are. An input that is always positive is taken by its logarithm, and each is scaled by its
// range.
#pragma once

#include "core/model/fit/observations.hpp"

namespace isoscope {

class InputSpace {
public:
    struct Neighbour {
        double distance;
        std::size_t row;
    };

    explicit InputSpace(const Observations& points);
    /// With the ranges of all the points, and only those rows as neighbours, numbered anew.
    InputSpace(const Observations& points, const std::vector<std::size_t>& rows);

    /// The nearest `count` of the points, nearest first.
    std::vector<Neighbour> neighbours(std::span<const double> values, std::size_t count) const;
    /// How far beyond the points' ranges it lies; 0 within them.
    double excess(std::span<const double> values) const;
    /// Within the points' ranges, from 0 to 1.
    double position(std::size_t input, double value) const;

private:
    struct Scale {
        bool is_category;
        bool is_log;
        double low;
        double high;
    };

    std::vector<Scale> scales_;
    std::vector<double> positions_;
};

}  // namespace isoscope
