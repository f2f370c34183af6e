// isoscope-mpi: times distributed transforms on the ranks that it was started with.
#include <fstream>
#include <iostream>
#include <thread>

#include <CLI/CLI.hpp>
#include <fmt/format.h>
#include <unistd.h>

#include "app/parameter_options.hpp"
#include "app/run_main.hpp"
#include "core/base/error.hpp"
#include "core/cluster/checked_run.hpp"
#include "core/cluster/gather_run.hpp"
#include "core/cluster/rank_point.hpp"
#include "core/device/cpu/fftw_plan.hpp"
#include "core/device/host.hpp"
#include "core/device/launcher.hpp"
#include "core/import/formats/formats.hpp"
#include "core/import/formats/rank_results.hpp"
#include "core/measure/visit_schedule.hpp"
#include "core/space/sweep_request.hpp"

namespace {

using namespace isoscope;

struct Options {
    SweepRequest request{{"workload", "fft-binary-exchange"}, {"device", "mpi"}};
    SamplingRule rule;
    std::string out;
    std::string system;
    std::string gather;
    bool describes = false;
    bool introduces = false;
    bool reads_plans = false;
    std::optional<int> visits;
    /// isoscope-cli keeps the schedule, and asks for one visit at a time.
    bool is_one_visit = false;
    bool is_checked = false;
    bool runs_once = false;
};

/// What a launcher binds this rank to must not change it.
System this_node(const Options& options) {
    System system = Host().system({});
    system.cores = static_cast<int>(sysconf(_SC_NPROCESSORS_CONF));
    system.facts.erase("physical cores");
    system.facts.erase(performance_cores_fact);
    system.facts.insert({{"mpi", mpi_library_version()}, {"mpi launcher", "batch"}});
    if (!options.system.empty()) system.name = options.system;
    return system;
}

void write(const Options& options, const std::string& line) {
    std::ofstream file;
    if (!options.out.empty()) file.open(options.out, std::ios::app);
    if (!((options.out.empty() ? std::cout : file) << line << std::flush))
        throw RunError("cannot write to " + (options.out.empty() ? "standard output" : options.out));
}

int measure(Ranks& ranks, const Options& options, const std::vector<Task>& tasks) {
    const bool is_first = ranks.rank() == 0;
    if (is_first) write(options, options.introduces ? to_preamble_line(this_node(options), {}) : "");
    if (is_first && options.reads_plans) FftwPlan::use_wisdom(read_preamble_line(std::cin).value_or(Recording{}).plans);
    const auto [least, most] = VisitRule::of(options.is_one_visit || Ranks::are_simulated() ? 1 : options.visits);
    const SamplingRule rule = for_one_visit(options.rule, most);
    VisitSchedule schedule(std::vector(tasks.size(), least), most - least, options.rule.budget_seconds);
    Facts written = FftwPlan::wisdom();
    int status = 0;
    // All ranks get the same outcome of each visit, so their schedules agree.
    while (const auto index = schedule.next()) {
        Task task = tasks[*index];
        task.setup.set(setting::ranks, ranks.count());
        const Stopwatch watch;
        Visit visit = measure_on_ranks(ranks, task, rule, options.is_checked || schedule.visits_made(*index) > 0);
        if (!schedule.report(visit.point, most > least ? Ranks::greatest(watch.seconds()) : 0) &&
            !options.is_one_visit) {
            std::this_thread::sleep_for(std::chrono::duration<double>(schedule.pause_seconds()));
            continue;
        }
        if (visit.point.status == Status::failed && !options.is_one_visit) {
            status = exit_failed;
            if (is_first)
                fmt::print(stderr, "isoscope-mpi: {} failed: {}\n", describe(task.problem, task.setup),
                           visit.point.reason);
        }
        if (is_first) {
            Facts plans = FftwPlan::wisdom();
            std::erase_if(plans, [&](const auto& plan) { return !written.insert(plan).second; });
            write(options, to_result_line({this_node(options), visit.point, visit.samples, plans}));
        }
        if (options.is_one_visit) break;
    }
    return status;
}

/// As a user's program would, for isoscope-cli run to time and probe.
int run_once(Ranks& ranks, const Task& task) {
    const RankGrid grid = grid_of(task.problem, ranks.count(), task.setup.word(setting::grid));
    const CheckedRun subject = prepare_on_ranks({ranks, task.problem, task.setup.word(setting::planner), grid});
    Ranks::barrier();
    const double start = Ranks::clock_seconds();
    subject.run();
    const double seconds = Ranks::greatest(Ranks::clock_seconds() - start);
    check_error(subject.error(), find_workload(task.problem.workload).tolerance(task.problem.precision));
    if (ranks.rank() == 0) fmt::print("took {:.9f} s\n", seconds);
    return 0;
}

int gather(Ranks& ranks, const Options& options) {
    const auto text = [&] {
        if (Ranks::are_simulated()) return read_text(options.gather);
        return Ranks::broadcast(ranks.rank() > 0 ? ""
                                                 : read_text(options.gather == "-" ? "/dev/stdin" : options.gather));
    };
    static const GatherRoutes routes(parse_gather_script(text(), options.gather));
    if (const GatherRun run = routes.carry_out(ranks, options.rule); run.verified_bytes) write(options, to_line(run));
    return 0;
}

int run(int argc, char** argv) {
    CLI::App app("Times distributed Fourier transforms on the ranks that it is started with.", "isoscope-mpi");
    Options options;
    for (const Parameter* parameter : rank_parameters()) add_sweep_option(app, *parameter, options.request);
    app.add_option("--gather", options.gather,
                   "Carry out a script of isoscope-cli gather instead, a rank for each node")
        ->excludes("--n");
    app.add_option("--budget", options.rule.budget_seconds, "Seconds of sampling for a point whose time stays noisy")
        ->capture_default_str()
        ->check(CLI::Range(1e-7, 3600.0));
    app.add_option("--visits", options.visits, "How often each point is set up and sampled; 5 to 15 if not given")
        ->check(CLI::Range(1, 1000));
    app.add_option("--busy-limit", options.rule.busy_limit,
                   "The most of a core's time that other programs may take during a visit")
        ->capture_default_str()
        ->check(CLI::Range(0.0, 1.0));
    app.add_option("--out", options.out, "The file to add a line to for each visit; standard output if not given");
    app.add_option("--system", options.system, "A name for the machine; the first rank's host name if not given");
    app.add_flag("--once", options.runs_once, "Run the first point a single time, and print how long that took");
    // What isoscope-cli passes.
    app.add_option("--tolerance", options.rule.tolerance)->group("");
    app.add_option("--least-samples", options.rule.least_samples)->group("");
    app.add_flag("--one-visit", options.is_one_visit)->group("");
    app.add_flag("--checked", options.is_checked)->group("");
    app.add_flag("--describe", options.describes)->group("");
    app.add_flag("--introduce", options.introduces)->group("");
    app.add_flag("--read-plans", options.reads_plans)->group("");
    app.footer(R"(Example, in a batch job and afterwards:
  srun -n 64 isoscope-mpi --workload fft-transpose --n 2^16:2^26:x4 --system cluster --out ranks.txt
  isoscope-cli import ranks.txt --study my.isoscope)");

    return run_main(app, argc, argv, [&] {
        if (options.describes) {
            write(options, to_preamble_line(this_node(options), {}));
            return 0;
        }
        const bool sweeps = !options.introduces && options.gather.empty();

        const auto tasks = sweeps ? plan_sweep(options.request, 1) : std::vector<Task>{};
        Ranks ranks(argc, argv);
        try {
            if (options.runs_once && sweeps) return run_once(ranks, tasks.front());
            return options.gather.empty() ? measure(ranks, options, tasks) : gather(ranks, options);
        } catch (const std::exception& error) {
            // The others may be waiting for this one.
            fmt::print(stderr, "isoscope-mpi: rank {}: {}\n", ranks.rank(), error.what());
            Ranks::abort();
        }
    });
}

}  // namespace

int main(int argc, char** argv) try { return run(argc, argv); } catch (...) {
    return exit_failed;
}
