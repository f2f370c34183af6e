#include "core/query/run.hpp"

#include <algorithm>
#include <filesystem>
#include <set>

#include <fmt/format.h>

#include "core/analysis/scaling/scalability_tables.hpp"
#include "core/base/value_list.hpp"
#include "core/device/program/command_words.hpp"
#include "core/model/fit/fitting.hpp"
#include "core/query/program_sweep.hpp"
#include "core/query/running.hpp"
#include "core/query/scale.hpp"

namespace isoscope {
namespace {

/// Refuses a stored command that lacks a parameter, since the program would get the text {NAME} in place of a value.
void require_parameters(const Snapshot& study, const std::string& workload, const ProgramGrid& grid) {
    const Settings given = plan_program(workload, grid).tasks.front().setup.settings;
    for (const Point& point : study.points) {
        if (point.problem.workload != workload || !point.setup.device.empty()) continue;
        for (const auto& [name, value] : point.setup.settings) {
            if (given.find(name) == nullptr)
                throw InputError(fmt::format("the stored command ran with values of {0}: give {1}", name,
                                             name == "ranks" ? "--ranks" : "--param " + name + "=LIST"));
        }
    }
}

Program program_of(const RunQuery& query) {
    Program program = query.program;
    if (query.is_stored) {
        const Snapshot study = Study::open(query.study).snapshot();
        const NamedPrograms& stored = study.programs;
        const auto found = query.name.empty() && stored.size() == 1 ? stored.begin() : stored.find(query.name);
        Names names;
        for (const auto& entry : stored) names.push_back(entry.first);
        if (found == stored.end())
            throw InputError(fmt::format("give --name of one of the study's programs: {}",
                                         names.empty() ? "it has none" : join(names, ", ")));
        program = found->second;
        require_parameters(study, found->first, query.grid);
    }
    if (program.words.empty())
        throw InputError("give the program after --, or --stored to run the command that the study keeps");
    program.folder =
        program.folder.empty() ? std::filesystem::current_path() : std::filesystem::absolute(program.folder);
    if (query.grid.is_weak) program.work = query.grid.work;
    program.build = build_of(program, query.sweep.measure.launch.or_slurm().is_local());
    return program;
}

/// Runs that differ in nothing that the program sees would pass for different points.
void check_placeholders(const Program& program, const ProgramGrid& grid, const Asker& asker) {
    const std::string seen = join(program.words, " ") + join(program.environment, " ") + program.prepare;
    if (trim(grid.n).empty() && contains_any(seen, {"{n}"}))
        throw InputError("the command has {n}: give the sizes with --n");
    for (const std::string& entry : program.environment) {
        if (entry.starts_with("OMP_NUM_THREADS=") && !contains_any(entry, {"{"}) &&
            contains_any(grid.threads, {",", ":"}))
            asker.warn(fmt::format("with {}, --threads changes only the cores that OpenMP's threads get", entry));
    }
    Names lists = grid.parameters;
    lists.push_back("n=" + grid.n);
    for (const std::string& list : lists) {
        const std::string place = "{" + list.substr(0, list.find('=')) + "}";
        if (contains_any(list, {",", ":"}) && !contains_any(seen, {place}))
            asker.warn(fmt::format("{} is nowhere in the command, so all its values run the same thing", place));
    }
}

Answer trial(const RunQuery& query, const Program& program, const Asker& asker) {
    const ProgramPoints plan = plan_program(usual_name(program), query.grid);
    const Task& task = plan.tasks.front();
    const MeasureOptions& options = query.sweep.measure;
    const ProgramRun run = ProgramRunner(program, plan.spellings)
                               .run(task, options.launch.or_slurm(), options.run_limit_seconds, asker.stop);
    Table table{.columns = {"point", "seconds"},
                .rows = {{describe(task.problem, task.setup), run.failure.empty() ? Cell{run.seconds} : Cell{}}}};
    for (const auto& [name, value] : run.readings) {
        table.columns.push_back(name);
        table.rows.front().emplace_back(value);
    }
    table.columns.emplace_back("reason");
    table.rows.front().push_back(text_cell(run.failure));
    table.summary = {{"output", run.output}};
    return {table, {}, run.failure.empty() ? Answer::Ending::done : Answer::Ending::failed};
}

/// The counts of processors that were asked for; or else those of the sweep and, to verify, their doublings that the
/// machine has.
std::vector<double> counts_for(const RunQuery& query, const ProgramSweep& sweep) {
    std::set<double> counts;
    if (!query.p.empty()) {
        for (const std::int64_t p : parse_counts(query.p, "--p")) counts.insert(static_cast<double>(p));
    } else {
        for (const Task& task : sweep.plan().tasks) counts.insert(task.setup.count());
        while (query.verifies && 2 * *counts.rbegin() <= sweep.capacity()) counts.insert(2 * *counts.rbegin());
    }
    return {counts.begin(), counts.end()};
}

/// Runs each row's size on its processors and on the baseline, and adds the efficiency that came of it.
void verify_sizes(Table& table, const Settings& series, ProgramSweep& sweep) {
    const auto reason = table.column("reason");
    for (auto& row : table.rows) {
        const auto number = [&](const char* name) { return number_in(row[table.column(name)]).value_or(NAN); };
        const double n = std::ceil(number("n"));
        const double p = number("p");
        std::vector<Task> tasks;
        for (const double count : {number("baseline_p"), p}) {
            if (!(n < 0x1p53) || p > (sweep.capacity() > 0 ? sweep.capacity() : max_threads)) continue;
            if (const auto task = sweep.plan().task_at(series, std::llround(n), static_cast<int>(count)))
                tasks.push_back(*task);
        }
        std::vector<Estimate> times;
        std::string why = tasks.size() == 2 ? "there was no time left to verify it" : "this machine cannot run that p";
        if (tasks.size() == 2 && !sweep.result().cancelled) sweep.run(tasks);
        for (const Task& task : tasks) {
            for (const Point& point : sweep.result().points) {
                if (Task{point.problem, point.setup} != task) continue;
                if (point.usable()) times.push_back({point.time.median, point.time.low, point.time.high});
                if (!point.usable()) why = point.reason + point.note;
            }
        }
        const Estimate measured =
            times.size() == 2 ? relative_to(times[0], n, times[1], p / number("baseline_p")).efficiency : Estimate{};
        if (!measured.exists() && !std::isnan(n)) row[reason] = why;
        row.insert(row.end(), {number_cell(measured.value), number_cell(measured.low), number_cell(measured.high),
                               number_cell(measured.value - number("efficiency"))});
        std::rotate(row.begin() + reason, row.begin() + reason + 1, row.end());
    }
    table.columns.insert(table.columns.begin() + reason,
                         {"measured_efficiency", "measured_low", "measured_high", "efficiency_error"});
}

/// A table with no rows if no point counts.
Table isoefficiency_of(ProgramSweep& sweep, const std::vector<double>& targets, const std::vector<double>& counts,
                       bool verifies) {
    const auto all = sweep.timings();
    Table table;
    for (const auto& [series, timings] : all) {
        Table part = isoefficiency_table(MeasuredScaling(timings, 0, {}), targets, counts);
        if (verifies) verify_sizes(part, series, sweep);
        Names by;
        std::vector<Cell> key;
        for (const auto& [name, value] : all.size() > 1 ? series : Settings{}) {
            by.push_back(name);
            key.push_back(value);
        }
        add_series_rows(table, by, key, part);
        for (const auto& [fact, value] : part.summary)
            table.summary.emplace_back(by.empty() ? fact : fact + " of " + to_string(series), value);
    }
    return table;
}

void add_phase_laws(Table& table, const Program& program, const ProgramSweep& sweep) {
    for (const std::string& phase : program.phases) {
        const std::string name = phase.substr(0, phase.find('='));
        std::map<Settings, Observations> all;
        for (const Point& point : sweep.result().points) {
            const double* seconds = point.readings.find(name + "_seconds");
            if (!point.usable() || seconds == nullptr || *seconds <= 0) continue;
            Observations& data =
                all.try_emplace(sweep.plan().series_of(point.setup), Observations{{"n", "p"}}).first->second;
            data.inputs.push_back({static_cast<double>(point.problem.n), static_cast<double>(point.setup.count())});
            data.targets.push_back(*seconds);
        }
        for (const auto& [series, data] : all) {
            if (data.size() >= 4)
                table.summary.emplace_back("law of " + name + (all.size() > 1 ? " at " + to_string(series) : ""),
                                           fit_model(data, "scaling").model->formula().text);
        }
    }
}

}  // namespace

std::string RunQuery::command_line() const {
    std::string line = "isoscope-cli run --study " + shell_quote(study);
    const auto add = [&](const char* flag, const std::string& value, const char* usual = "") {
        if (value != usual) line += fmt::format(" --{}={}", flag, shell_quote(value));
    };
    for (const auto& [flag, value] : {std::pair{"name", name},
                                      {"n", grid.n},
                                      {"threads", grid.threads},
                                      {"ranks", grid.ranks},
                                      {"folder", program.folder},
                                      {"prepare", program.prepare},
                                      {"time-from", program.time_from},
                                      {"time-file", program.time_file},
                                      {"match", program.match},
                                      {"expect", program.expect},
                                      {"efficiency", efficiency},
                                      {"p", p}})
        add(flag, value);
    for (const auto& [flag, values] :
         {std::pair{"param", grid.parameters}, {"env", program.environment}, {"phase", program.phases}}) {
        for (const std::string& value : values) add(flag, value);
    }
    add("time-unit", program.time_unit, "s");
    add("accept", program.accept, "0");
    add("run-limit", fmt::format("{}", sweep.measure.run_limit_seconds), "300");
    add("total-budget", fmt::format("{}", total_budget_seconds), "0");
    if (grid.is_weak) line += " --weak --work=" + shell_quote(grid.work);
    line += sweep.measure.launch.arguments() + (verifies ? " --verify --" : " --");
    for (const std::string& word : program.words) line += " " + shell_quote(word);
    return line;
}

Answer answer(const RunQuery& query, const Asker& asker) {
    query.sweep.measure.launch.check();
    const Program program = program_of(query);
    check_placeholders(program, query.grid, asker);
    if (query.is_stored) asker.tell("running the stored command: " + without_controls(join_words(program.words)));
    if (query.is_trial) return trial(query, program, asker);
    const auto targets = query.efficiency.empty() ? std::vector<double>{} : parse_efficiencies(query.efficiency);
    if ((!targets.empty() || query.total_budget_seconds > 0) && (trim(query.grid.n).empty() || query.grid.is_weak))
        throw InputError(
            "--efficiency and --total-budget need sizes that do not change with p: give --n, and no --weak");
    if (targets.empty() && (query.verifies || !query.p.empty())) throw InputError("--verify and --p need --efficiency");

    ProgramSweep sweep(query, program, asker);
    const auto counts = counts_for(query, sweep);
    if (query.total_budget_seconds > 0) {
        sweep.run_most_useful(targets.empty() ? 0.5 : targets.front(), counts.back(), query.verifies ? 0.7 : 1);
    } else {
        sweep.run(sweep.plan().tasks);
    }
    if (sweep.result().reused > 0)
        asker.tell(
            fmt::format("{} of the points were measured before; --again visits them again", sweep.result().reused));
    const bool solves = !targets.empty() && !sweep.result().cancelled;
    const Table sizes = solves ? isoefficiency_of(sweep, targets, counts, query.verifies) : Table{};
    if (sweep.result().cancelled) asker.tell("interrupted: every finished visit is kept, and the same command resumes");
    if (sweep.result().points.empty() && !sweep.result().cancelled)
        throw RunError("no run finished within --total-budget");
    Answer result = answer_of(sweep.result());
    if (!sizes.rows.empty()) result = {sizes, {}, result.ending};
    add_phase_laws(result.table, program, sweep);
    return result;
}

}  // namespace isoscope
