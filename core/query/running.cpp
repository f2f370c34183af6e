#include "core/query/running.hpp"

#include <fmt/format.h>

#include "core/analysis/hybrid/forecast.hpp"
#include "core/base/error.hpp"
#include "core/study/point_table.hpp"

namespace isoscope {
namespace {

Answer::Ending ending_of(const SweepResult& result) {
    if (result.cancelled) return Answer::Ending::interrupted;
    return result.has_failures() ? Answer::Ending::failed : Answer::Ending::done;
}

}  // namespace

SweepResult run_points(const std::string& study, Host& host, std::span<const Task> tasks, const SweepOptions& options,
                       const Asker& asker) {
    Study store = Study::open_or_create(study, LockPatience{asker.stop, asker.observer.waiting});
    SweepResult result = run_sweep(store, host, tasks, options, asker.observer, asker.stop);
    if (result.reused > 0)
        asker.tell(
            fmt::format("{} of the points were measured before; `measure --again` visits them again", result.reused));
    if (result.cancelled) asker.tell("interrupted: every finished visit is kept, and the same command resumes");
    return result;
}

Answer answer_of(const SweepResult& result) {
    return {point_table(result.points), brief_point_columns(result.points), ending_of(result)};
}

void calibrate_first(const std::string& study, std::span<const Task> tasks, const SweepOptions& options,
                     const Asker& asker) {
    const auto missing = missing_calibration(Study::open(study).snapshot(), options.system, tasks);
    if (missing.empty()) return;
    asker.tell(fmt::format("calibrating first, with {} short runs", missing.size()));
    SweepOptions plain = options;
    plain.verify = false;
    Host host;
    const SweepResult result = run_points(study, host, missing, plain, asker);
    if (result.cancelled) throw Cancelled();
    if (result.has_failures()) throw RunError("the calibration did not finish, so nothing was verified");
}

void verify_rows(Answer& rows, const std::vector<std::optional<Task>>& tasks, ModelKind model,
                 const std::function<SweepResult(std::span<const Task>)>& run) {
    std::vector<Task> runnable;
    for (const auto& task : tasks) {
        if (task) runnable.push_back(*task);
    }
    const SweepResult result = run(runnable);
    rows.ending = ending_of(result);
    Table& table = rows.table;
    const auto predicted = table.column("predicted_seconds");
    const auto efficiency = table.column(
        std::ranges::count(table.columns, "predicted_efficiency") > 0 ? "predicted_efficiency" : "efficiency");
    const auto extrapolated = table.column("extrapolated");
    const auto reason = table.column("reason");
    for (std::size_t r = 0; r < table.rows.size(); ++r) {
        auto& row = table.rows[r];
        const auto is_ours = [&](const auto& record) { return tasks[r] == Task{record.problem, record.setup}; };
        std::vector<Cell> cells(6);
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
            cells[5] = shares_cell(*point);
        }
        row.insert(row.begin() + reason, cells.begin(), cells.end());
    }
    table.columns.insert(table.columns.begin() + reason, {"measured_seconds", "time_error", "measured_efficiency",
                                                          "polynomial_error", "run_note", "measured_shares"});
    for (const ModelKind kind : {ModelKind::calibrated, ModelKind::polynomial}) {
        const Accuracy accuracy = accuracy_of(result.predictions, kind);
        table.summary.emplace_back(to_string(kind) + "_median_error", number_cell(accuracy.median));
        table.summary.emplace_back(to_string(kind) + "_90th_percentile_error",
                                   number_cell(accuracy.ninetieth_percentile));
    }
}

}  // namespace isoscope
