#include <algorithm>

#include <fmt/format.h>

#include "app/cli/batch_job.hpp"
#include "app/cli/command.hpp"
#include "app/progress_bar.hpp"
#include "app/run_main.hpp"
#include "core/base/error.hpp"

namespace {

using namespace isoscope;

void print(const Answer& answer, const std::string& format) {
    if (format == "csv") {
        fmt::print("{}", to_csv(answer.table));
        if (answer.each_row) answer.each_row([](const std::vector<Cell>& row) { fmt::print("{}", to_csv_line(row)); });
        return;
    }
    const Table table = answer.whole_table();
    if (format == "json") return fmt::print("{}", to_json(table));
    const Table brief = answer.brief.empty() ? table : select_columns(table, answer.brief);
    fmt::print("{}", format == "latex" ? to_latex(brief) : to_text(brief));
}

Answer ask(const Command& command) {
    std::optional<Interruption> interruption;
    if (command.runs()) interruption.emplace();
    ProgressBar bar;
    return command.ask(bar.asker(interruption ? interruption->token() : std::stop_token()));
}

int run(int argc, char** argv) {
    CLI::App app(
        "Measures, explains and predicts how parallel programs scale:\n"
        "Fourier transforms on hypercubes and heterogeneous systems, and any program or table of yours.",
        "isoscope-cli");
    app.require_subcommand(1);
    app.footer(R"(A LIST is 256,1000,2^20 or 1:16 or 2^8:2^20:x4, or a mix. Times are seconds.
Exit status: 0 done, 1 a point or the job failed, 2 bad usage or input, 130 interrupted.
Each command has examples in its own --help. `isoscope` opens the window and exports figures.)");

    std::string format = "table";
    std::string script;
    std::vector<std::pair<CLI::App*, Command>> commands;
    const auto add = [&](const char* name, const char* purpose, Command (*declare)(CLI::App&)) {
        CLI::App* command = app.add_subcommand(name, purpose);
        commands.emplace_back(command, declare(*command));
        if (commands.back().second.job_tasks)
            command->add_option("--sbatch", script,
                                "Write a Slurm job script for this sweep to a file, and run nothing");
        command->add_option("--format", format, "csv and json have every column, at full precision")
            ->transform(CLI::IsMember({"table", "csv", "json", "latex"}, CLI::ignore_case));
    };
    add("devices", "List this machine's devices", devices_command);
    add("measure", "Time a sweep of transforms into a study", measure_command);
    add("run", "Time your own program into a study, and find its isoefficiency", run_command);
    add("profile", "Measure a device's peak bandwidth, transfers, latency and arithmetic", profile_command);
    add("show", "Print the points of a study, or of any file that can be imported", show_command);
    add("import", "Add other files' points to a study", import_command);
    add("export", "Write points in Extra-P's text format", export_command);
    add("mpp", "Evaluate an analytic model of a hypercube or mesh", mpp_command);
    add("ranks", "Calibrate the model of a distributed transform, predict with it, and show its error", ranks_command);
    add("fit", "Fit a model to times or to any other column, and predict with it", fit_command);
    add("scale", "Speedup, efficiency and isoefficiency from times at several sizes and processor counts",
        scale_command);
    add("explain", "Say why and where a program loses efficiency", explain_command);
    add("compare", "Say whether a change made each point faster or slower", compare_command);
    add("hybrid", "Predict the best split, time and efficiency of several devices at once", hybrid_command);
    add("design", "List the systems that hold an efficiency, best first", design_command);
    add("gather", "Schedule the gathering of results over a network, and carry it out", gather_command);

    return run_main(app, argc, argv, [&] {
        const Command& command =
            std::ranges::find_if(commands, [](const auto& entry) { return entry.first->parsed(); })->second;
        if (!script.empty()) {
            write_batch_job(script, {argv + 1, argv + argc}, command.job_tasks());
            return 0;
        }
        const Answer answer = ask(command);
        print(answer, format);

        return answer.ending == Answer::Ending::interrupted ? exit_interrupted
               : answer.ending == Answer::Ending::failed    ? exit_failed
                                                            : 0;
    });
}

}  // namespace

int main(int argc, char** argv) try { return run(argc, argv); } catch (...) {
    return exit_failed;
}
