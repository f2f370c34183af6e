// What isoscope-mpi writes: one line of JSON for each visit to a point. Other lines are passed over, so a job's log can
// be read as it is.
#pragma once

#include <istream>

#include "core/study/point.hpp"

namespace isoscope {

std::string to_result_line(const Recording& recording);
bool has_result_lines(std::string_view text);
/// The visits to one point become one recording. Throws InputError, naming the line, for one of ours that is damaged.
std::vector<Recording> read_result_lines(std::istream& text, const std::string& source);

/// A line with no point, which describes the machine or hands over plans.
std::string to_preamble_line(const System& system, const Facts& plans);
/// The first such line; its point is empty.
std::optional<Recording> read_preamble_line(std::istream& text);

}  // namespace isoscope
