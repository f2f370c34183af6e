#include "core/base/version.hpp"

namespace isoscope {

std::string version() {
    return ISOSCOPE_VERSION;
}

std::string build_type() {
    return ISOSCOPE_BUILD_TYPE;
}

}  // namespace isoscope
