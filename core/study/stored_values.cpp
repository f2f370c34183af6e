#include "core/study/stored_values.hpp"

#include <nlohmann/json.hpp>

namespace isoscope {
namespace {

nlohmann::json json_of(const Cell& cell) {
    if (const auto* whole = std::get_if<std::int64_t>(&cell)) return *whole;
    if (const auto* real = std::get_if<double>(&cell)) return *real;
    return display(cell);
}

template <class Value>
std::string object_text(const NamedValues<Value>& values) {
    if (values.empty()) return {};
    nlohmann::json object;
    for (const auto& [name, value] : values) object[name] = json_of(value);
    return object.dump(-1, ' ', false, nlohmann::json::error_handler_t::replace);
}

nlohmann::json::object_t object_in(const std::string& text) {
    return text.empty() ? nlohmann::json::object_t{} : nlohmann::json::parse(text).get<nlohmann::json::object_t>();
}

}  // namespace

std::string to_stored(const Settings& settings) {
    return object_text(settings);
}

std::string to_stored(const Readings& readings) {
    return object_text<double>(readings);
}

Settings stored_settings(const std::string& text) {
    Settings settings;
    for (const auto& [name, value] : object_in(text))
        settings.set(name, value.is_string() ? Cell{value.get<std::string>()} : number_cell(value.get<double>()));
    return settings;
}

Readings stored_readings(const std::string& text) {
    Readings readings;
    for (const auto& [name, value] : object_in(text)) {
        if (value.is_number()) readings.set(name, value.get<double>());
    }
    return readings;
}

}  // namespace isoscope
