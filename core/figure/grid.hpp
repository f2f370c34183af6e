// Values at the nodes of a rectangular grid, and their contours. Places on it are in grid coordinates: node (i, j) is
// at (i, j), whatever the axes' scales.
#pragma once

#include "core/figure/axis.hpp"
#include "core/model/time_model.hpp"

namespace isoscope {

struct GridPlace {
    double i = 0;
    double j = 0;
};

struct Grid {
    /// Rising.
    std::vector<double> x, y;
    /// Row by row.
    std::vector<Estimate> cells;
    std::vector<std::string> row_labels;
    /// Nothing lies between its nodes, as between ranks, so each is drawn as a plain cell.
    bool is_discrete = false;

    const Estimate& at(std::size_t i, std::size_t j) const { return cells[j * x.size() + i]; }
    Span values() const;
};

/// From a value on an axis to its grid coordinate among rising `nodes`, and back. Both stop at the ends.
double grid_coordinate(const std::vector<double>& nodes, const Axis& axis, double value);
double axis_value(const std::vector<double>& nodes, const Axis& axis, double coordinate);

/// Interpolates `heights`, one for each node, bilinearly; in a cell with one corner missing, over the other three's
/// triangle. NaN where there is nothing to interpolate.
double sample(const Grid& grid, const std::vector<double>& heights, GridPlace place);
/// Each node's position along the z axis.
std::vector<double> heights(const Grid& grid, const Axis& z);

struct Contour {
    struct Segment {
        GridPlace from, to;
    };

    double level = 0;
    std::string label;
    /// It is the target that the user set.
    bool emphasised = false;
    std::vector<Segment> segments;
};

/// By marching squares, with crossings placed linearly in `heights`.
std::vector<Contour::Segment> trace_contour(const Grid& grid, const std::vector<double>& heights, double height);

}  // namespace isoscope
