#include "core/measure/verification.hpp"

#include <set>

#include "core/base/error.hpp"
#include "core/base/text.hpp"

namespace isoscope {

std::vector<Prediction> predict_unseen(const Snapshot& known, const std::string& system, std::span<const Task> tasks) {
    std::vector<Prediction> predictions;
    for (const ModelKind kind : {ModelKind::calibrated, ModelKind::polynomial}) {
        Forecaster from_all(known, system, kind);
        const auto predict = [&](const Task& task) {
            const auto is_it = [&](const Point& point) {
                return point.problem == task.problem && point.setup == task.setup && point.system == system;
            };
            // No model learns from a hybrid's ordinary runs, and HybridModel itself passes over a calibration run.
            if (task.setup.device.is_hybrid() || std::ranges::none_of(known.points, is_it))
                return from_all.predict(task.problem, task.setup);
            Snapshot others = known;
            std::erase_if(others.points, is_it);
            return Forecaster(others, system, kind).predict(task.problem, task.setup);
        };
        for (const Task& task : tasks) {
            try {
                const Estimate seconds = predict(task).seconds;
                predictions.push_back({0, system, task.problem, task.setup, to_string(kind), seconds.value,
                                       seconds.extrapolated, utc_now()});
            } catch (const InputError&) {
                if (kind == ModelKind::calibrated) throw;
            }
        }
    }
    return predictions;
}

std::vector<Task> plan_calibration(const SoloModels& models, const HybridModel& system) {
    std::vector<Task> tasks;
    if (system.members().size() < 2) return tasks;
    for (const Problem& problem : calibration_problems(models, system)) {
        tasks.push_back({problem, system.setup()});
        tasks.back().setup.set(setting::split, "calibration");
    }
    return tasks;
}

std::vector<Task> require_calibration(std::vector<Task> tasks) {
    if (tasks.empty())
        throw InputError("there is nothing to calibrate: at no measured size would two devices both get work");
    return tasks;
}

std::vector<Task> contending_tasks(std::span<const Task> tasks) {
    std::vector<Task> chosen;
    std::ranges::copy_if(tasks, std::back_inserter(chosen),
                         [](const Task& task) { return find_workload(task.problem.workload).streams_memory; });
    return chosen;
}

std::vector<Task> missing_calibration(const Snapshot& known, const std::string& system, std::span<const Task> tasks) {
    Forecaster forecaster(known, system, ModelKind::calibrated);
    std::set<Task> missing;
    for (const Task& task : tasks) {
        if (!task.setup.device.is_hybrid()) continue;
        const SoloModels& models = forecaster.models_for(task.problem, task.setup);
        const HybridModel hybrid(models, members_of(models, task.setup));
        const auto is_cut_short = [&](const Point* point) {
            return point->setup.word(setting::split) == "calibration" && !point->is_finished();
        };
        if (hybrid.is_calibrated() && std::ranges::none_of(models.series.points, is_cut_short)) continue;
        std::ranges::copy(plan_calibration(models, hybrid), std::inserter(missing, missing.end()));
    }
    return {missing.begin(), missing.end()};
}

}  // namespace isoscope
