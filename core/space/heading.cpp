#include "core/space/heading.hpp"

#include <algorithm>

#include <fmt/format.h>

#include "core/base/error.hpp"

namespace isoscope {

std::optional<double> seconds_in(std::string_view unit) {
    static const std::map<std::string, double> units{{"s", 1},
                                                     {"sec", 1},
                                                     {"secs", 1},
                                                     {"second", 1},
                                                     {"seconds", 1},
                                                     {"ms", 1e-3},
                                                     {"msec", 1e-3},
                                                     {"milliseconds", 1e-3},
                                                     {"us", 1e-6},
                                                     {"usec", 1e-6},
                                                     {"\u00B5s", 1e-6},
                                                     {"microseconds", 1e-6},
                                                     {"\u03BCs", 1e-6},
                                                     {"ns", 1e-9},
                                                     {"nsec", 1e-9},
                                                     {"nanoseconds", 1e-9},
                                                     {"min", 60},
                                                     {"minutes", 60},
                                                     {"h", 3600},
                                                     {"hours", 3600},
                                                     {"msecs", 1e-3},
                                                     {"millis", 1e-3},
                                                     {"millisecond", 1e-3},
                                                     {"usecs", 1e-6},
                                                     {"microsecond", 1e-6},
                                                     {"nsecs", 1e-9},
                                                     {"nanosecond", 1e-9},
                                                     {"mins", 60},
                                                     {"hrs", 3600}};
    const auto found = units.find(lower(unit));
    return found == units.end() ? std::nullopt : std::optional(found->second);
}

std::pair<std::string, std::string> name_and_unit(std::string_view heading) {
    const std::string text = lower(trim(heading));
    // The brackets of T(p) hold no unit.
    if (text.ends_with("(p)") || text.ends_with("(n)") || text.ends_with("(n,p)")) return {text, ""};
    if (const auto open = text.find_last_of("([");
        open != std::string::npos && open > 0 && (text.back() == ')' || text.back() == ']')) {
        return {std::string(trim(text.substr(0, open))),
                std::string(trim(text.substr(open + 1, text.size() - open - 2)))};
    }
    // "time_min" is a minimum more often than minutes.
    if (const auto mark = text.find_last_of("_/ ");
        mark != std::string::npos && seconds_in(text.substr(mark + 1)).value_or(2) <= 1) {
        return {std::string(trim(text.substr(0, mark))), text.substr(mark + 1)};
    }
    return {text, ""};
}

std::optional<std::size_t> find_column(const Names& headings, std::string_view name, const std::string& source) {
    const std::string wanted = lower(trim(name));
    for (int looseness = 0; looseness < 3; ++looseness) {
        std::vector<std::size_t> matches;
        for (std::size_t c = 0; c < headings.size(); ++c) {
            if (looseness == 0 ? headings[c] == name
                               : (looseness == 1 ? lower(headings[c]) : name_and_unit(headings[c]).first) == wanted)
                matches.push_back(c);
        }
        if (matches.size() > 1)
            throw InputError(fmt::format("{}: columns {} and {} are both called '{}'", source, matches[0] + 1,
                                         matches[1] + 1, name));
        if (!matches.empty()) return matches.front();
    }
    return std::nullopt;
}

std::size_t require_column(const Names& headings, std::string_view name, const std::string& source,
                           std::string_view purpose) {
    if (const auto column = find_column(headings, name, source)) return *column;
    throw InputError(
        fmt::format("{} has no column '{}' for {}; its columns are {}", source, name, purpose, join(headings, ", ")));
}

}  // namespace isoscope
