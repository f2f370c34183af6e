#include "core/space/column_formula.hpp"

#include <algorithm>
#include <cmath>

#include <fmt/format.h>
#include <muParser.h>

#include "core/base/error.hpp"

namespace isoscope {
namespace {

bool is_in_name(char c) {
    return std::isalnum(static_cast<unsigned char>(c)) != 0 || c == '_' || c == '.';
}

/// The length of the longest heading, with or without its unit, that `text` starts with; 0 if there is none.
std::size_t heading_length(const std::string& text, const Names& headings) {
    std::size_t longest = 0;
    for (const std::string& heading : headings) {
        for (const std::string& name : {lower(heading), name_and_unit(heading).first}) {
            if (text.starts_with(name) && !is_in_name(text[name.size()]) && !to_number(name))
                longest = std::max(longest, name.size());
        }
    }
    return longest;
}

}  // namespace

ColumnFormula::ColumnFormula(const std::string& text, const Names& headings, const std::string& source,
                             std::string_view purpose)
    : what_(fmt::format("'{:.200}' for {}", text, purpose)) {
    if (const auto column = find_column(headings, text, source)) {
        add_column(*column);
        return;
    }
    if (text.size() > 1000) throw InputError(what_ + " is longer than 1000 characters");
    for (std::size_t at = 0, length = 1; at < text.size(); at += length) {
        const std::size_t word = std::find_if_not(text.begin() + at, text.end(), is_in_name) - text.begin() - at;
        const std::size_t heading = heading_length(lower(text.substr(at)), headings);
        length = std::max<std::size_t>({word, heading, 1});
        const std::string part = text.substr(at, length);
        const bool is_number =
            word > 0 && (std::isdigit(static_cast<unsigned char>(part.front())) != 0 || part.front() == '.');
        const bool is_function = trim(std::string_view(text).substr(at + length)).starts_with('(');
        if ((heading > 0 || (word > 0 && !is_number)) && !is_function) {
            add_column(require_column(headings, part, source, purpose));
        } else if (word > 0 || part.find_first_of("+-*/^(), ") == 0) {
            has_constants_ |= is_number;
            program_ += part;
        } else {
            throw InputError(
                fmt::format("{} is no column of {}, and no arithmetic: see position {}", what_, source, at + 1));
        }
    }
}

void ColumnFormula::add_column(std::size_t column) {
    if (std::ranges::count(columns_, column) == 0) columns_.push_back(column);
    program_ += fmt::format("c{}", std::ranges::find(columns_, column) - columns_.begin());
}

std::vector<double> ColumnFormula::evaluate(const std::function<std::vector<double>(std::size_t)>& numbers,
                                            std::size_t rows) const {
    if (is_one_column()) return numbers(columns_.front());
    std::vector<std::vector<double>> inputs;
    std::ranges::transform(columns_, std::back_inserter(inputs), numbers);
    std::vector<double> row(inputs.size());
    std::vector<double> values;
    try {
        mu::Parser parser;
        for (std::size_t k = 0; k < row.size(); ++k) parser.DefineVar(fmt::format("c{}", k), &row[k]);
        parser.SetExpr(program_);
        parser.Eval();
        if (parser.GetNumResults() != 1) throw InputError(what_ + " has a comma outside a function");
        while (values.size() < rows) {
            for (std::size_t k = 0; k < row.size(); ++k) row[k] = inputs[k][values.size()];
            const double value = parser.Eval();
            values.push_back(std::isfinite(value) ? value : NAN);
        }
    } catch (const mu::Parser::exception_type& error) {
        throw InputError(
            fmt::format("{} is no formula: {}", what_, error.GetMsg().substr(0, error.GetMsg().find(" at "))));
    }
    return values;
}

}  // namespace isoscope
