// A time that carries its unit, in a table's cell or a program's output: `800 ms`, `2m0.5s`, `1:20:00` or `1-02:00:00`.
#pragma once

#include <optional>
#include <string>

namespace isoscope {

/// `seconds` and then `number` units of `scale` seconds. The number stays text until its decimal mark is known.
struct Duration {
    double seconds = 0;
    std::string number;
    /// Zero for `40:00`, which may end in seconds or in minutes.
    double scale = 1;
};

std::optional<Duration> duration_in(const std::string& text);

}  // namespace isoscope
