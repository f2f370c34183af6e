#include "app/cli/command.hpp"
#include "app/cli/options.hpp"
#include "core/measure/quick_study.hpp"
#include "core/query/measure.hpp"

namespace isoscope {

Command measure_command(CLI::App& app) {
    const auto options = std::make_shared<MeasureQuery>();

    MeasureOptions& method = options->sweep.measure;
    app.add_option("--study", options->study, "The study to add to; it is created if need be")->required();
    auto* quick = app.add_flag("--quick", options->quick, "A short sweep of both workloads on every device");
    for (CLI::Option* list : add_sweep_options(app, options->request)) list->excludes(quick);
    app.add_option("--sample", options->sample, "Keep only this many of the points, spread over all the settings")
        ->excludes(quick);
    app.add_option("--follow", options->sweep.follow,
                   "Measure only this many, each where a model of the others knows least")
        ->check(CLI::Range(1, 10'000));
    app.add_flag("--calibrate", options->calibrates, "On ranks, also time what the model needs, beside each run")
        ->excludes(quick)
        ->excludes("--follow");
    app.add_option("--system", options->sweep.system, "A name for this machine; its host name if not given");
    app.add_flag("--again", options->sweep.again, "Add visits to points that are finished");
    add_sampling_options(app, options->sweep);
    add_launch_options(app, method.launch);
    auto* budget = app.get_option("--budget");
    app.add_option("--run-limit", method.run_limit_seconds,
                   "Seconds after which one run is skipped, and ranks that have not finished fail")
        ->capture_default_str()
        ->check(seconds_from(1e-3, 1e6));
    app.add_flag("--dry-run", options->dry_run, "Estimate the time and memory, and measure nothing");

    std::string footer = "Workloads:\n";
    for (const Workload& workload : workloads())
        footer += fmt::format("  {}: {}\n", workload.name, workload.description);
    app.footer(footer + R"(
Examples:
  isoscope-cli measure --quick --study my.isoscope
  isoscope-cli measure --workload dft --n 2^8:2^15:x2 --threads 1,2,4 --study my.isoscope
  isoscope-cli measure --workload fft --devices cpu,cuda:0,cpu+cuda:0 --n 1024 --batch 2^4:2^16:x2 --study my.isoscope
  isoscope-cli measure --workload fft-transpose --devices mpi --ranks 1,2,4 --n 2^12:2^20:x4 --study my.isoscope
  isoscope-cli measure --workload fft-binary-exchange --devices mpi --simulate hypercube --ranks 1:1024:x4 --n 2^20 \
      --study my.isoscope)");
    app.final_callback([options, budget] {
        if (!options->quick) return;
        const SweepOptions usual = quick_study_options();
        if (budget->empty()) options->sweep.measure.sampling.budget_seconds = usual.measure.sampling.budget_seconds;
        if (options->sweep.visits) return;
        options->sweep.visits = usual.visits;
        options->sweep.pass_seconds = usual.pass_seconds;
    });
    Command command = asking(options, [](const MeasureQuery&) { return true; });
    command.job_tasks = [options] {
        Host host;
        return options->tasks(host);
    };
    return command;
}

}  // namespace isoscope
