#pragma once

#include <string>

namespace isoscope {

std::string version();
std::string build_type();

}  // namespace isoscope
