// A user's own cost formula, as it is typed and saved.
#pragma once

#include <map>
#include <string>

namespace isoscope {

using Constants = std::map<std::string, double>;

struct TypedFormula {
    /// Seconds, from n, p and the constants.
    std::string time;
    /// The best serial algorithm's seconds; empty means `time` at p = 1.
    std::string serial = {};
    Constants constants = {};

    bool operator==(const TypedFormula&) const = default;
};

}  // namespace isoscope
