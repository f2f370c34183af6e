#include "core/figure/read_out.hpp"

#include <fmt/format.h>

namespace isoscope {
namespace {

std::string place(const Axis& axis, double value) {
    return fmt::format("{} = {}", axis.column, axis.format(value));
}

std::string qualified(std::string text, const Estimate& value) {
    if (!value.exists()) return value.note.empty() ? "no value" : "no value: " + value.note;
    text += ", " + to_string(value.origin);
    if (value.extrapolated) text += ", extrapolated";
    if (value.is_best_case) text += ", from a lower bound on the time";
    return value.note.empty() ? text : text + ", " + value.note;
}

std::string describe(const Axis& axis, const Estimate& value) {
    std::string text = place(axis, value.value);
    if (value.low < value.high)
        text += fmt::format(" ({} {})", axis.format(value.low),
                            std::isinf(value.high) ? "or more" : "to " + axis.format(value.high));
    return qualified(text, value);
}

}  // namespace

std::string read_out(const Figure& figure, const Trace& trace, const Datum& datum) {
    std::string where = trace.name;
    if (!datum.label.empty() && !where.ends_with(datum.label)) where += ", " + datum.label;
    if (const std::string x = place(figure.x, datum.x); trace.style != Trace::Style::bars && x != datum.label)
        where += ", " + x;
    return where + "\n" + describe(figure.y, datum.y);
}

std::string read_out(const Figure& figure, const Marker& marker) {
    return fmt::format("{}, {}\n{}", marker.label, place(figure.x, marker.x), describe(figure.z, marker.z));
}

std::string read_out(const Figure& figure, std::size_t i, std::size_t j) {
    const Estimate& cell = figure.grid.at(i, j);
    const bool is_region = !figure.regions.empty() && cell.exists();
    return fmt::format(
        "{}, {}\n{}", figure.grid.row_labels[j], place(figure.x, figure.grid.x[i]),
        is_region ? qualified(figure.regions[static_cast<std::size_t>(cell.value)], cell) : describe(figure.z, cell));
}

}  // namespace isoscope
