#include "core/figure/comparison_figure.hpp"

#include <algorithm>

#include "core/base/text.hpp"
#include "core/study/point.hpp"

namespace isoscope {

Figure comparison_figure(const Table& table) {
    Figure figure{.name = "comparison",
                  .title = "Time after, over time before",
                  .caption = "Median ratios of the times, with 95% intervals. Below 1 is faster.",
                  .x = {"Row of the table", "row"},
                  .y = {"After / before", "ratio", Axis::Unit::number, true, {0.9, 1.1}}};
    if (table.rows.empty()) {
        figure.why_empty = "Nothing is compared yet.";
        return figure;
    }
    const auto settings = std::span(table.columns).first(table.column("before"));
    const auto varies = [&](const std::string& name) {
        return std::ranges::count(settings, name) > 0 &&
               std::ranges::all_of(table.rows,
                                   [&](const auto& row) { return number_in(row[table.column(name)]) > 0; }) &&
               std::ranges::any_of(table.rows, [&](const auto& row) {
                   return row[table.column(name)] != table.rows.front()[table.column(name)];
               });
    };
    const std::string along = varies("n")         ? "n"
                              : varies("p")       ? "p"
                              : varies("threads") ? "threads"
                              : varies("batch")   ? "batch"
                                                  : "";
    if (!along.empty()) figure.x = {along == "n" ? "Problem size n" : along, along, Axis::Unit::count, true};
    // p follows from these.
    const auto is_in_p = [&](const std::string& name) {
        return (name == "threads" || name == "ranks") && std::ranges::count(settings, "p") > 0 &&
               !(varies("threads") && varies("ranks"));
    };
    Span drawn;
    for (const auto& row : table.rows) {
        const auto number = [&](const std::string& name) { return number_in(row[table.column(name)]).value_or(NAN); };
        Names words;
        for (const std::string& name : settings) {
            const auto differs = [&](const auto& other) {
                return other[table.column(name)] != row[table.column(name)];
            };
            if (name != along && !along.empty() && !is_in_p(name) && std::ranges::any_of(table.rows, differs))
                words.push_back(name + " = " + display(row[table.column(name)]));
        }
        if (std::isnan(number("ratio"))) continue;
        const std::string name = words.empty() ? "all points" : join(words, ", ");
        auto trace = std::ranges::find(figure.traces, name, &Trace::name);
        if (trace == figure.traces.end())
            trace = figure.traces.insert(trace, {name, along.empty() ? Trace::Style::points : Trace::Style::joined,
                                                 static_cast<int>(figure.traces.size())});
        trace->data.push_back(
            {along.empty() ? static_cast<double>(&row - table.rows.data() + 1) : number(along),
             {number("ratio"), number("low"), number("high"), parse_origin(exact_text(row[table.column("origin")]))},
             exact_text(row[table.column("verdict")])});
        drawn.include(trace->data.back().x);
    }
    for (Trace& trace : figure.traces) std::ranges::stable_sort(trace.data, {}, &Datum::x);
    const Estimate one{.value = 1, .origin = Origin::analytic};
    figure.traces.push_back({"no change", Trace::Style::guide, 0, {{drawn.low, one}, {drawn.high, one}}});
    return figure;
}

}  // namespace isoscope
