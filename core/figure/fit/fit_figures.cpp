#include "core/figure/fit/fit_figures.hpp"

#include <algorithm>

#include <fmt/format.h>

#include "core/base/error.hpp"
#include "core/base/size_kind.hpp"
#include "core/base/text.hpp"
#include "core/base/value_list.hpp"

namespace isoscope {
namespace {

using Style = Trace::Style;
constexpr std::size_t most_drawn_points = 1500;

Axis target_axis(const SubjectFit& fitted, const std::string& prefix) {
    const std::string& target = fitted.request.target;
    const auto [least, most] = std::ranges::minmax(fitted.fit.data.targets);
    return {prefix + " " + fitted.target_name(), slug(prefix),
            target.ends_with("seconds") && fitted.has_unit ? Axis::Unit::seconds : Axis::Unit::number,
            most > 8 * least};
}

/// "n = 64, kind = tiled", without one of the inputs.
std::string place_text(const Observations& data, const std::vector<double>& values, std::size_t left_out = -1) {
    std::vector<std::string> parts;
    for (std::size_t input = 0; input < values.size(); ++input) {
        if (input != left_out)
            parts.push_back(data.names[input] + " = " + display(input_cell(data, input, values[input])));
    }
    return join(parts, ", ");
}

std::string summary_of(const SubjectFit& fitted) {
    const Fit& fit = fitted.fit;
    const std::string start =
        fmt::format("The method is {}, on {} {} points{}.", fit.method, fit.data.size(), to_string(fitted.origin),
                    fitted.device.empty() ? "" : " of " + fitted.device);
    if (std::isnan(fit.cv_error)) return start + " They are too few to cross-validate.";
    return fmt::format("{} Its mean error is {:.3g}% at points that were held out{}.", start, 100 * fit.cv_error,
                       fitted.request.hold_out.empty() ? "" : ", all of one " + fitted.request.hold_out + " together");
}

Figure checked(const Scene& scene, const char* title, const std::function<void(Figure&, const SubjectFit&)>& fill) {
    const auto fitted = scene.catalogue.fit(scene.entry, scene.view);
    Figure figure{.title = title};
    try {
        if (!fitted->reason.empty()) throw InputError(fitted->reason);
        figure.caption = summary_of(*fitted);
        fill(figure, *fitted);
    } catch (const InputError& error) {
        figure.why_empty = fmt::format("There is no model: {}.", error.what());
    }
    return figure;
}

/// Those that have a held-out prediction, thinned.
std::vector<std::size_t> checked_rows(Figure& figure, const Fit& fit) {
    std::vector<std::size_t> rows;
    for (std::size_t row = 0; row < fit.held_out.size(); ++row) {
        if (fit.held_out[row] > 0) rows.push_back(row);
    }
    if (rows.empty()) throw InputError("there are too few points to hold any out");
    if (rows.size() > most_drawn_points)
        figure.caption += fmt::format(" Of {} points, {} are drawn.", rows.size(), most_drawn_points);
    return rows;
}

double residual_percent(const Fit& fit, std::size_t row) {
    return 100 * (fit.data.targets[row] / fit.held_out[row] - 1);
}

Trace straight_guide(const char* name, Span across, double slope, double intercept) {
    Trace guide{name, Style::guide};
    for (const double x : {across.low, across.high})
        guide.data.push_back({x, {.value = intercept + slope * x, .origin = Origin::analytic}});
    return guide;
}

/// Along a number: its values and those between them, and one more step.
std::vector<double> places_along(const std::vector<double>& levels, double chosen) {
    constexpr std::size_t count = 80;
    const double low = std::min(levels.front(), chosen);
    const double high = std::max(levels.back(), chosen);
    const auto are_all = [&](auto holds) { return std::ranges::all_of(levels, holds); };
    // A size between powers of two may be of another kind.
    const bool are_powers = low > 0 && are_all([](double x) { return x == std::exp2(std::round(std::log2(x))); });
    const bool are_whole = are_all([](double x) { return x == std::floor(x); });
    std::set<double> places{chosen};
    for (std::size_t i = 0; i <= count + (levels.size() > 2 ? count / 6 : 0); ++i) {
        const double part = static_cast<double>(i) / count;
        const double x = low > 0 ? low * std::pow(high / low, part) : std::lerp(low, high, part);
        places.insert(are_powers ? std::exp2(std::round(std::log2(x))) : are_whole ? std::round(x) : x);
    }
    return {places.begin(), places.end()};
}

void draw_what_if(Figure& figure, const SubjectFit& fitted, const View& view) {
    const Observations& data = fitted.fit.data;
    const std::size_t along = fitted.along(view);
    const auto levels = data.levels(along);
    auto values = fitted.point(view);
    const double chosen = values[along];
    const bool is_category = data.is_category(along);
    const bool is_log = !is_category && levels.front() > 0 && chosen > 0 && levels.back() >= 8 * levels.front();
    figure.x = {data.names[along], data.names[along], is_log ? Axis::Unit::count : Axis::Unit::number, is_log};
    for (const double level : is_category ? thinned(levels, 12) : std::vector<double>{})
        figure.x.marks.push_back({level, display(input_cell(data, along, level))});
    figure.y = target_axis(fitted, "Predicted");
    figure.y.label =
        fitted.request.target == "seconds" ? time_axis("Time", fitted.has_unit).label : fitted.request.target;
    figure.cursor_x = chosen;
    if (values.size() > 1) figure.caption += " At " + place_text(data, values, along) + ".";

    Trace model{"model", is_category ? Style::points : Style::line};
    for (double x : is_category ? levels : places_along(levels, chosen)) {
        if (fitted.fit.fft_size_input == along && x != chosen) x = next_size(size_kind(levels.front()), x);
        values[along] = x;
        model.data.push_back({x, fitted.fit.model->predict(values)});
    }
    Trace runs{"runs", Style::points, 1};
    for (std::size_t row = 0; row < data.size(); ++row) {
        values[along] = data.inputs[row][along];
        if (values == data.inputs[row])
            runs.data.push_back({values[along], {.value = data.targets[row], .origin = fitted.origin}});
    }
    runs.data = thinned(runs.data, most_drawn_points);
    figure.traces = {model, runs};
}

}  // namespace

Figure what_if_figure(const Scene& scene) {
    return checked(scene, "The model",
                   [&](Figure& figure, const SubjectFit& fitted) { draw_what_if(figure, fitted, scene.view); });
}

Figure actual_figure(const Scene& scene) {
    return checked(scene, "Predicted against actual", [](Figure& figure, const SubjectFit& fitted) {
        const Fit& fit = fitted.fit;
        figure.x = target_axis(fitted, "Actual");
        figure.y = target_axis(fitted, "Predicted");
        Trace points{"held-out points", Style::points};
        Span across;
        for (const std::size_t row : thinned(checked_rows(figure, fit), most_drawn_points)) {
            points.data.push_back(
                {fit.data.targets[row], {fit.held_out[row]}, place_text(fit.data, fit.data.inputs[row])});
            across.include(fit.data.targets[row]);
        }
        figure.traces = {points, straight_guide("exact", across, 1, 0)};
    });
}

Figure residuals_figure(const Scene& scene) {
    return checked(scene, "Residuals", [](Figure& figure, const SubjectFit& fitted) {
        const Fit& fit = fitted.fit;
        figure.caption += " A residual is the percentage by which the actual value exceeds the predicted one.";
        figure.x = target_axis(fitted, "Predicted");
        figure.y = {"Residual (%)", "residual_percent"};
        Trace points{"held-out points", Style::points};
        Span across;
        for (const std::size_t row : thinned(checked_rows(figure, fit), most_drawn_points)) {
            points.data.push_back(
                {fit.held_out[row], {residual_percent(fit, row)}, place_text(fit.data, fit.data.inputs[row])});
            across.include(fit.held_out[row]);
        }
        figure.traces = {points, straight_guide("exact", across, 0, 0)};
    });
}

Figure quantiles_figure(const Scene& scene) {
    return checked(scene, "Q–Q plot of the residuals", [](Figure& figure, const SubjectFit& fitted) {
        const Fit& fit = fitted.fit;
        figure.caption += " Normal residuals would follow the line through the quartiles.";
        figure.x = {"Quantile of the normal distribution", "normal_quantile"};
        figure.y = {"Residual (%)", "residual_percent"};
        auto rows = checked_rows(figure, fit);
        std::ranges::sort(rows, {}, [&](std::size_t row) { return residual_percent(fit, row); });
        Trace points{"held-out points", Style::points};
        for (const std::size_t row : rows)
            points.data.push_back(
                {normal_quantile((static_cast<double>(points.data.size()) + 0.5) / static_cast<double>(rows.size())),
                 {residual_percent(fit, row)},
                 place_text(fit.data, fit.data.inputs[row])});
        const Datum low = points.data[rows.size() / 4];
        const Datum high = points.data[rows.size() - 1 - rows.size() / 4];
        const double slope = high.x > low.x ? (high.y.value - low.y.value) / (high.x - low.x) : 0;
        points.data = thinned(points.data, most_drawn_points);
        figure.traces = {points, straight_guide("normal", {points.data.front().x, points.data.back().x}, slope,
                                                low.y.value - slope * low.x)};
    });
}

std::vector<Section> describe_fit(const Scene& scene) {
    const auto fitted = scene.catalogue.fit(scene.entry, scene.view);
    if (!fitted->reason.empty()) return {{"Model", {fmt::format("There is none: {}.", fitted->reason)}}};
    const Fit& fit = fitted->fit;
    const auto values = fitted->point(scene.view);
    const Estimate value = fit.model->predict(values);
    const Axis axis = target_axis(*fitted, "");
    const std::string answer =
        !value.exists()
            ? "no value"
            : axis.format(value.value) +
                  (value.low <= value.high
                       ? fmt::format(" (95% interval {} to {})", axis.format(value.low), axis.format(value.high))
                       : "");
    std::vector<Section> sections{
        {"What if",
         {fmt::format("At {}, the predicted {} is {}{}{}.", place_text(fit.data, values), fitted->target_name(), answer,
                      value.extrapolated ? ", extrapolated" : "", value.note.empty() ? "" : ": " + value.note)}},
        {"Model", {summary_of(*fitted)}, {fit.model->formula()}}};
    if (fit.model->formula().text.find(")·r") != std::string::npos)
        sections.back().paragraphs.emplace_back("r is the factor by which the nearest points lie off the law.");
    if (!fitted->suggestions.rows.empty())
        sections.push_back({.heading = "Measure next", .table = fitted->suggestions});
    const std::map<std::string, std::string> headings{{"constants", "Constants, with 95% intervals"},
                                                      {"coefficients", "Coefficients"},
                                                      {"anova", "Analysis of variance"},
                                                      {"screening", "Screening of the inputs"},
                                                      {"methods", "The methods compared"}};
    for (const auto& [name, table] : fit.reports) {
        Section& section = sections.emplace_back(Section{.heading = headings.at(name), .table = table});
        for (const auto& [fact, cell] : table.summary) section.paragraphs.push_back(fact + ": " + display(cell));
        if (name == "coefficients")
            section.paragraphs.emplace_back(
                "The terms were chosen on these same points, so the p-values flatter them.");
    }
    return sections;
}

}  // namespace isoscope
