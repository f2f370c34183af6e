#include "core/measure/verification.hpp"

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
            if (task.setup.is_hybrid() || std::ranges::none_of(known.points, is_it))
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
        tasks.back().setup.split = "calibration";
    }
    return tasks;
}

}  // namespace isoscope
