#include <fmt/format.h>

#include "app/cli/command.hpp"
#include "core/analysis/hybrid_model.hpp"
#include "core/analysis/isoefficiency.hpp"
#include "core/base/error.hpp"
#include "core/base/text.hpp"
#include "core/base/value_list.hpp"

namespace isoscope {
namespace {

struct Options {
    std::string study;
    Selection selection;
    std::string devices;
    int threads = 0;
    int sms = 0;
    std::string n;
    std::string batch = "1";
    std::string efficiency;
    std::string kind = "marked";
};

/// Fits each family once, when a problem first needs it.
class Predictor {
public:
    explicit Predictor(const Options& options)
        : options_(options), snapshot_(read_study(options.study, options.selection)) {
        require_one_kind(snapshot_);
        families_ = find_families(snapshot_);
        devices_ =
            options.devices.empty() ? whole_system(models_of(families_.front())) : canonical_device(options.devices);
        if (devices_.empty()) throw InputError("no device has run alone: measure each one first");
    }

    const std::string& devices() const { return devices_; }
    const Workload& workload() const { return find_workload(families_.front().problem.workload); }

    /// The family in which only the size differs from this problem. Throws InputError if there is none.
    const SoloModels& models_for(std::int64_t n, std::int64_t batch) {
        const Family::Axis usual = workload().divides_by_batch ? Family::Axis::batch : Family::Axis::n;
        const Family* found = nullptr;
        for (const Family& family : families_) {
            const bool fits = family.axis == Family::Axis::n ? family.problem.batch == batch : family.problem.n == n;
            if (fits && (found == nullptr || family.axis == usual)) found = &family;
        }
        if (found == nullptr)
            throw InputError(fmt::format(
                "the study has neither several batches at n = {} nor several sizes at batch {}: measure one of those",
                n, batch));
        return models_of(*found);
    }

    HybridModel system(const SoloModels& models) const {
        return {models, find_members(models, devices_, options_.threads, options_.sms)};
    }

private:
    const SoloModels& models_of(const Family& family) {
        return models_.try_emplace(&family, snapshot_, family).first->second;
    }

