// A saved view that goes into another study, where its systems may have other names.
#pragma once

#include "core/space/parameter.hpp"

namespace isoscope {

/// `names` has each system's new name by its old one.
Facts with_systems_renamed(Facts options, const std::map<std::string, std::string>& names);

}  // namespace isoscope
