// JSON from a user's file.
#pragma once

#include <nlohmann/json.hpp>

namespace isoscope {

using Json = nlohmann::ordered_json;

inline constexpr std::size_t max_json_bytes = 64 << 20;
inline constexpr int max_json_depth = 32;

/// Throws InputError, naming the place, for bad JSON or JSON past the limits.
Json parse_json(std::string_view text, const std::string& source);

/// A string, a number or a truth value as a table's cell.
std::string cell_text(const Json& value);

/// Whether the text starts as a JSON object does, and has that key somewhere.
bool has_json_key(std::string_view text, std::string_view key);

}  // namespace isoscope
