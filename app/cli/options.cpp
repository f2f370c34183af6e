#include "app/cli/options.hpp"

#include "app/number_checks.hpp"

namespace isoscope {

void add_sampling_options(CLI::App& app, SweepOptions& sweep) {
    app.add_option("--budget", sweep.measure.sampling.budget_seconds,
                   "Seconds of sampling for a point whose time stays noisy")
        ->capture_default_str()
        ->check(seconds_from(1e-3, 3600));
    app.add_option("--rounds,--visits", sweep.visits,
                   "How often each point is set up and sampled, in passes through the sweep. If not given, 5, and up "
                   "to 15 while they disagree")
        ->check(CLI::Range(1, 1000));
    app.add_option("--busy-limit", sweep.measure.sampling.busy_limit,
                   "The most of the cores' time that other programs may take during a visit")
        ->capture_default_str()
        ->check(CLI::Range(0.0, 1.0));
    app.add_option(
           "--plan-limit", sweep.measure.plan_limit_seconds,
           "Seconds after which FFTW's search gives way to a lesser rigour; none if not given, but 120 for patient")
        ->check(seconds_from(1e-3, 1e6));
}

void add_row_options(CLI::App& app, TableOptions& options) {
    app.add_option("--where", options.where, "Keep the rows with COLUMN=VALUE, or !=, <, <=, >, >=; may be repeated")
        ->allow_extra_args(false);
    app.add_option("--sheet", options.sheet, "A spreadsheet's sheet, by name or number, if several hold a table");
    app.add_option("--decimal", options.decimal, "point or comma, where a table's numbers could be read both ways");
}

void add_role_options(CLI::App& app, TableOptions& options, const char* time_flags) {
    const auto add = [&](const char* flag, std::string& value, const char* help) {
        app.add_option(flag, value, help)->group("A table's columns, if their names do not say");
    };
    add("--size", options.size, "The problem's size: a column, a formula such as nx*ny, or none");
    add("--procs", options.procs, "The processors: a column, or a formula such as ranks*threads");
    add(time_flags, options.time,
        "The time: a column, a formula such as total/iters, or a wide table's columns joined by commas");
    add("--rate", options.rate, "A column in which more is faster; it stands for a time of 1/rate");
    add("--across", options.across, "What a wide table's headings are: p, n, repeats or series");
    add("--time-unit", options.time_unit,
        "s, ms, us, ns, min, h, or none for what is no time; the file's own if not given");
    add("--parameters", options.parameters, "All the other columns that tell points apart, or none");
    add("--ignore", options.ignore, "Columns to pass over: rows that differ only in them are repeats");
}

void add_file_options(CLI::App& app, InputFile& file) {
    app.add_option("file", file.path,
                   "A study, a table, or the results of another program, such as Google Benchmark or sacct")
        ->required();
    add_row_options(app, file.options);
    add_selection_options(app, file.selection);
}

CLI::Option* add_verify_options(CLI::App& app, SweepOptions& sweep) {
    add_sampling_options(app, sweep);
    return app.add_flag("--verify", sweep.verify, "Store the predictions, then run them, and store how they came out");
}

void add_launch_options(CLI::App& app, Launch& launch) {
    const auto add = [&](const char* flag, std::string& value, const char* help) {
        return app.add_option(flag, value, help)
            ->capture_default_str()
            ->group("Where ranks run, if not on this machine");
    };
    add("--hostfile", launch.host_file, "A host file for Open MPI's mpirun");
    add("--launcher", launch.launcher,
        "Another launcher, such as 'srun --ntasks={ranks}'; no shell sees it. In a Slurm allocation it is srun, unless "
        "this is local");
    auto* simulate = add("--simulate", launch.simulate, "hypercube or mesh, in SimGrid");
    add("--latency", launch.latency, "A simulated link's, in seconds")->needs(simulate);
    add("--bandwidth", launch.bandwidth, "A simulated link's, in bytes a second each way")->needs(simulate);
    add("--node-speed", launch.node_speed, "A simulated node's, in operations a second")->needs(simulate);
}

void add_model_options(CLI::App& app, std::string& efficiency_kind, std::string& model) {
    app.add_option("--efficiency-kind", efficiency_kind,
                   "marked: against each device's best rate; solo: against its rate at that size")
        ->capture_default_str();
    app.add_option("--model", model, "calibrated, or polynomial: one polynomial a device, and rates that simply add")
        ->capture_default_str();
}

CLI::Option* add_constant_option(CLI::App& app, Names& settings) {
    return app
        .add_option("--set", settings, "NAME=VALUE: a constant of the formula; repeat it, or join them by commas")

        ->allow_extra_args(false);
}

CLI::Option* add_size_options(CLI::App& app, SizeLists& sizes, const std::string& help) {
    auto* n = app.add_option("--n", sizes.n, help);
    app.add_option("--side", sizes.side, "The same, by the side of a square or a cube");
    app.add_option("--shape", sizes.shape, "The same, by shape, such as 96x160");
    return n;
}

}  // namespace isoscope
