// The LIST syntax: `256,1000,2^20`, `1:16`, `0:100:5`, `2^8:2^20:x4`, or a mix. Repeats are dropped; order is kept.
#pragma once

#include <cstdint>
#include <string_view>
#include <vector>

#include "core/base/error.hpp"

namespace isoscope {

inline constexpr std::size_t max_list_values = 100'000;

/// `what` names the list in error messages.
std::vector<double> parse_reals(std::string_view text, std::string_view what);
/// A list of just one.
double parse_real(std::string_view text, std::string_view what);
/// Whole numbers from 1 to `most`. Geometric steps are rounded.
std::vector<std::int64_t> parse_counts(std::string_view text, std::string_view what, std::int64_t most = 1LL << 53);
/// Values strictly between 0 and 1.
std::vector<double> parse_efficiencies(std::string_view text);

/// Throws InputError if two lists would combine into more rows than one list may have.
void check_row_count(std::size_t first, std::size_t second);

/// `count` values from `first` to `last` in equal ratios.
std::vector<double> geometric_grid(double first, double last, std::size_t count);

/// The value of an option that takes no list here.
template <class Values>
auto only(const Values& values, const std::string& option) {
    if (values.size() != 1) throw InputError("--" + option + " takes one value here");
    return values.front();
}

}  // namespace isoscope
