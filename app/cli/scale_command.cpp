#include "app/cli/command.hpp"
#include "app/cli/options.hpp"
#include "core/query/scale.hpp"

namespace isoscope {

Command scale_command(CLI::App& app) {
    const auto options = std::make_shared<ScaleQuery>();
    add_file_options(app, options->file);
    add_role_options(app, options->file.options);
    app.add_option("--baseline", options->baseline,
                   "The p that speedup is taken against; if not given, the smallest, unless it ran few of the sizes")
        ->check(CLI::PositiveNumber);
    auto* efficiency = app.add_option("--efficiency", options->efficiency,
                                      "LIST of efficiencies, to find the smallest n for at each p");
    auto* p = app.add_option("--p", options->p,
                             "LIST of the counts of processors to answer for; those that were timed if not given");
    auto* n = app.add_option("--n", options->n,
                             "LIST of sizes to predict; with --efficiency, to find the most processors for");
    auto* formula =
        app.add_option("--formula", options->formula, "Your own T(n, p) to solve on; its other names are fitted");
    add_constant_option(app, options->set)->needs(formula);

    app.add_flag("--weak", options->weak, "Weak scaling: the rate of work on each processor, over the baseline's")
        ->excludes(efficiency, p, n);
    app.add_option("--work", options->work, "The work of a run, such as n^3; the baseline's time if not given");
    const auto on_network = [&](const char* flag, auto& value, const char* help) {
        return app.add_option(flag, value, help)->group("An explained MPI program on a network");
    };
    on_network("--latency", options->latency_seconds, "Seconds to start a message")->check(CLI::Range(0.0, 10.0));
    on_network("--bandwidth", options->bytes_a_second, "Bytes a second")->check(CLI::Range(1.0, 1e30));
    on_network("--link", options->link,
               "A preset such as infiniband-hdr, a study with exchanges, or OSU results; may be repeated")
        ->allow_extra_args(false);
    on_network("--topology", options->topology,
               "full, hypercube or mesh; on the last two, a message pays for each hop");
    app.footer(
        R"(Rows that agree in every setting are repeats, and their median counts. Any other setting makes separate series.

Examples:
  isoscope-cli scale my.isoscope --workload dft
  isoscope-cli scale weak.csv --weak --work n^3
  isoscope-cli scale times.csv --size cells --procs ranks --time wall --efficiency 0.7 --p 64,256
  isoscope-cli scale times.csv --n 90000 --efficiency 0.8
  isoscope-cli scale times.csv --n 90000 --p 64,256
  isoscope-cli scale solver.isoscope --link infiniband-hdr --efficiency 0.7 --p 1024)");
    return asking(options);
}

}  // namespace isoscope
