#include "core/model/formula/expression.hpp"

#include <algorithm>
#include <charconv>
#include <cmath>
#include <mutex>

#include <fmt/format.h>
#include <muParser.h>

#include "core/base/value_list.hpp"

namespace isoscope {
namespace {

constexpr std::size_t longest_formula = 1000;
constexpr std::size_t most_names = 40;
const Names function_names{"sqrt", "cbrt", "exp", "log2", "log10", "ln",   "log",
                           "pow",  "abs",  "min", "max",  "ceil",  "floor"};

bool is_name_character(char c) {
    return std::isalnum(static_cast<unsigned char>(c)) != 0 || c == '_';
}

std::string reason_for(const mu::ParserError& error) {
    switch (error.GetCode()) {
        case mu::ecUNEXPECTED_VAR:
        case mu::ecUNEXPECTED_VAL:
        case mu::ecUNEXPECTED_FUN:
            return fmt::format("an operator such as * is missing before '{}'", error.GetToken());
        case mu::ecTOO_MANY_PARAMS:
        case mu::ecTOO_FEW_PARAMS:
            return fmt::format("{} takes another number of values", error.GetToken());
        default:
            return fmt::format("'{}' cannot stand here", trim(error.GetToken()));
    }
}

}  // namespace

FormulaError::FormulaError(const std::string& formula, std::size_t at, const std::string& what)
    : InputError(fmt::format(
          "at position {} of the formula{}: {}", at + 1,
          at == 0
              ? ""
              : ", after '" + formula.substr(at - std::min<std::size_t>(at, 30), std::min<std::size_t>(at, 30)) + "'",
          what)),
      place(at) {}

struct Expression::Program {
    std::mutex mutex;
    mu::Parser parser;
    std::vector<double> values;
};

Expression::Expression(const std::string& text) : program_(std::make_shared<Program>()) {
    if (text.size() > longest_formula) throw InputError("a formula may have at most 1000 characters");
    if (trim(text).empty()) throw FormulaError(text, 0, "it is empty");
    // The source keeps the text's length, so that the parser's positions are the user's.
    std::string source = text;
    std::ranges::replace_if(
        source, [](char c) { return c == '\t' || c == '\n' || c == '\r'; }, ' ');
    std::vector<std::size_t> brackets;
    bool follows_value = false;
    for (std::size_t at = 0, end = 0; at < source.size(); at = end) {
        const char c = source[at];
        end = at + 1;
        if (double number = 0; std::isdigit(static_cast<unsigned char>(c)) != 0 || c == '.') {
            const auto [last, error] = std::from_chars(&source[at], source.data() + source.size(), number);
            if (error != std::errc{}) throw FormulaError(text, at, "this is no number that can be held");
            end = last - source.data();
        } else if (is_name_character(c)) {
            while (is_name_character(source[end])) ++end;
            const std::string name = source.substr(at, end - at);
            const std::size_t next = std::min(source.find_first_not_of(' ', end), source.size());
            const bool is_function = std::ranges::count(function_names, name) > 0;
            if (is_function != (source[next] == '('))
                throw FormulaError(text, at,
                                   is_function ? fmt::format("{0} needs brackets, as in {0}(p)", name)
                                               : fmt::format("{} is no function: put * before its bracket, or use {}",
                                                             name, join(function_names, ", ")));
            if (is_function) std::swap(source[end], source[next]);
            if (!is_function && std::ranges::count(names_, name) == 0) names_.push_back(name);
        } else if (c == '(') {
            brackets.push_back(at);
        } else if (c == ')' || c == ',') {
            if (brackets.empty())
                throw FormulaError(text, at,
                                   c == ')' ? "no bracket is open"
                                            : "a comma only parts a function's values; a decimal mark is a point");
            if (c == ')') brackets.pop_back();
        } else if (std::string_view("+-*/^ ").find(c) == std::string_view::npos) {
            throw FormulaError(text, at, "only numbers, names, brackets and + - * / ^ are arithmetic");
        }
        if ((c == '+' || c == '-') && follows_value && brackets.empty()) term_starts_.push_back(text_.size());
        if (c != ' ') follows_value = is_name_character(c) || c == '.' || c == ')';
        const std::string token = source.substr(at, end - at);
        text_ += token == "log" ? "ln" : token;
    }
    if (!brackets.empty()) throw FormulaError(text, brackets.back(), "this bracket is never closed");
    if (!follows_value) throw FormulaError(text, text.size(), "it ends too soon");
    if (names_.size() > most_names) throw InputError(fmt::format("a formula may have at most {} names", most_names));

    mu::Parser& parser = program_->parser;
    program_->values.resize(names_.size());
    try {
        parser.ClearConst();
        parser.DefineFun(
            "log", +[](double x) { return std::log(x); });
        parser.DefineFun(
            "log2", +[](double x) { return std::log2(x); });
        parser.DefineFun(
            "cbrt", +[](double x) { return std::cbrt(x); });
        parser.DefineFun(
            "ceil", +[](double x) { return std::ceil(x); });
        parser.DefineFun(
            "floor", +[](double x) { return std::floor(x); });
        parser.DefineFun(
            "pow", +[](double x, double y) { return std::pow(x, y); });
        for (std::size_t k = 0; k < names_.size(); ++k) parser.DefineVar(names_[k], &program_->values[k]);
        parser.SetExpr(source);
        parser.Eval();
    } catch (const mu::ParserError& error) {
        // The parser reports some tokens by their start, and others by their end.
        const std::size_t near = std::min<std::size_t>(error.GetPos(), source.size());
        const std::size_t start = source.rfind(trim(error.GetToken()), near);
        throw FormulaError(text, std::min(start, near), reason_for(error));
    }
}

double Expression::at(std::span<const double> values) const {
    const std::scoped_lock lock(program_->mutex);
    std::ranges::copy(values, program_->values.begin());
    return program_->parser.Eval();
}

double Expression::at(const Constants& values) const {
    std::vector<double> ordered;
    for (const std::string& name : names_) ordered.push_back(values.at(name));
    return at(ordered);
}

std::vector<Expression> Expression::terms() const {
    std::vector<Expression> all;
    for (std::size_t k = 0; k < term_starts_.size(); ++k) {
        const std::size_t start = term_starts_[k] + (k > 0 ? 1 : 0);
        const std::size_t end = k + 1 < term_starts_.size() ? term_starts_[k + 1] : text_.size();
        const std::string term(trim(text_.substr(start, end - start)));
        all.emplace_back(k > 0 && text_[start - 1] == '-' ? "-(" + term + ")" : term);
    }
    return all;
}

std::function<double(double)> function_of_size(const std::string& formula) {
    const Expression work(formula);
    if (work.names() != Names{"n"}) throw InputError("--work is a formula of n alone, such as n^3");
    return [work](double n) { return work.at(std::span(&n, 1)); };
}

Constants parse_constants(const Names& settings) {
    Constants constants;
    for (const std::string& setting : settings.empty() ? Names{} : split(join(settings, ","), ',')) {
        const auto parts = split(setting, '=');
        if (parts.size() != 2) throw InputError(fmt::format("a constant is set as NAME=VALUE, not '{}'", setting));
        const std::string name(trim(parts[0]));
        if (!constants.try_emplace(name, parse_real(parts[1], name)).second) throw InputError(name + " is set twice");
    }
    return constants;
}

std::string constants_text(const Constants& constants) {
    Names parts;
    for (const auto& [name, value] : constants) parts.push_back(fmt::format("{} = {:.6g}", name, value));
    return join(parts, ", ");
}

}  // namespace isoscope
