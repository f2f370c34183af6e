#include "core/study/formats/column_names.hpp"

#include <algorithm>
#include <regex>

#include "core/base/text.hpp"
#include "core/study/formats/data_table.hpp"
#include "core/study/point_table.hpp"

namespace isoscope {

bool is_time_like(const std::string& name) {
    return std::ranges::count(time_names, name) > 0 ||
           contains_any(name, {"time", "timing", "latency", "elapsed", "duration"});
}

bool is_rate_name(const std::string& name) {
    static const std::regex amount(R"((.*[ _])?(per|[kmgt]?flops?|[kmgt]i?b|bytes|ops))");
    const auto mark = name.find_last_of("_/ ");
    if (mark == std::string::npos || name.size() > 100 || !seconds_in(name.substr(mark + 1))) return false;
    const std::string counted(trim(name.substr(0, mark)));
    return !is_time_like(counted) && (name[mark] == '/' || counted.ends_with('/') || std::regex_match(counted, amount));
}

bool is_result_name(const std::string& name) {
    return name != "p" && !is_setting_name(name) && std::ranges::count(point_columns(), name, &PointColumn::name) > 0;
}

std::string parameter_name(const std::string& name) {
    std::string plain = lower(name);
    if (is_setting_name(plain) || plain == "p") return plain;
    return is_result_name(plain) ? "file_" + name : name;
}

}  // namespace isoscope
