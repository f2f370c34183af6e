// A typed formula of numbers, names, + - * / ^ and a few functions. muParser evaluates it, but sees nothing else, so a
// formula can neither assign, compare nor draw a random number.
#pragma once

#include <functional>
#include <memory>
#include <span>

#include "core/base/error.hpp"
#include "core/base/text.hpp"
#include "core/base/typed_formula.hpp"

namespace isoscope {

struct FormulaError : InputError {
    FormulaError(const std::string& formula, std::size_t at, const std::string& what);
    /// The index of the first wrong character.
    std::size_t place;
};

/// Any thread may use it.
class Expression {
public:
    /// Throws FormulaError.
    explicit Expression(const std::string& text);

    /// With `log` written as `ln`, since many readers would take it for log2.
    const std::string& text() const { return text_; }
    /// Each once, in order of appearance.
    const Names& names() const { return names_; }
    /// At one value for each name.
    double at(std::span<const double> values) const;
    /// The values must include those of all the names.
    double at(const Constants& values) const;
    /// What is added or taken away outside all brackets, each with its sign.
    std::vector<Expression> terms() const;

private:
    struct Program;

    std::string text_;
    Names names_;
    /// Where in `text_` each term starts.
    std::vector<std::size_t> term_starts_{0};
    std::shared_ptr<Program> program_;
};

/// Of a formula for the work, such as n^3. Throws InputError if it has any name but n.
std::function<double(double)> function_of_size(const std::string& formula);

/// Of settings such as `tc=2e-9`.
Constants parse_constants(const Names& settings);
/// "tc = 2e-09, ts = 0.0002"
std::string constants_text(const Constants& constants);

}  // namespace isoscope
