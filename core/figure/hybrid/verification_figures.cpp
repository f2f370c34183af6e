// How predictions came out.
#include <fmt/format.h>

#include "core/analysis/hybrid/forecast.hpp"
#include "core/base/text.hpp"
#include "core/figure/builders.hpp"
#include "core/study/point_table.hpp"

namespace isoscope {
namespace {

using Style = Trace::Style;
constexpr double band = 0.05;

Figure against_measured(const Scene& scene, bool as_error) {
    const Series& series = *scene.entry.series;
    const auto predictions = predictions_in(scene.catalogue.snapshot(), series);
    std::size_t reduced = 0;
    Figure figure{.title = as_error ? "Error of predictions" : "Predicted against measured",
                  .caption = "Each prediction was stored before its run, and no model saw the point that it predicts.",
                  .x = {"Measured time", "measured_seconds", Axis::Unit::seconds, true},
                  .y = as_error ? Axis{"Error of the time (%)", "error_percent"}
                                : Axis{"Predicted time", "predicted_seconds", Axis::Unit::seconds, true}};
    Span times;
    // The default model is drawn last, on top.
    for (const ModelKind kind : {ModelKind::polynomial, ModelKind::calibrated}) {
        Trace trace{to_string(kind) + " model", Style::points, static_cast<int>(kind)};
        for (const Prediction& one : predictions) {
            if (one.model != to_string(kind) || !one.measured_seconds) continue;
            times.include(*one.measured_seconds);
            const std::string left_out = left_out_of(series, one);
            reduced += kind == ModelKind::calibrated && !left_out.empty() ? 1 : 0;
            trace.data.push_back(
                {*one.measured_seconds,
                 {.value = as_error ? 100 * one.error() : one.seconds, .note = one.extrapolated ? "extrapolated" : ""},
                 describe(one.problem, one.setup) + (left_out.empty() ? "" : ", " + left_out)});
        }
        if (trace.data.empty()) continue;
        const Accuracy accuracy = accuracy_of(predictions, kind);
        figure.caption +=
            fmt::format(" The {} model's median error is {:.1f}% and its 90th percentile {:.1f}%, over {} runs.",
                        to_string(kind), 100 * accuracy.median, 100 * accuracy.ninetieth_percentile, accuracy.points);
        figure.traces.push_back(std::move(trace));
    }
    if (times.empty()) {
        figure.why_empty =
            "No prediction has been run yet. Use Verify on the Hybrid page, or isoscope-cli hybrid --verify.";
        return figure;
    }
    if (reduced > 0) figure.caption += fmt::format(" In {} of them the runner left a device out.", reduced);
    Trace exact{"within 5%", Style::guide};
    for (const double seconds : {times.low / 1.2, times.high * 1.2}) {
        exact.data.push_back(
            {seconds, as_error ? Estimate{0, -100 * band, 100 * band, Origin::analytic}
                               : Estimate{seconds, seconds * (1 - band), seconds * (1 + band), Origin::analytic}});
    }
    figure.traces.push_back(exact);
    return figure;
}

}  // namespace

Figure predicted_figure(const Scene& scene) {
    return against_measured(scene, false);
}

Figure prediction_error_figure(const Scene& scene) {
    return against_measured(scene, true);
}

}  // namespace isoscope
