#include "core/figure/view.hpp"

#include <algorithm>

#include <fmt/format.h>

#include "core/base/error.hpp"
#include "core/base/text.hpp"
#include "core/base/value_list.hpp"
#include "core/figure/view_options.hpp"

namespace isoscope {
namespace {

using Type = ViewOption::Type;

std::vector<const ViewOption*>& option_list() {
    static std::vector<const ViewOption*> all;
    return all;
}

std::string checked(const ViewOption& option, const std::string& value) {
    if (option.type == Type::choice) return one_of(value, option.choices, option.name);
    if (option.type == Type::number) {
        if (const double number = parse_real(value, option.name);
            number < option.limits.low || number > option.limits.high) {
            throw InputError(fmt::format("{} must be from {:g} to {:g}, not {}", option.name, option.limits.low,
                                         option.limits.high, value));
        }
    } else if (option.type == Type::range) {
        const auto ends = split(value, ':');
        if (ends.size() != 2 || !(parse_real(ends[0], option.name) < parse_real(ends[1], option.name))) {
            throw InputError(fmt::format("{} takes LOW:HIGH, not '{}'", option.name, value));
        }
    }
    return value;
}

}  // namespace

ViewOption::ViewOption(Type kind, const char* called, const char* usual, const char* meaning, Span ends, Names words,
                       bool is_per_figure)
    : name(called),
      type(kind),
      fallback(usual),
      help(meaning),
      limits(ends),
      choices(std::move(words)),
      per_figure(is_per_figure) {
    option_list().push_back(this);
}

const std::vector<const ViewOption*>& view_options() {
    return option_list();
}

const ViewOption* find_view_option(std::string_view name) {
    const auto found = std::ranges::find(view_options(), name, &ViewOption::name);
    return found == view_options().end() ? nullptr : *found;
}

void View::set(const ViewOption& option, const std::string& value, const std::string& figure) {
    const std::string key = option.per_figure && !figure.empty() ? figure + "." + option.name : option.name;
    if (value.empty() || value == option.fallback) {
        options_.erase(key);
    } else {
        options_[key] = checked(option, value);
    }
}

void View::set(const Option<double>& option, double value, const std::string& figure) {
    set(option, value == View()[option] ? "" : fmt::format("{}", value), figure);
}

void View::check() const {
    for (const auto& [key, value] : options_) {
        if (const ViewOption* known = find_view_option(key.substr(key.find('.') + 1))) checked(*known, value);
    }
}

void View::forget_subject() {
    using namespace option;
    const std::initializer_list<const ViewOption*> forgotten{
        &subject, &with,     &baseline,    &size,    &p,       &design_size, &from,          &stage,         &target,
        &inputs,  &hold_out, &fit_formula, &work,    &along,   &at,          &first_device,  &second_device, &title,
        &x_label, &y_label,  &z_label,     &x_range, &y_range, &hide,        &option::legend};
    std::erase_if(options_, [&](const auto& entry) {
        return std::ranges::count(forgotten, find_view_option(entry.first.substr(entry.first.find('.') + 1))) > 0;
    });
}

View View::of_figure(const std::string& figure) const {
    Facts flat;
    for (const auto& [key, value] : options_) {
        if (key.starts_with(figure + ".")) flat.try_emplace(key.substr(figure.size() + 1), value);
    }
    for (const auto& [key, value] : options_) {
        if (key.find('.') == std::string::npos) flat.try_emplace(key, value);
    }
    flat[option::figure.name] = figure;
    return View(flat);
}

const std::string& View::text(const ViewOption& option) const {
    const auto found = options_.find(option.name);
    return found != options_.end() ? found->second : option.fallback;
}

Names View::lines(const ViewOption& option) const {
    return has(option) ? split(text(option), '\n') : Names{};
}

double View::operator[](const Option<double>& option) const {
    return has(option) ? parse_real(checked(option, text(option)), option.name) : NAN;
}

std::optional<Span> View::operator[](const Option<std::optional<Span>>& option) const {
    if (!has(option)) return std::nullopt;
    const auto ends = split(checked(option, text(option)), ':');
    return Span{parse_real(ends[0], option.name), parse_real(ends[1], option.name)};
}

std::size_t View::choice(const ViewOption& option) const {
    return std::ranges::find(option.choices, checked(option, text(option))) - option.choices.begin();
}

std::string View::arguments() const {
    std::string line;
    for (const ViewOption* option : view_options()) {
        if (!options_.contains(option->name)) continue;
        for (const std::string& value : option->type == Type::list ? lines(*option) : Names{text(*option)}) {
            // With an equals sign, a value that starts with a dash is not taken for a flag.
            line += fmt::format(" --{}{}{}", option->name, value.starts_with('-') ? '=' : ' ', shell_quote(value));
        }
    }
    return line;
}

}  // namespace isoscope
