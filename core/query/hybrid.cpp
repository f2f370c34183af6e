#include "core/query/hybrid.hpp"

#include <fmt/format.h>

#include "core/base/error.hpp"
#include "core/base/text.hpp"
#include "core/base/value_list.hpp"
#include "core/measure/verification.hpp"

namespace isoscope {
namespace {

/// One row to be. A problem's size is 0 where it is to be solved for.
struct Question {
    Problem problem;
    Setup setup;
    double target = NAN;
};

std::vector<std::int64_t> counts_or_none(const std::string& list, const char* what, std::int64_t most = 1LL << 53) {
    return list.empty() ? std::vector<std::int64_t>{0} : parse_counts(list, what, most);
}

/// `kind` is a series of the points that were selected.
std::vector<Question> questions_of(const HybridQuery& query, const Series& kind, bool has_single_transforms,
                                   const DeviceSet& devices, Host& host) {
    const bool solves = !query.efficiency.empty() || query.calibrate;
    const bool by_batch = kind.workload().divides_by_batch && !(solves && query.sizes.empty() && has_single_transforms);
    if (!solves && query.sizes.empty())
        throw InputError("give --n for times, or --efficiency for the size that holds it");
    if (solves && by_batch == query.sizes.empty())
        throw InputError(by_batch ? "give --n: a hybrid divides the batch, which is then found for each n"
                                  : "n is what is found here: leave out --n");
    if (solves && by_batch && query.batch != "1")
        throw InputError("the batch is what is found here: leave out --batch");
    const auto sizes =
        query.sizes.empty() ? std::vector<std::int64_t>{0} : query.sizes.points(kind.problem.proportions);
    const auto batches = counts_or_none(solves && by_batch ? "" : query.batch, "batch");
    const auto targets = query.efficiency.empty() ? std::vector<double>{NAN} : parse_efficiencies(query.efficiency);
    const auto threads = counts_or_none(query.threads, "threads", max_threads);
    const auto sms = counts_or_none(query.sms, "sms", max_threads);
    const auto splits = devices.is_hybrid() ? setting::split.parse(query.split, devices) : std::vector<Cell>(1);
    check_row_count(sizes.size() * batches.size(), targets.size() * threads.size() * sms.size() * splits.size());

    std::vector<Setup> setups;
    for (const auto thread_count : threads) {
        for (const auto sm_count : sms) {
            for (const Cell& shares : splits) {
                const Setup setup = Setup{devices}
                                        .with(setting::threads, thread_count)
                                        .with(setting::sms, sm_count)
                                        .with(setting::split, shares);
                setups.push_back(query.sweep.verify && sm_count > 0 ? as_granted(host, {{}, setup}).setup : setup);
            }
        }
    }
    std::vector<Question> questions;
    for (const Setup& setup : setups) {
        for (const auto n : sizes) {
            for (const auto batch : batches) {
                for (const double target : targets)
                    questions.push_back({{kind.problem.workload, n, batch, kind.problem.precision,
                                          kind.problem.placement, kind.problem.transform, kind.problem.proportions},
                                         setup,
                                         target});
            }
        }
    }
    return questions;
}

/// Fills in the question, and returns its cells up to the reason. Throws Unrunnable for an efficiency out of reach.
std::vector<Cell> predicted_cells(Forecaster& forecaster, Question& question, EfficiencyKind kind) {
    const SoloModels& models = forecaster.models_for(question.problem, question.setup);
    const HybridModel system(
        models, find_members(models, question.setup.device, question.setup.threads(), question.setup.sms()));
    const std::string split = question.setup.word(setting::split);
    question.setup = system.setup().with(setting::split, split);
    RequiredSize size;
    if (!std::isnan(question.target)) {
        size = system.whole_size_for(question.target, kind, split_weights(split));
        if (!size.exists() || size.is_bound) throw Unrunnable(size.note);
        question.problem = models.series.problem_at(size.value);
    }
    const HybridPrediction prediction = forecaster.predict(question.problem, question.setup);
    const Estimate efficiency = system.efficiency(prediction, models.series.size_of(question.problem), kind);
    std::vector<Cell> cells(prediction.shares.begin(), prediction.shares.end());
    cells.insert(
        cells.end(),
        {prediction.seconds.value, prediction.best_solo_seconds.value / prediction.seconds.value, efficiency.value,
         system.p(), efficiency.extrapolated || prediction.best_solo_seconds.extrapolated,
         prediction.seconds.is_best_case, system.label(), static_cast<std::int64_t>(system.contention().runs())});
    for (const SoloModel* member : system.members()) cells.emplace_back(member->marked_speed);
    cells.insert(cells.end(), {models.unit_speed, models.unit_name, number_cell(prediction.seconds.low),
                               number_cell(prediction.seconds.high), number_cell(std::floor(size.low)),
                               number_cell(std::ceil(size.high))});
    return cells;
}

/// The system that a question is about, at any size.
Task system_of(Forecaster& forecaster, const Question& question) {
    const auto& [problem, setup, target] = question;
    const SoloModels& models = forecaster.models_for(problem, setup);
    return {problem, HybridModel(models, find_members(models, setup.device, setup.threads(), setup.sms())).setup()};
}

std::vector<Task> calibration_tasks(Forecaster& forecaster, const std::vector<Question>& questions) {
    std::vector<Task> tasks;
    for (const Question& question : questions) {
        const auto [problem, setup] = system_of(forecaster, question);
        const SoloModels& models = forecaster.models_for(problem, setup);
        std::ranges::copy(plan_calibration(models, {models, members_of(models, setup)}), std::back_inserter(tasks));
    }
    return require_calibration(tasks);
}

/// Says in the summary what every row rests on.
void name_the_basis(Table& table) {
    const auto first_cell = [&](const char* name,
                                const std::function<bool(const Cell&)>& is_notable) -> std::optional<Cell> {
        const auto column = table.column(name);
        const auto row = std::ranges::find_if(table.rows, [&](const auto& cells) { return is_notable(cells[column]); });
        return row == table.rows.end() ? std::nullopt : std::optional((*row)[column]);
    };
    if (const auto unit = first_cell("core_speed_of", [](const Cell& cell) { return cell != Cell{}; }))
        table.summary.emplace_back("unit_of_p", *unit);
    if (!first_cell("lower_bound", [](const Cell& cell) { return cell == Cell{true}; })) return;
    Cell& model = std::ranges::find(table.summary, "model", [](const auto& entry) { return entry.first; })->second;
    if (model == Cell{to_string(ModelKind::calibrated)})
        model = "uncalibrated: a lower bound on the time, until --calibrate";
}

void warn_of_idle_counts(const HybridQuery& query, const DeviceSet& devices, const Asker& asker) {
    const auto& names = devices.members();
    if (!query.threads.empty() &&
        std::ranges::none_of(names, [](const DeviceName& name) { return name.is_cpu() && name.cores == 0; }))
        asker.warn("--threads changes nothing in " + devices.name() +
                   ": it is for cpu, and a group uses all its cores");
    if (!query.sms.empty() && std::ranges::none_of(names, &DeviceName::is_cuda))
        asker.warn("--sms changes nothing in " + devices.name() + ": it is for CUDA devices");
}

}  // namespace

Answer answer(const HybridQuery& query, const Asker& asker) {
    const EfficiencyKind kind = parse_efficiency_kind(query.kind);
    const ModelKind model = parse_model_kind(query.model);
    const Selection selection = with_shape(query.selection, query.sizes);
    Snapshot snapshot = read_study(query.study, selection);
    require_one_kind(snapshot);
    const auto all_series = find_series(snapshot);
    Series first = all_series.front();
    first.points.clear();
    const std::string typed =
        query.devices.empty() ? whole_system(SoloModels(snapshot, all_series.front())) : query.devices;
    if (typed.empty()) throw InputError("no device has run alone: measure each one first");
    const DeviceSet devices(typed);
    for (const Series& series : all_series)
        if (!series.warning.empty()) asker.warn(series.warning);
    if (const std::string overlap = snapshot.system(first.system).overlap_in(devices); !overlap.empty())
        asker.warn(overlap);
    warn_of_idle_counts(query, devices, asker);
    Host host;
    std::optional<Forecaster> forecaster(std::in_place, snapshot, first.system, model);
    auto questions =
        questions_of(query, first, std::ranges::any_of(all_series, &Series::shares_transform), devices, host);
    SweepOptions sweep = query.sweep;
    sweep.system = first.system;
    const auto run = [&](std::span<const Task> tasks) { return run_points(query.study, host, tasks, sweep, asker); };
    if (query.calibrate) return answer_of(run(calibration_tasks(*forecaster, questions)));
    if (sweep.verify && first.workload().streams_memory) {
        std::vector<Task> systems;
        for (const Question& question : questions) {
            try {
                systems.push_back(system_of(*forecaster, question));
            } catch (const InputError&) {
                continue;  // its row gives the reason
            }
        }
        calibrate_first(query.study, systems, sweep, asker);
        snapshot = read_study(query.study, selection);
        forecaster.emplace(snapshot, first.system, model);
    }

    Answer result{{.columns = {"target_efficiency", "n", "shape", "batch", "threads", "sms", "split"},
                   .summary = {{"origin", to_string(Origin::predicted)},
                               {"model", to_string(model)},
                               {"speedup_baseline", "the fastest device alone, transfers included"},
                               {"efficiency_kind", definition(kind)},
                               {"speed_unit", first.workload().work_unit + "/s"}}}};
    auto& columns = result.table.columns;
    for (const DeviceName& member : devices.members()) columns.push_back("share_" + member.id());
    columns.insert(columns.end(), {"predicted_seconds", "speedup", "efficiency", "p", "extrapolated", "lower_bound",
                                   "configuration", "calibration_runs"});
    for (const DeviceName& member : devices.members()) columns.push_back("marked_speed_" + member.id());
    columns.insert(columns.end(), {"core_speed", "core_speed_of", "predicted_low", "predicted_high", "required_low",
                                   "required_high", "reason"});

    std::vector<std::string> objections;
    std::vector<std::optional<Task>> tasks;
    for (Question& question : questions) {
        std::vector<Cell> cells;
        std::string reason;
        try {
            cells = predicted_cells(*forecaster, question, kind);
        } catch (const InputError& error) {
            reason = objections.emplace_back(error.what());
        } catch (const Unrunnable& error) {
            reason = error.what();
        }
        const auto& [problem, setup, target] = question;
        cells.insert(cells.begin(),
                     {number_cell(target), count_cell(problem.n),
                      problem.n > 0 ? setting::shape.get(problem, setup) : Cell{}, count_cell(problem.batch),
                      count_cell(setup.threads()), count_cell(setup.sms()), text_cell(setup.word(setting::split))});
        cells.resize(columns.size() - 1);
        cells.push_back(text_cell(reason));
        result.table.rows.push_back(std::move(cells));
        tasks.push_back(reason.empty() ? std::optional(Task{problem, setup}) : std::nullopt);
    }
    if (objections.size() == questions.size()) throw InputError(objections.front());
    name_the_basis(result.table);
    if (query.sweep.verify) verify_rows(result, tasks, model, run);
    if (query.sweep.verify && std::ranges::none_of(tasks, &std::optional<Task>::has_value))
        asker.warn(
            "nothing was run, because no row has a prediction: see its reason. If the times alone were noisy, add "
            "visits with measure --again");
    std::ranges::copy_if(columns, std::back_inserter(result.brief), [&](const std::string& name) {
        return (name != "shape" || !first.problem.proportions.empty()) && !name.starts_with("core_speed") &&
               name != "configuration" && name != "predicted_low" && name != "predicted_high" &&
               !name.starts_with("marked_speed");
    });
    return result;
}

}  // namespace isoscope
