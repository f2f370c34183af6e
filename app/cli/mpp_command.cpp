#include "app/cli/command.hpp"
#include "app/cli/options.hpp"
#include "core/query/mpp.hpp"

namespace isoscope {

Command mpp_command(CLI::App& app) {
    const auto options = std::make_shared<MppQuery>();
    app.add_option("--algorithm", options->algorithm,
                   "binary-exchange, transpose or direct; or slab or pencil, for a cube of n points")
        ->capture_default_str();
    app.add_option("--topology", options->topology, "hypercube, or mesh for binary-exchange")->capture_default_str();
    auto* tc = app.add_option("--tc", options->costs.tc, "Seconds for one point's update");
    auto* study =
        app.add_option("--tc-from", options->tc_from, "A study whose one-thread CPU points give t_c")->excludes(tc);
    app.add_option("--ts", options->costs.ts, "Seconds to start a message");
    app.add_option("--tw", options->costs.tw, "Seconds to send one complex point");
    app.add_option("--link-from", options->link_from,
                   "OSU latency and bandwidth files, or a study with those or with exchanges, for t_s and t_w");
    app.add_option("--p", options->p, "LIST of processor counts")->required();
    auto* n = app.add_option("--n", options->n, "LIST of sizes");
    app.add_option("--efficiency", options->efficiency, "LIST of efficiencies, to find the smallest n for")
        ->excludes(n);
    app.add_flag("--gather", options->gathers, "Add the time to gather the result on one processor");
    add_selection_options(app, options->selection);
    for (const char* flag : {"--placement", "--planner"}) app.get_option(flag)->needs(study);
    for (const char* flag : {"--workload", "--memory"}) app.remove_option(app.get_option(flag));
    auto* formula = app.add_option("--formula", options->formula, "Your own T(n, p), in place of a built-in model");
    for (const char* flag :
         {"--algorithm", "--topology", "--tc", "--tc-from", "--ts", "--tw", "--link-from", "--gather"})
        formula->excludes(flag);
    add_constant_option(app, options->set)->needs(formula)->allow_extra_args();
    app.add_option("--serial", options->serial, "The serial time; the formula at p = 1 if not given")->needs(formula);
    app.footer(R"(Examples:
  isoscope-cli mpp --tc 2e-9 --ts 25e-9 --tw 4e-9 --p 2^2:2^10:x4 --n 2^20
  isoscope-cli mpp --algorithm transpose --tc-from my.isoscope --ts 1e-6 --tw 1e-9 --p 4,64,1024 --efficiency 0.5,0.8
  isoscope-cli mpp --formula 'tc*n^3/p + ts*log2(p)' --set tc=1e-9 --set ts=2e-6 --p 64,256 --efficiency 0.7)");
    return asking(options);
}

}  // namespace isoscope
