#include <fmt/format.h>

#include "app/cli/command.hpp"
#include "app/cli/input_file.hpp"
#include "app/cli/verify.hpp"
#include "core/base/error.hpp"
#include "core/base/text.hpp"
#include "core/base/value_list.hpp"
#include "core/measure/verification.hpp"

namespace isoscope {
namespace {

struct Options {
    std::string study;
    Selection selection;
    std::string devices;
    std::string threads;
    std::string sms;
    std::string split = "stealing";
    std::string n;
    std::string batch = "1";
    std::string efficiency;
    std::string kind = "marked";
    std::string model = "calibrated";
    bool calibrate = false;
    VerifyOptions verify;
};

/// One row to be. A problem's size is 0 where it is to be solved for.
struct Question {
    Problem problem;
    Setup setup;
    double target = NAN;
};

std::vector<std::int64_t> counts_or_none(const std::string& list, const char* what, std::int64_t most = 1LL << 53) {
    return list.empty() ? std::vector<std::int64_t>{0} : parse_counts(list, what, most);
}

/// `kind` is a family of the points that were selected.
std::vector<Question> questions_of(const Options& options, const Family& kind, const std::string& devices, Host& host) {
    const bool by_batch = kind.workload().divides_by_batch;
    const bool solves = !options.efficiency.empty() || options.calibrate;
    if (!solves && options.n.empty())
        throw InputError("give --n for times, or --efficiency for the size that holds it");
    if (solves && by_batch == options.n.empty())
        throw InputError(by_batch ? "give --n: a hybrid divides the batch, which is then found for each n"
                                  : "n is what is found here: leave out --n");
    if (solves && by_batch && options.batch != "1")
        throw InputError("the batch is what is found here: leave out --batch");
    const auto sizes = counts_or_none(options.n, "n");
    const auto batches = counts_or_none(solves && by_batch ? "" : options.batch, "batch");
    const auto targets = options.efficiency.empty() ? std::vector<double>{NAN} : parse_efficiencies(options.efficiency);
    const auto threads = counts_or_none(options.threads, "threads", max_threads);
    const auto sms = counts_or_none(options.sms, "sms", max_threads);
    const std::size_t members = parse_device(devices).size();
    const auto splits = split(members > 1 ? options.split : "", ',');
    check_row_count(sizes.size() * batches.size(), targets.size() * threads.size() * sms.size() * splits.size());

    std::vector<Setup> setups;
    for (const auto thread_count : threads) {
        for (const auto sm_count : sms) {
            for (const std::string& shares : splits) {
                Setup setup{devices, static_cast<int>(thread_count), static_cast<int>(sm_count)};
                if (members > 1)
                    setup.split = canonical_split(shares, options.devices.empty() ? devices : options.devices);
                setups.push_back(options.verify.sweep.verify && sm_count > 0 ? as_granted(host, {{}, setup}).setup
                                                                             : setup);
            }
        }
    }
    std::vector<Question> questions;
    for (const Setup& setup : setups) {
        for (const auto n : sizes) {
            for (const auto batch : batches) {
                for (const double target : targets)
                    questions.push_back(
                        {{kind.problem.workload, n, batch, kind.problem.precision, kind.problem.placement},
                         setup,
                         target});
            }
        }
    }
    return questions;
}

/// Fills in the question, and returns its cells up to the reason. Throws Unrunnable for an efficiency out of reach.
std::vector<Cell> answer(Forecaster& forecaster, Question& question, EfficiencyKind kind) {
    const SoloModels& models = forecaster.models_for(question.problem, question.setup);
    const HybridModel system(models,
                             find_members(models, question.setup.device, question.setup.threads, question.setup.sms));
    const std::string split = question.setup.split;
    question.setup = system.setup();
    question.setup.split = split;
    if (!std::isnan(question.target)) {
        const Estimate size = system.required_size(question.target, kind, split_weights(split));
        if (!size.exists() || size.is_bound) throw Unrunnable(size.note);
        question.problem = models.family.problem_at(size.value);
    }
    const HybridPrediction prediction = forecaster.predict(question.problem, question.setup);
    const Estimate efficiency = system.efficiency(prediction, models.family.size_of(question.problem), kind);
    std::vector<Cell> cells(prediction.shares.begin(), prediction.shares.end());
    cells.insert(cells.end(),
                 {prediction.seconds.value, prediction.best_solo_seconds.value / prediction.seconds.value,
                  efficiency.value, system.p(), efficiency.extrapolated || prediction.best_solo_seconds.extrapolated,
                  system.label(), static_cast<std::int64_t>(system.contention().runs())});
    for (const SoloModel* member : system.members()) cells.emplace_back(member->marked_speed);
    cells.emplace_back(models.unit_speed);
    return cells;
}

std::vector<Task> calibration_tasks(Forecaster& forecaster, const std::vector<Question>& questions) {
    std::vector<Task> tasks;
    for (const auto& [problem, setup, target] : questions) {
        const SoloModels& models = forecaster.models_for(problem, setup);
        const HybridModel hybrid(models, find_members(models, setup.device, setup.threads, setup.sms));
        std::ranges::copy(plan_calibration(models, hybrid), std::back_inserter(tasks));
    }
    if (tasks.empty())
        throw InputError("there is nothing to calibrate: at no measured size would two devices both get work");
    return tasks;
}

void warn_of_idle_counts(const Options& options, const std::string& devices) {
    const auto names = parse_device(devices);
    if (!options.threads.empty() &&
        std::ranges::none_of(names, [](const DeviceName& name) { return name.is_cpu() && name.cores == 0; }))
        warn({"--threads changes nothing in " + devices + ": it is for cpu, and a group uses all its cores"});
    if (!options.sms.empty() && std::ranges::none_of(names, &DeviceName::is_cuda))
        warn({"--sms changes nothing in " + devices + ": it is for CUDA devices"});
}

Outcome hybrid(const Options& options) {
    std::optional<Interruption> interruption;
    if (options.calibrate || options.verify.sweep.verify) interruption.emplace();
    const EfficiencyKind kind = parse_efficiency_kind(options.kind);
    const ModelKind model = parse_model_kind(options.model);
    const Snapshot snapshot = read_study(options.study, options.selection);
    require_one_kind(snapshot);
    const auto families = find_families(snapshot);
    const Family& first = families.front();
    const std::string devices =
        options.devices.empty() ? whole_system(SoloModels(snapshot, first)) : canonical_device(options.devices);
    if (devices.empty()) throw InputError("no device has run alone: measure each one first");
    for (const Family& family : families) warn_of(family);
    if (const std::string overlap = snapshot.system(first.system).overlap_in(devices); !overlap.empty())
        warn({overlap});
    warn_of_idle_counts(options, devices);
    Host host;
    Forecaster forecaster(snapshot, first.system, model);
    auto questions = questions_of(options, first, devices, host);
    SweepOptions sweep = options.verify.sweep;
    sweep.system = first.system;
    const auto run = [&](std::span<const Task> tasks) {
        return run_points(options.study, host, tasks, sweep, interruption.value());
    };
    if (options.calibrate) return outcome_of(run(calibration_tasks(forecaster, questions)));

    Outcome outcome{{.columns = {"target_efficiency", "n", "batch", "threads", "sms", "split"},
                     .summary = {{"origin", to_string(Origin::predicted)},
                                 {"model", to_string(model)},
                                 {"speedup_baseline", "the fastest device alone, transfers included"},
                                 {"efficiency_kind", definition(kind)},
                                 {"speed_unit", first.workload().work_unit + "/s"}}}};
    auto& columns = outcome.table.columns;
    for (const std::string& id : split(devices, '+')) columns.push_back("share_" + id);
    columns.insert(columns.end(), {"predicted_seconds", "speedup", "efficiency", "p", "extrapolated", "configuration",
                                   "calibration_runs"});
    for (const std::string& id : split(devices, '+')) columns.push_back("marked_speed_" + id);
    columns.insert(columns.end(), {"core_speed", "reason"});

    std::vector<std::string> objections;
    std::vector<std::optional<Task>> tasks;
    for (Question& question : questions) {
        std::vector<Cell> cells;
        std::string reason;
        try {
            cells = answer(forecaster, question, kind);
        } catch (const InputError& error) {
            reason = objections.emplace_back(error.what());
        } catch (const Unrunnable& error) {
            reason = error.what();
        }
        const auto& [problem, setup, target] = question;
        cells.insert(cells.begin(), {number_cell(target), count_cell(problem.n), count_cell(problem.batch),
                                     count_cell(setup.threads), count_cell(setup.sms), text_cell(setup.split)});
        cells.resize(columns.size() - 1);
        cells.push_back(text_cell(reason));
        outcome.table.rows.push_back(std::move(cells));
        tasks.push_back(reason.empty() ? std::optional(Task{problem, setup}) : std::nullopt);
    }
    if (objections.size() == questions.size()) throw InputError(objections.front());
    if (options.verify.sweep.verify) verify_rows(outcome, tasks, model, run);
    std::ranges::copy_if(columns, std::back_inserter(outcome.brief), [](const std::string& name) {
        return name != "core_speed" && name != "configuration" && !name.starts_with("marked_speed");
    });
    return outcome;
}

}  // namespace

Command hybrid_command(CLI::App& app) {
    const auto options = std::make_shared<Options>();
    app.add_option("study", options->study, "A study in which each device has run alone")->required();
    app.add_option("--devices", options->devices, "Such as cpu+cuda:0; all of the study's if not given");
    app.add_option("--threads", options->threads,
                   "LIST of the CPU's threads; the most that were measured if not given");
    app.add_option("--sms", options->sms,
                   "LIST of the GPU's multiprocessors; the most that were measured if not given");
    app.add_option("--split", options->split,
                   "stealing, model, or fixed shares such as 30:70; several, with commas between")
        ->capture_default_str();
    app.add_option("--n", options->n, "LIST of sizes");
    app.add_option("--batch", options->batch, "LIST of batches")->capture_default_str();
    auto* efficiency =
        app.add_option("--efficiency", options->efficiency, "LIST of efficiencies, to find the smallest problem for");
    add_model_options(app, options->kind, options->model);
    auto* verify = options->verify.add_options(app);
    app.add_flag("--calibrate", options->calibrate,
                 "Make up to five short runs of the hybrid, from which the model learns its contention")
        ->excludes(efficiency, verify);
    add_selection_options(app, options->selection);
    app.footer(R"(Examples:
  isoscope-cli hybrid my.isoscope --workload fft --n 1024 --calibrate
  isoscope-cli hybrid my.isoscope --workload fft --n 1024 --batch 3000,50000 --threads 6,12 --verify
  isoscope-cli hybrid my.isoscope --workload dft --devices cpu+cuda:0 --sms 16,64 --efficiency 0.5,0.8)");
    return [options] { return hybrid(*options); };
}

}  // namespace isoscope
