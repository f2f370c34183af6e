#include "core/query/run.hpp"

#include <algorithm>
#include <filesystem>
#include <set>

#include <fmt/format.h>

#include "core/analysis/causes/causes_text.hpp"
#include "core/analysis/scaling/finding_text.hpp"
#include "core/analysis/scaling/scalability_tables.hpp"
#include "core/base/files.hpp"
#include "core/base/value_list.hpp"
#include "core/device/program/command_words.hpp"
#include "core/model/fit/fitting.hpp"
#include "core/query/file_series.hpp"
#include "core/query/program_sweep.hpp"
#include "core/query/running.hpp"
#include "core/query/size_search.hpp"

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
    program = with_paths(program, with_home);
    if (!query.program.sizes.empty()) program.sizes = query.program.sizes;
    if (const auto names = size_names_in(query.grid); !names.empty()) program.size_names = names;
    program.inherited = inherited_by(program);
    program.folder =
        program.folder.empty() ? std::filesystem::current_path() : std::filesystem::absolute(program.folder);
    if (query.grid.is_weak) program.work = query.grid.work;
    program.build = build_of(program, query.sweep.measure.launch.or_slurm().is_local());
    return program;
}

/// Runs that differ in nothing that the program sees would pass for different points.
void check_placeholders(const Program& program, const ProgramGrid& grid, const Asker& asker) {
    const auto seen = ProgramRunner(program).placeholders();
    if (trim(grid.n).empty() && seen.contains("n")) throw InputError("the command has {n}: give the sizes with --n");
    for (const std::string& entry : program.environment) {
        if (entry.starts_with("OMP_NUM_THREADS=") && !contains_any(entry, {"{"}) &&
            contains_any(grid.threads, {",", ":"}))
            asker.warn(fmt::format("with {}, --threads changes only the cores that OpenMP's threads get", entry));
    }
    Names lists = grid.parameters;
    lists.push_back("n=" + grid.n);
    for (const std::string& list : lists) {
        const std::string name = list.substr(0, list.find('='));
        if (contains_any(list, {",", ":"}) && !seen.contains(name))
            asker.warn(fmt::format("{{{}}} is nowhere in the command, so all its values run the same thing", name));
    }
}

Answer trial(const RunQuery& query, const Program& program, const Asker& asker) {
    const ProgramPoints plan = plan_program(usual_name(program), query.grid, program);
    const Task& task = plan.tasks.front();
    const MeasureOptions& options = query.sweep.measure;
    const ProgramRun run = ProgramRunner(program, plan.spellings)
                               .run({task, options.launch.or_slurm(), options.run_limit_seconds, true}, asker.stop);
    Table table{.columns = {"point", "seconds"},
                .rows = {{describe(task.problem, task.setup), run.failure.empty() ? Cell{run.seconds} : Cell{}}}};
    for (const auto& [name, value] : run.readings) {
        if (const Reading* declared = find_reading(name);
            declared != nullptr && declared->column == Reading::Column::detail)
            continue;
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

/// Adds what each row's search found. The searches are in the order of the rows.
void add_searches(Table& table, const std::vector<SizeSearch>& searches) {
    const auto reason = table.column("reason");
    for (std::size_t r = 0; r < table.rows.size(); ++r) {
        auto& row = table.rows[r];
        const SizeSearch& search = searches[r];
        const Performance run = search.nearest.value_or(Performance{NAN});
        const double target = number_in(row[table.column("efficiency")]).value_or(NAN);
        if (!search.reason.empty()) row[reason] = search.reason;
        row.insert(row.begin() + reason,
                   {number_cell(run.efficiency.value), number_cell(run.efficiency.low),
                    number_cell(run.efficiency.high), number_cell(run.efficiency.value - target), number_cell(run.size),
                    number_cell(search.predicted_efficiency), count_cell(search.steps)});
    }
    table.columns.insert(table.columns.begin() + reason,
                         {"measured_efficiency", "measured_low", "measured_high", "efficiency_error", "measured_n",
                          "predicted_efficiency", "steps"});
}

/// A table with no rows if no point counts.
Table isoefficiency_of(ProgramSweep& sweep, const std::vector<double>& targets, const std::vector<double>& counts,
                       bool verifies) {
    std::map<Settings, std::vector<SizeSearch>> searches;
    for (const auto& entry : verifies ? sweep.timed_series() : std::map<Settings, TimedSeries>{}) {
        for (const double target : targets) {
            for (const double p : counts) searches[entry.first].push_back(search_size(sweep, entry.first, target, p));
        }
    }
    const auto all = sweep.timed_series();
    Table table;
    for (const auto& [series, timed] : all) {
        Table part = isoefficiency_table(*timed.scalability({.counts = counts}), targets, counts);
        searches[series].resize(part.rows.size());
        if (verifies) add_searches(part, searches[series]);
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
                                      {"sizes", program.sizes},
                                      {"prepare", program.prepare},
                                      {"before", program.before},
                                      {"stdin", program.input},
                                      {"time-unit", program.time_unit},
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

    add("accept", program.accept, "0");
    add("run-limit", fmt::format("{}", sweep.measure.run_limit_seconds), "300");
    add("visits", sweep.visits ? std::to_string(*sweep.visits) : "");
    if (sweep.measure.sampling.busy_limit != usual_busy_limit)
        add("busy-limit", fmt::format("{}", sweep.measure.sampling.busy_limit));
    add("total-budget", fmt::format("{}", total_budget_seconds), "0");
    add("verify-budget", fmt::format("{}", verify_budget_seconds), "600");
    if (grid.is_weak) line += " --weak --work=" + shell_quote(grid.work);
    line += sweep.measure.launch.arguments() + (explains ? " --explain" : "") + (folds ? " --fold" : "") +
            (verifies ? " --verify --" : " --");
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
    // Before any search, which the causes can guide.
    const bool is_explained = !query.explains || sweep.result().cancelled || sweep.explain();
    const Table sizes = solves ? isoefficiency_of(sweep, targets, counts, query.verifies) : Table{};
    if (sweep.result().cancelled) asker.tell("interrupted: every finished visit is kept, and the same command resumes");
    if (sweep.result().points.empty() && !sweep.result().cancelled)
        throw RunError("no run finished within --total-budget");
    for (const auto& entry :
         solves || sweep.result().cancelled ? std::map<Settings, TimedSeries>{} : sweep.timed_series()) {
        if (!entry.second.never_speeds_up()) continue;
        asker.warn(size_of_each_rank);
        break;
    }
    Answer result = answer_of(sweep.result());
    if (!sizes.rows.empty()) {
        result = {sizes, {}, result.ending};
        const Names details{"baseline_p", "origin", "upper_bound",     "n_over_timed",
                            "bytes",      "next_p", "efficiency_error"};
        std::ranges::copy_if(sizes.columns, std::back_inserter(result.brief),
                             [&](const std::string& name) { return std::ranges::count(details, name) == 0; });
    }
    if (!is_explained && result.ending == Answer::Ending::done) result.ending = Answer::Ending::failed;
    const auto explained = query.explains && !solves ? sweep.timed_series() : std::map<Settings, TimedSeries>{};
    for (const auto& [series, timed] : explained) {
        if (const std::string words = causes_text(*timed.scalability()); !words.empty())
            result.table.summary.emplace_back(explained.size() > 1 ? "finding of " + to_string(series) : "finding",
                                              words);
    }
    add_phase_laws(result.table, program, sweep);
    return result;
}

}  // namespace isoscope
