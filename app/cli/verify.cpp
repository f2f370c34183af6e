#include "app/cli/verify.hpp"

#include <fmt/format.h>

#include "app/progress_bar.hpp"
#include "core/analysis/forecast.hpp"
#include "core/study/point_table.hpp"

namespace isoscope {
namespace {

int status_of(const SweepResult& result) {
    if (result.cancelled) return exit_interrupted;
    return std::ranges::count(result.points, Status::failed, &Point::status) > 0 ? exit_failed : 0;
}

}  // namespace

SweepResult run_points(const std::string& study, Host& host, std::span<const Task> tasks, const SweepOptions& options,
                       const Interruption& interruption) {
    Study store = Study::open_or_create(study);
    SweepResult result = run_sweep(store, host, tasks, options, ProgressBar().observer(), interruption.token());
    if (result.reused > 0)
        fmt::print(stderr, "{} of the points were measured before; `measure --again` adds samples to them\n",
                   result.reused);
    if (result.cancelled)
        fmt::print(stderr, "interrupted: every finished point is kept, and the same command resumes\n");
    return result;
}

Outcome outcome_of(const SweepResult& result) {
    return {point_table(result.points), status_of(result), brief_point_columns(result.points)};
}

CLI::Option* VerifyOptions::add_options(CLI::App& app) {
    add_sampling_options(app, sweep);
    return app.add_flag_callback(
        "--verify", [this] { sweep.verify = true; },
        "Store the predictions, then run them, and store how they came out");
}

void verify_rows(Outcome& outcome, const std::vector<std::optional<Task>>& tasks, ModelKind model,
                 const std::function<SweepResult(std::span<const Task>)>& run) {
    std::vector<Task> runnable;
    for (const auto& task : tasks) {
        if (task) runnable.push_back(*task);
    }
    const SweepResult result = run(runnable);
    outcome.status = status_of(result);

    Table& table = outcome.table;
    const auto column = [&](const char* name) {
        return std::ranges::find(table.columns, name) - table.columns.begin();
    };
    const auto predicted = column("predicted_seconds");
    const auto efficiency = column("efficiency");
    const auto extrapolated = column("extrapolated");
    const auto reason = column("reason");
    for (std::size_t r = 0; r < table.rows.size(); ++r) {
        auto& row = table.rows[r];
        const auto is_ours = [&](const auto& record) { return tasks[r] == Task{record.problem, record.setup}; };
        std::vector<Cell> cells(5);
        for (const Prediction& prediction : result.predictions) {
            if (!is_ours(prediction) || !prediction.measured_seconds) continue;
            if (prediction.model == to_string(ModelKind::polynomial)) cells[3] = prediction.error();
            if (prediction.model != to_string(model)) continue;
            // Either efficiency is a time that does not depend on this run, over the run's own.
            const double ideal_seconds = number_in(row[efficiency]).value() * number_in(row[predicted]).value();
            row[predicted] = prediction.seconds;
            row[efficiency] = ideal_seconds / prediction.seconds;
            if (prediction.extrapolated) row[extrapolated] = true;
            cells[0] = *prediction.measured_seconds;
            cells[1] = prediction.error();
            cells[2] = ideal_seconds / *prediction.measured_seconds;
        }
        if (const auto point = std::ranges::find_if(result.points, is_ours); point != result.points.end()) {
            if (cells[0] == Cell{}) row[reason] = text_cell(point->reason + point->note);
            cells[4] = text_cell(point->left_out());
        }
        row.insert(row.begin() + reason, cells.begin(), cells.end());
    }
    table.columns.insert(table.columns.begin() + reason,
                         {"measured_seconds", "time_error", "measured_efficiency", "polynomial_error", "run_note"});
    for (const ModelKind kind : {ModelKind::calibrated, ModelKind::polynomial}) {
        const Accuracy accuracy = accuracy_of(result.predictions, kind);
        table.summary.emplace_back(to_string(kind) + "_median_error", number_cell(accuracy.median));
        table.summary.emplace_back(to_string(kind) + "_90th_percentile_error",
                                   number_cell(accuracy.ninetieth_percentile));
    }
}

}  // namespace isoscope
