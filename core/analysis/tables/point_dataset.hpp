// Points as typed columns, and which of those columns tell the points apart.
#pragma once

#include "core/space/dataset.hpp"
#include "core/study/point_table.hpp"

namespace isoscope {

/// With the columns that `show` prints, or only the settings among them.
Dataset dataset_of(std::span<const Point* const> points, const std::string& source, bool only_settings = false);
/// Of the points that ran and are not set aside, with their devices' peaks where the study has profiles.
Dataset dataset_of(const Snapshot& snapshot, const std::string& source);

/// The settings that vary in a dataset of points, besides the columns in `used` and copies of them.
struct Variation {
    /// Declared parameters, and a user's columns of words.
    Names settings;
    /// Other columns of numbers, without which two rows would look alike.
    Names separating;
    /// The remaining columns of numbers, which follow from the rest.
    Names following;
};
Variation variation_of(const Dataset& data, const Names& used);

/// The sizes and counts of processors that vary, under the file's own names, and the columns that separate what is
/// left.
Names usual_inputs(const Dataset& data);
/// `seconds`, or `value` where the points hold no times.
std::string usual_target(const Dataset& data);

}  // namespace isoscope
