#include <deque>

#include <fmt/format.h>

#include "app/cli/input_file.hpp"
#include "app/cli/verify.hpp"
#include "core/analysis/design.hpp"
#include "core/base/error.hpp"
#include "core/base/text.hpp"
#include "core/base/value_list.hpp"

namespace isoscope {
namespace {

struct Options {
    std::string study;
    std::vector<std::string> others;
    Selection selection;
    std::string efficiency;
    std::string n;
    std::string batch;
    std::vector<std::string> prices;
    std::vector<std::string> watts;
    std::string kind = "marked";
    std::string model = "calibrated";
    std::string to;
    DesignRequest request;
    bool all = false;
    bool with_peaks = false;
    VerifyOptions verify;
};

template <class Values>
auto only(const Values& values, const char* what) {
    if (values.size() != 1) throw InputError(fmt::format("--{} takes one value here", what));
    return values.front();
}

/// A family for each system, along the axis that the workload divides.
std::vector<Family> families_for(const Options& options, const Snapshot& snapshot) {
    auto families = find_families(snapshot);
    std::erase_if(families, [](const Family& family) { return family.is_space || family.is_foreign; });
    if (families.empty()) throw InputError("a design needs a sweep of our devices over sizes");
    const bool by_batch = families.front().workload().divides_by_batch;
    const std::string& fixed = by_batch ? options.n : options.batch;
    const char* name = by_batch ? "n" : "batch";
    const auto fixed_in = [&](const Family& family) { return by_batch ? family.problem.n : family.problem.batch; };
    const std::string largest = families.front().title();
    std::erase_if(families, [&](const Family& family) {
        return (family.axis == Family::Axis::batch) != by_batch ||
               (!fixed.empty() && fixed_in(family) != only(parse_counts(fixed, name), name));
    });
    if (families.empty())
        throw InputError(fmt::format("the study has no runs at several {} for that {}; it has {}",
                                     by_batch ? "batches" : "sizes", name, largest));
    for (const Family& family : families) {
        if (!solve_the_same(family, families.front()))
            throw InputError(fmt::format("the study has both {0} = {1} and {0} = {2}: give --{0}", name,
                                         fixed_in(families.front()), fixed_in(family)));
    }
    return families;
}

Outcome design_systems(const Options& options) {
    std::optional<Interruption> interruption;
    if (options.verify.sweep.verify) interruption.emplace();
    Snapshot snapshot = Study::open(options.study).snapshot();
    const std::vector<System> own_systems = snapshot.systems;
    for (const std::string& other : options.others) overlay(snapshot, other);
    narrow(snapshot, options.selection);
    require_one_kind(snapshot, Systems::any);
    const ModelKind model = parse_model_kind(options.model);
    std::deque<SoloModels> models;
    std::vector<const SoloModels*> catalogue;
    for (Family& family : families_for(options, snapshot))
        catalogue.push_back(&models.emplace_back(snapshot, std::move(family), model));
    for (const SoloModels& each : models) warn_of(each.family);
    const Family& family = models.front().family;

    DesignRequest request = options.request;
    request.efficiency = only(parse_efficiencies(options.efficiency), "efficiency");
    request.kind = parse_efficiency_kind(options.kind);
    request.prices = parse_device_costs(options.prices, "price");
    request.watts = parse_device_costs(options.watts, "power");
    if (const std::string& size = family.axis == Family::Axis::n ? options.n : options.batch; !size.empty())
        request.size = only(parse_counts(size, family.size_name(), 1LL << 50), family.size_name().c_str());
    if (options.with_peaks) request.bounds = bound_models(snapshot, catalogue);
    auto candidates = design(catalogue, request);

    const std::string reference = growth_reference(candidates);
    const auto holding = std::ranges::count(candidates, "", &Candidate::objection);
    if (holding == 0 && !options.all)
        fmt::print(stderr, "no configuration holds that; --all lists each with its reason\n");
    std::erase_if(candidates, [&](const Candidate& one) {
        return options.to.empty() ? !options.all && !one.objection.empty()
                                  : one.id != options.to && one.id != request.from;
    });
    if (!options.to.empty() && std::ranges::count(candidates, options.to, &Candidate::id) == 0)
        throw InputError(fmt::format("there is no configuration '{}': --all lists their ids", options.to));
    Outcome outcome{design_table(family, candidates)};
    outcome.table.summary = {{"origin", to_string(Origin::predicted)},
                             {"problem", family.title()},
                             {"model", to_string(model)},
                             {"efficiency_kind", definition(request.kind)},
                             {"growth_counted_from", reference},
                             {"configurations_that_hold", holding}};
    if (options.verify.sweep.verify) {
        Host host;
        SweepOptions sweep = options.verify.sweep;
        std::vector<std::optional<Task>> tasks;
        for (const Candidate& one : candidates) {
            const auto system = std::ranges::find(own_systems, one.system, &System::name);
            const bool runs = system != own_systems.end() && one.size >= 1 &&
                              (sweep.system.empty() || sweep.system == one.system) &&
                              is_this_machine(host, *system, one.setup);
            if (runs) sweep.system = one.system;
            tasks.push_back(runs ? std::optional(Task{family.problem_at(one.size), one.setup}) : std::nullopt);
        }
        if (sweep.system.empty())
            throw InputError("this machine can run none of these configurations, so there is nothing to verify");
        verify_rows(outcome, tasks, model, [&](auto runnable) {
            return run_points(options.study, host, runnable, sweep, interruption.value());
        });
    }
    std::ranges::copy_if(outcome.table.columns, std::back_inserter(outcome.brief), [](const std::string& name) {
        return name != "configuration" && name != "threads" && name != "sms" && name != "gpus" &&
               name != "polynomial_error";
    });
    return outcome;
}

}  // namespace

Command design_command(CLI::App& app) {
    const auto options = std::make_shared<Options>();
    app.add_option("study", options->study,
                   "A study in which each device has run alone; all its systems are the catalogue")
        ->required();
    app.add_option("--overlay", options->others, "Another study, whose devices join the catalogue")
        ->allow_extra_args(false);
    app.add_option("--efficiency", options->efficiency, "The efficiency to hold")->required();
    app.add_option("--n", options->n, "The problem's size; for fft, the size of each transform");
    app.add_option("--batch", options->batch, "For fft, the problem's size");
    app.add_option("--deadline", options->request.deadline_seconds, "Seconds to finish within")
        ->check(seconds_from(1e-9, 1e9));
    app.add_option("--most-gpus", options->request.most_gpus, "The most GPUs to use")
        ->capture_default_str()
        ->check(CLI::Range(0, 64));
    app.add_option("--price", options->prices, "[SYSTEM/]DEVICE=NUMBER, for a whole device; once for each")
        ->allow_extra_args(false);
    app.add_option("--power", options->watts, "The same, in watts")->allow_extra_args(false);
    app.add_option("--from", options->request.from, "The id of the configuration that growth is counted from");
    app.add_option("--to", options->to, "List only this id, and that one");
    app.add_flag("--whole-devices", options->request.whole_devices, "Use each device whole, or not at all");
    app.add_flag("--all", options->all, "Also list the configurations that do not hold");
    app.add_flag("--with-peaks", options->with_peaks,
                 "Add devices that have only a profile, at the best that it allows");
    add_model_options(app, options->kind, options->model);
    options->verify.add_options(app);
    add_selection_options(app, options->selection);
    app.footer(R"(Examples:
  isoscope-cli design my.isoscope --workload dft --efficiency 0.8 --n 2^16 --most-gpus 4
  isoscope-cli design my.isoscope --workload dft --efficiency 0.8 --deadline 0.001 --price cpu=2000 --price cuda:0=30000
  isoscope-cli design my.isoscope --workload dft --efficiency 0.8 --from cpu-4 --to cpu-16+cuda:0-132 --verify)");
    return [options] { return design_systems(*options); };
}

}  // namespace isoscope
