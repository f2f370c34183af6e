// Everything that decides how a figure looks, as typed options. Their declarations, in view_options.hpp, give the flags
// of `isoscope export`, what a saved view holds, and the command line that reproduces what the window shows.
#pragma once

#include <type_traits>

#include "core/base/text.hpp"
#include "core/figure/axis.hpp"

namespace isoscope {

/// What options of all types share. Each adds itself to `view_options`.
struct ViewOption {
    /// A `list` holds a value to a line, and its flag can be repeated.
    enum class Type { text, list, number, choice, range };

    ViewOption(Type kind, const char* called, const char* usual, const char* meaning, Span ends, Names words,
               bool is_per_figure);
    ViewOption(const ViewOption&) = delete;

    std::string name;
    Type type;
    /// Empty means that the figure decides.
    std::string fallback;
    std::string help;
    /// For a number.
    Span limits;
    Names choices;
    bool per_figure;
};

/// The choices of an enumeration are in its order, and those of a bool include `on`.
template <class Value>
struct Option : ViewOption {
    Option(const char* called, const char* usual, const char* meaning, Span ends = {}, bool is_per_figure = false)
        : ViewOption(std::is_same_v<Value, double>        ? Type::number
                     : std::is_same_v<Value, Names>       ? Type::list
                     : std::is_same_v<Value, std::string> ? Type::text
                                                          : Type::range,
                     called, usual, meaning, ends, {}, is_per_figure) {}
    Option(const char* called, const char* usual, const char* meaning, Names words, bool is_per_figure = false)
        : ViewOption(Type::choice, called, usual, meaning, {}, std::move(words), is_per_figure) {}
};

/// An option that each figure has a value of its own for.
template <class Value>
struct FigureOption : Option<Value> {
    template <class Allowed = Span>
    FigureOption(const char* called, const char* usual, const char* meaning, Allowed allowed = {})
        : Option<Value>(called, usual, meaning, allowed, true) {}
};

const std::vector<const ViewOption*>& view_options();
/// Null for a name that this version does not know.
const ViewOption* find_view_option(std::string_view name);

/// An option with its new value, as text.
struct ViewEdit {
    ViewEdit(const ViewOption& edited, std::string text) : option(&edited), value(std::move(text)) {}
    bool operator==(const ViewEdit&) const = default;

    const ViewOption* option;
    std::string value;
};
using ViewEdits = std::vector<ViewEdit>;

class View {
public:
    View() = default;
    /// Options that this version does not know are kept.
    explicit View(Facts options) : options_(std::move(options)) {}
    bool operator==(const View&) const = default;

    /// Throws InputError for a value that the option does not allow. An empty value restores the default. With a
    /// `figure`, an option that each figure has is set for that one alone.
    void set(const ViewOption& option, const std::string& value, const std::string& figure = {});
    void set(const Option<double>& option, double value, const std::string& figure = {});
    void set_list(const ViewOption& option, const Names& values) { set(option, join(values, "\n")); }

    /// Throws InputError if an option that came from a file has a value that it does not allow.
    void check() const;
    /// Forgets the subject and what only makes sense for it: overlays, baseline, chosen point, words and zooms.
    void forget_subject();
    /// The view of one figure: it is the `figure` option, and its own options take the place of the common ones.
    View of_figure(const std::string& figure) const;

    bool has(const ViewOption& option) const { return !text(option).empty(); }
    /// NaN if the option has no value.
    double operator[](const Option<double>& option) const;
    const std::string& operator[](const Option<std::string>& option) const { return text(option); }
    Names operator[](const Option<Names>& option) const { return lines(option); }
    std::optional<Span> operator[](const Option<std::optional<Span>>& option) const;
    bool operator[](const Option<bool>& option) const { return text(option) == "on"; }
    template <class Enum>
    requires std::is_enum_v<Enum> Enum operator[](const Option<Enum>& option) const {
        return static_cast<Enum>(choice(option));
    }

    /// An option as it was typed, for the widgets that show any.
    const std::string& text(const ViewOption& option) const;
    Names lines(const ViewOption& option) const;

    const Facts& options() const { return options_; }
    /// The flags of `isoscope export` for the common options that are not at their defaults, each after a space.
    std::string arguments() const;

private:
    std::size_t choice(const ViewOption& option) const;

    Facts options_;
};

}  // namespace isoscope
