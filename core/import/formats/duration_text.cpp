#include "core/import/formats/duration_text.hpp"

#include <re2/re2.h>

#include "core/import/formats/number_text.hpp"
#include "core/space/heading.hpp"

namespace isoscope {

std::optional<Duration> duration_in(const std::string& text) {
    static const RE2 clock(R"((?:(?:(\d+)-)?(\d+):)?(\d+):([0-5]\d(?:[.,]\d+)?))");
    static const RE2 lettered(R"((?:(\d+) ?h ?)?(?:(\d+) ?m(?:in)? ?)?([\d.,]+(?:[ed][-+]?\d+)?) ?([^\d ]+))");
    if (text.empty() || (text.find(':') == std::string::npos && text.back() >= '0' && text.back() <= '9'))
        return std::nullopt;
    std::string days, hours, minutes, number, unit;
    const auto whole_seconds = [&] {
        return 86400 * to_number(days).value_or(0) + 3600 * to_number(hours).value_or(0) +
               60 * to_number(minutes).value_or(0);
    };
    if (RE2::FullMatch(text, clock, &days, &hours, &minutes, &number))
        return Duration{whole_seconds(), number, !hours.empty() || number.size() > 2 ? 1.0 : 0.0};
    if (!RE2::FullMatch(lower(text), lettered, &hours, &minutes, &number, &unit)) return std::nullopt;
    // Alone, "20m" could be milliseconds.
    const auto scale = seconds_in(!hours.empty() && minutes.empty() && unit == "m" ? "min" : unit);
    if (!scale || !could_be_number(number)) return std::nullopt;
    return Duration{whole_seconds(), number, *scale};
}

}  // namespace isoscope
