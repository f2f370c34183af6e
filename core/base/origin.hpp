#pragma once

#include <array>
#include <string>

namespace isoscope {

/// Where a value came from. It travels with the value to every table, legend and exported file.
enum class Origin { measured, imported, simulated, predicted, analytic };

inline constexpr std::array origin_names{"measured", "imported", "simulated", "predicted", "analytic"};

inline std::string to_string(Origin origin) {
    return origin_names.at(static_cast<std::size_t>(origin));
}

}  // namespace isoscope
