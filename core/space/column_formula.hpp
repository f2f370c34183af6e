// A column's name, or arithmetic over columns such as `total/iters` or `n^3`.
#pragma once

#include <functional>

#include "core/space/heading.hpp"

namespace isoscope {

class ColumnFormula {
public:
    /// Headings may stand in the text as they are, with their spaces. Throws InputError, naming `purpose`, for a name
    /// that is no column of `source`.
    ColumnFormula(const std::string& text, const Names& headings, const std::string& source, std::string_view purpose);

    /// The columns that the formula reads, each once.
    const std::vector<std::size_t>& columns() const { return columns_; }
    bool is_one_column() const { return columns_.size() == 1 && program_ == "c0"; }
    bool has_constants() const { return has_constants_; }

    /// A value for each of `rows`, or NaN where it has none. Throws InputError for a text that is no formula.
    std::vector<double> evaluate(const std::function<std::vector<double>(std::size_t column)>& numbers,
                                 std::size_t rows) const;

private:
    void add_column(std::size_t column);

    std::string what_;
    /// The text, with c0, c1 and so on for the columns.
    std::string program_;
    std::vector<std::size_t> columns_;
    bool has_constants_ = false;
};

}  // namespace isoscope
