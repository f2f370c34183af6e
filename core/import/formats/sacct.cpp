// Slurm's sacct, with bars between the cells or in its aligned layout. A run is a job, or else a step of srun where a
// job has several.
#include <algorithm>
#include <cmath>
#include <map>
#include <set>

#include <fmt/format.h>
#include <re2/re2.h>

#include "core/base/error.hpp"
#include "core/import/formats/delimited.hpp"
#include "core/import/formats/formats.hpp"

namespace isoscope {
namespace {

std::string letters_of(std::string_view text) {
    std::string letters = lower(text);
    std::erase_if(letters, [](char c) { return c < 'a' || c > 'z'; });
    return letters;
}

/// The rule under an aligned header shows where each column ends, which spaces cannot where a cell is empty.
std::string with_bars(std::string_view text) {
    const auto start = text.find("\n---");
    if (start == std::string_view::npos || text.substr(0, start).find('|') != std::string_view::npos)
        return std::string(text);
    std::string_view rest = text.substr(start + 1);
    const std::string_view rule = take_line(rest);
    std::string barred;
    while (!text.empty()) {
        std::string line(take_line(text));
        for (std::size_t at = 0; at < std::min(line.size(), rule.size()); ++at) {
            if (rule[at] == ' ' && line[at] == ' ') line[at] = '|';
        }
        barred += line + "\n";
    }
    return barred;
}

/// Slurm's own steps, and those through which mpirun starts its daemons, are no runs.
bool is_helper_step(const std::string& name) {
    return RE2::FullMatch(name, "batch|extern|interactive|orted|prted|(hydra_|pmi_proxy).*");
}

/// Keeps a row for each job; or, if some job has several steps of srun, for each of those and for the jobs with none.
void keep_runs(DataTable& table, const Names& ids, const Names& names, const Names& partitions) {
    enum class Kind { job, step, helper };
    std::vector<Kind> kinds;
    std::vector<std::size_t> jobs;
    std::map<std::size_t, int> steps;
    for (std::size_t row = 0; row < ids.size(); ++row) {
        const std::string& id = ids[row];
        const bool is_helper = !names.empty() && is_helper_step(names[row]);
        const auto dot = id.find('.');
        // An ID that was cut short, and so ends in a plus, may have lost its step.
        const bool may_be_step = dot == std::string::npos && id.ends_with('+') && row > 0 &&
                                 ids[row - 1].starts_with(id.substr(0, id.size() - 1));
        if (may_be_step && !is_helper && partitions.empty())
            throw InputError(table.place(row) +
                             ": the ID is cut short, so a job cannot be told from a step: give sacct --parsable2");
        const bool is_job = dot == std::string::npos && !(may_be_step && (is_helper || partitions[row].empty()));
        const bool is_named = dot != std::string::npos && std::isalpha(static_cast<unsigned char>(id[dot + 1])) != 0;
        kinds.push_back(is_job ? Kind::job : is_helper || is_named ? Kind::helper : Kind::step);
        jobs.push_back(is_job || row == 0 ? row : jobs.back());
        steps[jobs.back()] += kinds.back() == Kind::step ? 1 : 0;
    }
    const bool takes_steps = std::ranges::any_of(steps, [](const auto& job) { return job.second > 1; });
    if (takes_steps) table.notes.emplace_back("a job has several steps, so each step of srun counts as a run");
    std::vector<bool> keep;
    for (std::size_t row = 0; row < ids.size(); ++row)
        keep.push_back(kinds[row] == (takes_steps && steps[jobs[row]] > 0 ? Kind::step : Kind::job));
    table.keep_rows(keep);
}

/// sacct writes 1024 as 1K.
void write_counts_in_full(DataTable& table, std::size_t column) {
    for (std::size_t row = 0; row < table.lines.size(); ++row) {
        std::string& cell = table.columns[column].cells[row];
        const auto factor =
            cell.ends_with('K') || cell.ends_with('M') ? to_number(cell.substr(0, cell.size() - 1)) : std::nullopt;
        if (!factor) continue;
        const double count = *factor * (cell.ends_with('K') ? 0x1p10 : 0x1p20);
        if (count != std::round(count))
            throw InputError(
                fmt::format("{}: '{}' is a rounded count: give sacct --noconvert", table.place(row), cell));
        cell = fmt::format("{:.0f}", count);
    }
}

}  // namespace

std::optional<DataTable> read_sacct(std::string_view text, const std::string& source) {
    const std::string start = letters_of(text.substr(0, 1 << 12));
    if (start.find("jobid") == std::string::npos || start.find("elapsed") == std::string::npos) return std::nullopt;
    DataTable table = parse_delimited(with_bars(text), source);
    Names names;
    for (const DataTable::Column& column : table.columns) names.push_back(letters_of(column.heading));
    const auto ids = std::ranges::find(names, "jobid");
    if (ids == names.end()) return table;

    const auto cells_of = [&](const char* name) {
        const auto found = std::ranges::find(names, name);
        return found != names.end() ? table.columns[found - names.begin()].cells : Names{};
    };
    keep_runs(table, cells_of("jobid"), cells_of("jobname"), cells_of("partition"));
    const Names cpus = cells_of(std::ranges::count(names, "ncpus") > 0 ? "ncpus" : "alloccpus");
    const Names nodes = cells_of("nnodes");
    for (std::size_t row = 0; row < std::min(cpus.size(), nodes.size()) && std::ranges::count(names, "jobname") == 0;
         ++row) {
        if (cpus[row] == nodes[row] && table.columns[ids - names.begin()].cells[row].find('.') != std::string::npos)
            throw InputError(table.place(row) +
                             ": a step with one CPU on each node may be mpirun's daemons: give sacct the field "
                             "JobName, or -X for whole jobs");
    }

    static const std::set<std::string> results{"start",     "end",        "submit",   "eligible", "nodelist",
                                               "cputime",   "cputimeraw", "totalcpu", "usercpu",  "systemcpu",
                                               "timelimit", "alloctres",  "reqmem",   "reqcpus"};
    const bool has_raw = std::ranges::count(names, "elapsedraw") > 0;
    for (std::size_t c = 0; c < names.size(); ++c) {
        const std::string& name = names[c];
        if (results.contains(name) || name.starts_with("max") || name.starts_with("ave") ||
            (has_raw && name == "elapsed"))
            table.columns[c].role = Role::result;
        if (meaning_of(table.columns[c].heading).role == Role::processors) write_counts_in_full(table, c);
        if (name == "elapsed" || name == "elapsedraw")
            table.columns[c].heading += name == "elapsed" ? " (mm:ss)" : " (s)";
    }
    return table;
}

}  // namespace isoscope
