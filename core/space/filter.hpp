// The one filter. `--where`, `--filter`, the Points page and options such as `--planner` all become conditions.
#pragma once

#include "core/base/table.hpp"

namespace isoscope {

struct Condition {
    enum class Relation { equal, unequal, less, at_most, greater, at_least, contains };

    /// Empty for a word that any column may contain.
    std::string column;
    Relation relation = Relation::equal;
    /// In lower case.
    std::string text = {};
    /// The value as numbers, if it is any. A cell equals a list if it equals one of them.
    std::vector<double> numbers = {};
    /// As it was typed, for messages.
    std::string typed = {};

    /// Letter case does not matter.
    bool holds(const Cell& cell) const;
};

/// All of its conditions must hold.
using Filter = std::vector<Condition>;

/// `COLUMN=VALUE`, or the same with !=, <, <=, > or >=. Throws InputError for any other text.
Condition parse_condition(std::string_view text);
/// Words and conditions with spaces between them, such as `dft n>=2^10 threads=1,2`. A value may be a LIST.
Filter parse_filter(const std::string& text);

}  // namespace isoscope
