#include "core/figure/comparison_figure.hpp"

#include <algorithm>

#include "core/base/text.hpp"
#include "core/study/point.hpp"

namespace isoscope {

Figure comparison_figure(const Table& table) {
    Figure figure{.name = "comparison",
                  .title = "Time after, over time before",
                  .caption = "Ratios of median times, with 95% intervals. Below 1 is faster.",
                  .x = {"Row of the table", "row"},
                  .y = {"After / before", "ratio", Axis::Unit::number, true, {0.9, 1.1}}};
    if (table.rows.empty()) {
        figure.why_empty = "Nothing is compared yet.";
        return figure;
    }
    for (int colour = 0; const std::string verdict : {"unclear", "slower", "faster"}) {
        Trace trace{verdict, Trace::Style::points, colour++};
        for (std::size_t row = 0; row < table.rows.size(); ++row) {
            const auto& cells = table.rows[row];
            if (cells[table.column("verdict")] != Cell{verdict}) continue;
            const auto number = [&](const char* name) { return number_in(cells[table.column(name)]).value_or(NAN); };
            Names settings;
            for (std::ptrdiff_t k = 0; k < table.column("before"); ++k)
                settings.push_back(table.columns[k] + " = " + display(cells[k]));
            const Origin origin = parse_origin(exact_text(cells[table.column("origin")]));
            trace.data.push_back({static_cast<double>(row + 1),
                                  {number("ratio"), number("low"), number("high"), origin},
                                  join(settings, ", ")});
        }
        if (!trace.data.empty()) figure.traces.push_back(std::move(trace));
    }
    const Estimate one{.value = 1, .origin = Origin::analytic};
    figure.traces.push_back(
        {"no change", Trace::Style::guide, 0, {{0, one}, {static_cast<double>(table.rows.size() + 1), one}}});
    return figure;
}

}  // namespace isoscope
