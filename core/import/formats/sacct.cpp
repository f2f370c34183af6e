// Slurm's sacct, with bars between the cells or in its aligned layout. A run is a job, or else a step of srun where a
// job has several.
#include <algorithm>
#include <set>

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

}  // namespace

std::optional<DataTable> read_sacct(std::string_view text, const std::string& source) {
    const std::string start = letters_of(text.substr(0, 1 << 12));
    if (start.find("jobid") == std::string::npos || start.find("elapsed") == std::string::npos) return std::nullopt;
    DataTable table = parse_delimited(with_bars(text), source);
    Names names;
    for (const DataTable::Column& column : table.columns) names.push_back(letters_of(column.heading));
    const auto ids = std::ranges::find(names, "jobid");
    if (ids == names.end()) return table;

    const auto step_of = [](const std::string& id) { return id.substr(std::min(id.find('.'), id.size())); };
    const auto& cells = table.columns[ids - names.begin()].cells;
    const bool takes_steps = std::ranges::count(cells, ".1", step_of) > 0;
    std::vector<bool> keep;
    for (const std::string& id : cells)
        keep.push_back(takes_steps ? id.find_first_not_of("0123456789_+.") == std::string::npos && !step_of(id).empty()
                                   : step_of(id).empty());
    if (takes_steps) table.notes.emplace_back("a job has several steps, so each step of srun counts as a run");
    table.keep_rows(keep);

    static const std::set<std::string> results{"start",     "end",        "submit",   "eligible", "nodelist",
                                               "cputime",   "cputimeraw", "totalcpu", "usercpu",  "systemcpu",
                                               "timelimit", "alloctres",  "reqmem",   "reqcpus"};
    const bool has_raw = std::ranges::count(names, "elapsedraw") > 0;
    for (std::size_t c = 0; c < names.size(); ++c) {
        const std::string& name = names[c];
        if (results.contains(name) || name.starts_with("max") || name.starts_with("ave") ||
            (has_raw && name == "elapsed"))
            table.columns[c].role = Role::result;
        if (name == "elapsed" || name == "elapsedraw")
            table.columns[c].heading += name == "elapsed" ? " (mm:ss)" : " (s)";
    }
    return table;
}

}  // namespace isoscope
