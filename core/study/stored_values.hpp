// Settings and readings as a study stores them: one JSON object each, or empty text for none. Equal settings give equal
// text, so SQLite can find a point by it.
#pragma once

#include "core/space/reading.hpp"
#include "core/space/task.hpp"

namespace isoscope {

std::string to_stored(const Settings& settings);
std::string to_stored(const Readings& readings);
Settings stored_settings(const std::string& text);
Readings stored_readings(const std::string& text);

}  // namespace isoscope
