#include "app/cli/command.hpp"
#include "app/cli/options.hpp"
#include "core/query/ranks.hpp"

namespace isoscope {

Command ranks_command(CLI::App& app) {
    const auto options = std::make_shared<RanksQuery>();

    app.add_option("study", options->study, "The study")->required();
    auto* n = add_size_options(app, options->sizes, "LIST of sizes; those that ran if not given");
    app.add_option("--ranks", options->ranks, "LIST of ranks; those that ran if not given");
    auto* efficiency =
        app.add_option("--efficiency", options->efficiency, "LIST of efficiencies, to find the smallest n for")
            ->excludes(n);
    app.add_option("--costs", options->costs, "calibrated: they depend on size; textbook: three constants")
        ->capture_default_str();
    auto* calibrates = app.add_flag("--calibrate", options->calibrate,
                                    "Time the local stages and pairwise exchanges that the model needs")
                           ->excludes(efficiency);
    app.add_flag("--again", options->sweep.again, "Add visits to a calibration that is finished")->needs(calibrates);
    add_sampling_options(app, options->sweep);
    add_launch_options(app, options->sweep.measure.launch);
    for (const char* flag : {"--latency", "--bandwidth", "--node-speed", "--simulate"})
        app.remove_option(app.get_option(flag));
    for (const char* flag : {"--budget", "--rounds", "--busy-limit", "--plan-limit", "--launcher", "--hostfile"})
        app.get_option(flag)->needs(calibrates);
    add_selection_options(app, options->selection);
    for (const char* flag : {"--placement", "--memory"}) app.remove_option(app.get_option(flag));
    app.footer(R"(Examples:
  isoscope-cli ranks my.isoscope --workload fft-transpose --calibrate
  isoscope-cli ranks my.isoscope --workload fft-transpose
  isoscope-cli ranks my.isoscope --workload fft-transpose --ranks 4:256:x4 --efficiency 0.7)");
    return asking(options, [](const RanksQuery& query) { return query.calibrate; });
}

}  // namespace isoscope
