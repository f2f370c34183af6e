#include "app/cli/command.hpp"
#include "app/cli/options.hpp"
#include "core/query/gather.hpp"

namespace isoscope {

Command gather_command(CLI::App& app) {
    const auto options = std::make_shared<GatherQuery>();
    GatherRequest& request = options->request;
    app.add_option("network", options->network, "A JSON file, or a shape such as hypercube:64,spread=10")->required();
    app.add_option("--ports", options->ports,
                   "half: a node is in one transfer at a time; full: it may send and receive")
        ->capture_default_str();
    app.add_option("--method", options->method, "exact, or approximate: within 3/2")->capture_default_str();
    app.add_option("--time-limit", request.limit_seconds, "Seconds after which the exact search gives its best")
        ->check(seconds_from(0, 1e9));
    app.add_option("--schedule", options->schedule,
                   "The rows: period (of repeated gathers), single (one gather), direct or binomial")
        ->capture_default_str();
    auto* epsilon = app.add_option("--epsilon", request.epsilon,
                                   "With no latency, how much one gather may outlast the period, over the lower bound")
                        ->capture_default_str()
                        ->check(CLI::Range(1e-6, 1e3));
    app.add_option("--pieces", request.pieces, "One gather's pieces; with latency, the best number if not given")
        ->check(CLI::Range(std::size_t{1}, max_gather_messages))
        ->excludes(epsilon);
    app.add_option("--link-from", options->link_from,
                   "OSU results, or a study with those or with exchanges, for links that give no bandwidth or latency");
    auto* split = app.add_option("--split-from", options->split_from,
                                 "A study: the nodes that name its devices hold their shares of one problem's result");
    split->needs(app.add_option("--n", options->n, "That problem's size")->needs(split));
    app.add_option("--batch", options->batch, "Its batch")->needs(split);
    add_selection_options(app, options->selection);
    app.add_option("--network-out", options->network_out, "Write the network, as it was planned for, to this file");
    const char* group = "Carrying one gather out, with a rank for each node";
    auto* runs = app.add_flag("--run", options->runs, "On real ranks")->group(group);
    app.add_flag("--simulate", options->simulates, "In SimGrid, on this very network")->group(group)->excludes(runs);
    app.add_option("--hostfile", options->launch.host_file, "A host file for Open MPI's mpirun")
        ->group(group)
        ->needs(runs);
    app.add_option("--launcher", options->launch.launcher, "Another launcher; no shell sees it")
        ->group(group)
        ->needs(runs);
    app.add_option("--run-limit", options->run_limit_seconds, "Seconds after which the ranks are stopped")
        ->capture_default_str()
        ->check(seconds_from(1e-3, 1e6))
        ->group(group);
    app.add_option("--script-out", options->script_out, "Write the messages for isoscope-mpi --gather")->group(group);
    app.footer(R"(A network: {"root": "a", "nodes": [{"name": "a", "data": 0}, {"name": "b", "data": 1e6}],
            "links": [{"from": "a", "to": "b", "bandwidth": 1e9, "latency": 1e-6}]}, in bytes and seconds.
A shape: hypercube, mesh, star, tree or clusters, a colon, the nodes, and any of data, bandwidth, latency, seed, and
spread (each link is up to that many times slower).

Examples:
  isoscope-cli gather network.json --ports full
  isoscope-cli gather clusters:16,spread=4,latency=2e-6 --schedule single --simulate
  isoscope-cli gather network.json --split-from my.isoscope --workload fft --n 1024 --batch 2^16)");
    return asking(options, [](const GatherQuery&) { return true; });
}

}  // namespace isoscope
