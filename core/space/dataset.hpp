// Typed columns, which is what a fit or a scaling analysis reads.
#pragma once

#include "core/base/origin.hpp"
#include "core/base/table.hpp"
#include "core/space/heading.hpp"

namespace isoscope {

struct Dataset {
    /// A `fixed_setting` is a declared one, whose values are always different experiments. A `setting` is a user's own
    /// column or a kernel's shape, which may just follow from other columns.
    enum class Kind { fixed_setting, setting, result };

    struct Column {
        std::string name;
        std::vector<Cell> cells = {};
        Kind kind = Kind::result;

        bool is_setting() const { return kind != Kind::result; }
        bool varies() const;
        /// Whether the column has a number, and no text.
        bool is_numeric() const;
    };

    std::string source;
    Origin origin = Origin::measured;
    /// The id of each row's point.
    std::vector<std::size_t> lines = {};
    std::vector<Column> columns = {};

    Names names() const;
    /// Null if there is none of that name.
    const Column* find(std::string_view name) const;
    /// Throws InputError, listing the columns, if there is none.
    const Column& at(std::string_view name, std::string_view purpose = "a setting") const;
    /// The values of a column, or of a formula over columns such as `ranks*threads`.
    std::vector<double> evaluate(const std::string& formula, std::string_view purpose) const;
    /// Adds those as a column of that name, unless there is one.
    void add_formula(const std::string& formula, std::string_view purpose);

    /// NaN where a value is missing. Throws InputError for text.
    std::vector<double> numbers(const Column& column) const;
    /// "file, point 12"
    std::string place(std::size_t row) const;
};

}  // namespace isoscope