    const Options& options_;
    Snapshot snapshot_;
    std::vector<Family> families_;
    std::map<const Family*, SoloModels> models_;
    std::string devices_;
};

/// Everything after n and batch. Throws InputError if there is no prediction.
std::vector<Cell> prediction_cells(const SoloModels& models, const HybridModel& system, double size,
                                   EfficiencyKind kind) {
    const HybridPrediction prediction = system.predict(size);
    if (!prediction.seconds.exists()) throw InputError(prediction.seconds.note);
    const Estimate efficiency = system.efficiency(prediction, size, kind);
    std::vector<Cell> cells(prediction.shares.begin(), prediction.shares.end());
    cells.insert(cells.end(), {prediction.seconds.value, prediction.best_solo_seconds.value / prediction.seconds.value,
                               efficiency.value, system.p(),
                               efficiency.extrapolated || prediction.best_solo_seconds.extrapolated, system.label()});
    for (const SoloModel* member : system.members()) cells.emplace_back(member->marked_speed);
    cells.insert(cells.end(), {models.unit_speed, Cell{}});
    return cells;
}

std::vector<Cell> isoefficiency_cells(const SoloModels& models, const HybridModel& system, double target,
                                      EfficiencyKind kind) {
    const Family& family = models.family;
    const auto sizes = geometric_grid(family.size_of(family.points.front()->problem),
                                      family.size_of(family.points.back()->problem), 200);
    const auto efficiency = [&](double size) {
        return system.efficiency(system.predict(std::floor(size)), std::floor(size), kind);
    };
    const auto [size, at_most] = solve_isoefficiency(efficiency, sizes, {&target, 1}).front();
    if (!size.exists() || at_most) throw Unrunnable(size.note);
    const Problem problem = family.problem_at(std::floor(size.value));
    std::vector<Cell> cells{problem.n, problem.batch};
    std::ranges::copy(prediction_cells(models, system, family.size_of(problem), kind), std::back_inserter(cells));
    return cells;
}

Outcome hybrid(const Options& options) {
    const EfficiencyKind kind = parse_efficiency_kind(options.kind);
    const bool solves = !options.efficiency.empty();
    if (!solves && options.n.empty())
        throw InputError("give --n for times, or --efficiency for the size that holds it");
    Predictor predictor(options);
    const bool solves_batch = solves && predictor.workload().divides_by_batch;
    if (solves && solves_batch == options.n.empty()) {
        throw InputError(solves_batch
                             ? "give --n: a hybrid divides the batch, and --efficiency finds the batch for each n"
                             : "--efficiency finds n: leave out --n");
    }
    const auto sizes = options.n.empty() ? std::vector<std::int64_t>{0} : parse_counts(options.n, "n");
    const auto batches = solves_batch ? std::vector<std::int64_t>{0} : parse_counts(options.batch, "batch");
    const auto targets = solves ? parse_efficiencies(options.efficiency) : std::vector<double>{0};
    check_row_count(sizes.size() * batches.size(), targets.size());

    const auto members = split(predictor.devices(), '+');
    Outcome outcome{{.columns = {"n", "batch"},
                     .summary = {{"origin", to_string(Origin::predicted)},
                                 {"speedup_baseline", "the fastest device alone, transfers included"},
                                 {"efficiency_kind", definition(kind)}}}};
    auto& columns = outcome.table.columns;
    for (const std::string& id : members) columns.push_back("share_" + id);
    columns.insert(columns.end(), {"predicted_seconds", "speedup", "efficiency", "p", "extrapolated", "configuration"});
    for (const std::string& id : members) columns.push_back("marked_flops_" + id);
    columns.insert(columns.end(), {"core_flops", "reason"});

    std::vector<std::string> objections;
    for (const auto n : sizes) {
        for (const auto batch : batches) {
            for (const double target : targets) {
                std::vector<Cell> row{n > 0 ? Cell{n} : Cell{}, batch > 0 ? Cell{batch} : Cell{}};
                try {
                    const SoloModels& models = predictor.models_for(n, batch);
                    const HybridModel system = predictor.system(models);
                    if (solves) {
                        row = isoefficiency_cells(models, system, target, kind);
                    } else {
                        std::ranges::copy(
                            prediction_cells(models, system, models.family.size_of({.n = n, .batch = batch}), kind),
                            std::back_inserter(row));
                    }
                } catch (const std::runtime_error& error) {
                    if (dynamic_cast<const InputError*>(&error) != nullptr) objections.emplace_back(error.what());
                    row.resize(columns.size() - 1);
                    row.emplace_back(error.what());
                }
                if (solves) row.insert(row.begin(), target);
                outcome.table.rows.push_back(std::move(row));
            }
        }
    }
    if (objections.size() == outcome.table.rows.size()) throw InputError(objections.front());
    if (solves) columns.insert(columns.begin(), "target_efficiency");
    std::ranges::remove_copy(columns, std::back_inserter(outcome.brief), "core_flops");
    return outcome;
}

}  // namespace

Command hybrid_command(CLI::App& app) {
    const auto options = std::make_shared<Options>();
    app.add_option("study", options->study, "A study in which each device has run alone")->required();
    app.add_option("--devices", options->devices, "Such as cpu+cuda:0; all of the study's if not given");
    app.add_option("--threads", options->threads, "The CPU's threads; the most that were measured if not given")
        ->check(CLI::PositiveNumber);
    app.add_option("--sms", options->sms, "The GPU's multiprocessors; the most that were measured if not given")
        ->check(CLI::PositiveNumber);
    app.add_option("--n", options->n, "LIST of sizes");
    app.add_option("--batch", options->batch, "LIST of batches")->capture_default_str();
    app.add_option("--efficiency", options->efficiency, "LIST of efficiencies, to find the smallest problem for");
    app.add_option("--efficiency-kind", options->kind,
                   "marked: against each device's best rate; solo: against its rate at that size")
        ->capture_default_str();
    add_selection_options(app, options->selection);
    app.footer(R"(Examples:
  isoscope-cli hybrid my.isoscope --workload fft --n 1024 --batch 2^8:2^16:x4
  isoscope-cli hybrid my.isoscope --workload dft --devices cpu+cuda:0 --efficiency 0.5,0.8)");
    return [options] { return hybrid(*options); };
}

}  // namespace isoscope
