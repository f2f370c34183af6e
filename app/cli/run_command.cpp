#include "app/cli/command.hpp"
#include "app/cli/options.hpp"
#include "core/query/run.hpp"

namespace isoscope {
namespace {

/// Returns the options, which a stored command takes the place of.
std::vector<CLI::Option*> add_program_options(CLI::App& app, Program& program) {
    const auto add = [&](const char* flag, auto& value, const char* help) {
        return app.add_option(flag, value, help)->allow_extra_args(false)->group("The program");
    };
    return {app.add_option("command", program.words, "After --, the program and its arguments; no shell sees them"),
            add("--env", program.environment,
                "NAME=VALUE, a variable to set, or a NAME to pass on and not store; may be repeated"),
            add("--stdin", program.input, "A file that is its standard input"),
            add("--folder", program.folder, "Where it runs; here if not given"),
            add("--prepare", program.prepare, "A command that runs once for each size, untimed"),
            add("--before", program.before, "A command that runs before every run, untimed"),
            add("--time-from", program.time_from,
                "A pattern whose one group is the time that it prints; the wall clock's if not given"),
            add("--time-file", program.time_file,
                "A file that it writes, in which times are sought; * and ? match any name"),
            add("--time-unit", program.time_unit, "Of times that are printed with none: s, ms, us, ns, min or h"),
            add("--match", program.match, "Which of several matches counts: first, last, min, max or sum"),
            add("--phase", program.phases, "NAME=PATTERN, the printed time of a part of the run; may be repeated"),
            add("--expect", program.expect, "A pattern that a good run prints"),
            add("--accept", program.accept, "LIST of the exit statuses of a good run; 0 if not given")};
}

}  // namespace

Command run_command(CLI::App& app) {
    const auto options = std::make_shared<RunQuery>();
    ProgramGrid& grid = options->grid;
    app.add_option("--study", options->study, "The study to add to; it is created if need be")->required();
    app.add_option("--name", options->name, "The workload's name in the study; the program's if not given");
    app.add_option("--n", grid.n, "LIST of sizes, for {n} or {=FORMULA}; or named ones, such as S=1400,W=7000");
    app.add_option("--sizes", options->program.sizes,
                   "The sizes that the program takes, as a formula in k, such as 8*k");
    app.add_option("--threads", grid.threads,
                   "LIST, for {threads} and OMP_NUM_THREADS; every core, or 1 a rank, if not given");
    app.add_option("--ranks", grid.ranks, "LIST of MPI ranks, for {ranks}; {p} is ranks times threads");
    app.add_option("--param", grid.parameters, "NAME=LIST of numbers or words, for {NAME}; may be repeated")
        ->allow_extra_args(false);
    auto* weak = app.add_flag("--weak", grid.is_weak, "Each n is for the fewest processors, and the work grows with p");
    app.add_option("--work", grid.work, "How the work grows with the size, such as n^3")
        ->capture_default_str()
        ->needs(weak);
    auto* stored = app.add_flag("--stored", options->is_stored, "Run the command that the study keeps under --name");
    for (CLI::Option* option : add_program_options(app, options->program)) option->excludes(stored);
    app.add_flag("--trial", options->is_trial, "Run the first point once, show its output and time, and store nothing");

    app.add_option("--efficiency", options->efficiency, "LIST of efficiencies: print the size that each needs");
    app.add_option("--p", options->p, "LIST of the counts of processors to find it for");
    app.add_flag("--verify", options->verifies,
                 "At each p that this machine has, run sizes until one is at the efficiency");
    auto* explain =
        app.add_flag("--explain", options->explains, "Add probed runs, which show why and where efficiency is lost");
    app.add_flag("--fold", options->folds,
                 "Allow more ranks than cores, for their counts of messages; such points get no time")
        ->needs(explain);
    app.add_option("--verify-budget", options->verify_budget_seconds,
                   "Seconds after which those searches take no further step")
        ->capture_default_str()
        ->check(seconds_from(0, 1e7));
    app.add_option("--total-budget", options->total_budget_seconds,
                   "Seconds for everything: the points that say most run first")
        ->check(seconds_from(0.1, 1e7));
    app.add_option("--run-limit", options->sweep.measure.run_limit_seconds, "Seconds after which one run fails")
        ->capture_default_str()
        ->check(seconds_from(1e-3, 1e6));
    app.add_option("--system", options->sweep.system, "A name for this machine; its host name if not given");
    app.add_flag("--again", options->sweep.again, "Add visits to points that are finished");
    add_sampling_options(app, options->sweep);
    add_launch_options(app, options->sweep.measure.launch);
    for (const char* flag : {"--plan-limit", "--latency", "--bandwidth", "--node-speed", "--simulate"})
        app.remove_option(app.get_option(flag));
    app.footer(R"(Examples:
  isoscope-cli run --study my.isoscope --n 256:4096:x2 --threads 1:16:x2 -- ./stencil {n}
  isoscope-cli run --study my.isoscope --n 2^8:2^14:x2 --ranks 1:8:x2 --time-from 'took (\S+) s' \
      --efficiency 0.7 --verify -- ./solver {n})");

    Command command = asking(options, [](const RunQuery&) { return true; });
    command.job_tasks = [options] {
        if (!options->is_stored) const ProgramRunner checked(options->program);
        return plan_program("", options->grid).tasks;
    };
    return command;
}

}  // namespace isoscope
