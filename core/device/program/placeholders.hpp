// Fills in a point's values where a program's words have `{n}`, `{threads}`, `{ranks}`, `{p}`, the name of one of the
// user's parameters, or `{=FORMULA}` of those. Other braces, such as awk's, stay.
#pragma once

#include <set>

#include "core/space/task.hpp"

namespace isoscope {

/// The text for a value where it is not our own spelling: 1e-3 as it was typed, or the name of a size.
using Spellings = std::map<std::pair<std::string, Cell>, std::string>;

/// Throws Unrunnable if a formula of whole numbers gives a fraction, which most programs would cut off in silence.
/// Throws InputError for a formula that is wrong.
std::string filled(const std::string& text, const Task& task, const Spellings& spellings);

/// The names in a text's braces, whether or not they have values.
std::set<std::string> placeholders_in(const std::string& text);

}  // namespace isoscope
