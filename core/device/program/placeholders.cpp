#include "core/device/program/placeholders.hpp"

#include <fmt/format.h>

#include "core/base/files.hpp"
#include "core/model/formula/expression.hpp"

namespace isoscope {
namespace {

/// In one pass, so that a value is never taken for a name. `value_of` gives nothing for braces that are to stay.
std::string replaced(const std::string& text,
                     const std::function<std::optional<std::string>(const std::string&)>& value_of) {
    std::string result;
    for (std::size_t at = 0; at < text.size(); ++at) {
        const std::size_t end = text[at] == '{' ? text.find('}', at) : std::string::npos;
        const auto value = end == std::string::npos ? std::nullopt : value_of(text.substr(at + 1, end - at - 1));
        result += value.value_or(text.substr(at, 1));
        if (value) at = end;
    }
    return result;
}

std::string computed(const std::string& formula, const Settings& values) {
    const Expression expression(formula);
    Constants numbers;
    for (const std::string& name : expression.names()) {
        const auto number = values.find(name) != nullptr ? number_in(*values.find(name)) : std::nullopt;
        if (!number)
            throw InputError(fmt::format("in {{={}}}, {} is not n, p, ranks, threads or a parameter that is a number",
                                         formula, name));
        numbers[name] = *number;
    }
    const double value = expression.at(numbers);
    if (!std::isfinite(value)) throw Unrunnable(fmt::format("{{={}}} has no value", formula));
    if (std::abs(value - std::round(value)) <= 1e-12 * std::abs(value)) return fmt::format("{:.0f}", value);
    if (std::abs(value) > 1 && formula.find('.') == std::string::npos)
        throw Unrunnable(fmt::format(
            "{{={0}}} is {1:g}, no whole number: write {{=floor({0})}} to round it, or {{=1.0*{0}}} to pass it on",
            formula, value));
    return fmt::format("{:.15g}", value);
}

}  // namespace

std::string filled(const std::string& text, const Task& task, const Spellings& spellings) {
    Settings values{{"threads", 1}, {"ranks", 1}};
    if (task.problem.n > 0) values.set("n", task.problem.n);
    for (const auto& [name, value] : task.setup.settings) values.set(name, value);
    return replaced(text, [&](const std::string& name) -> std::optional<std::string> {
        if (name.starts_with('=')) return computed(name.substr(1), values);
        const Cell* value = values.find(name);
        if (value == nullptr) return std::nullopt;
        const auto spelt = spellings.find({name, *value});
        return with_home(spelt != spellings.end() ? spelt->second : exact_text(*value));
    });
}

std::set<std::string> placeholders_in(const std::string& text) {
    std::set<std::string> names;
    replaced(text, [&](const std::string& inside) {
        for (const std::string& name :
             inside.starts_with('=') ? Names(Expression(inside.substr(1)).names()) : Names{inside})
            names.insert(name);
        return std::nullopt;
    });
    return names;
}

}  // namespace isoscope
