// What the readers of other programs' files share. Each makes a table with a row for every run, whose columns are named
// as `isoscope-cli show` names them, and whose other columns are parameters.
#pragma once

#include <map>

#include "core/base/error.hpp"
#include "core/import/formats/data_table.hpp"

namespace isoscope {

class TableBuilder {
public:
    /// `row_word` is what the numbers in messages count.
    TableBuilder(const std::string& source, const char* row_word);

    /// Later cells go into this row. Throws InputError past the limits on a table.
    void start_row(std::size_t number);
    void set(const std::string& column, std::string text);
    void set(const std::string& column, double number);
    void set_parameter(const std::string& name, std::string text);
    /// A metric that is no time goes into the column `value`.
    void set_metric(const std::string& metric, double value);

    /// The first parameter of numbers is the size, unless a name says that another is.
    DataTable finish();

    /// "file, line 12: what"
    InputError fault(std::size_t number, const std::string& what) const;

private:
    std::string& cell(const std::string& column, Role role);

    DataTable table_;
    std::map<std::string, std::size_t> columns_;
};

}  // namespace isoscope
