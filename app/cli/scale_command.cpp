#include <algorithm>

#include <fmt/format.h>

#include "app/cli/command.hpp"
#include "core/analysis/scalability_tables.hpp"
#include "core/analysis/table_input.hpp"
#include "core/base/error.hpp"
#include "core/base/value_list.hpp"

namespace isoscope {
namespace {

struct Options {
    InputFile file;
    std::string efficiency;
    double baseline = 0;
};

/// Points' columns are known, and so is which of them vary.
TableRoles roles_among_points(DataTable& data, TableOptions columns, Warnings& warnings) {
    const auto column = [&](const char* name) { return data.require({name}, "a setting"); };
    const auto has = [&](const char* name) { return data.is_numeric(column(name)); };
    if (columns.procs.empty())
        columns.procs = has("p") ? "p" : has("threads") ? "threads" : has("ranks") ? "ranks" : has("sms") ? "sms" : "";
    if (columns.procs.empty()) throw InputError(data.source + " has no count of processors: name one with --procs");
    if (data.varies(column("device")) && columns.procs == "threads" &&
        std::ranges::count(data.columns[column("device")].cells, "cpu") > 0) {
        data.keep_where("device=cpu");
        warnings.emplace_back("this is the scaling of device cpu; --where device=NAME chooses another");
    }
    if (columns.size.empty() && data.varies(column("batch")) && !data.varies(column("n"))) columns.size = "batch";
    columns.where.clear();
    TableRoles roles = shape_table(data, columns);
    if (columns.size.empty() && !has("n")) roles.size.reset();
    return roles;
}

Outcome scale(const Options& options) {
    const auto targets = options.efficiency.empty() ? std::vector<double>{} : parse_efficiencies(options.efficiency);
    Warnings warnings;
    Input input = options.file.read_for_analysis(warnings);
    if (input.points) {
        require_one_kind(input.points->snapshot);
        input.roles = roles_among_points(input.table, options.file.options, warnings);
    }
    const auto size = input.roles.size;
    if (!size && !targets.empty())
        throw InputError(options.file.path +
                         " has no column of sizes, which isoefficiency needs: name one with --size");
    const std::string unit = input.points ? "" : options.file.options.time_unit;
    const auto timings = read_timings(input.table, input.roles, unit, warnings);
    const MeasuredScaling scaling(timings, options.baseline, {});
    if (scaling.about().machines.size() > 1 && std::ranges::adjacent_find(timings, {}, &Timing::size) == timings.end())
        warnings.emplace_back(
            "no size was timed at more than one p, so there is no speedup; a study of these runs has the figure "
            "weak-scaling");
    const auto heading = [&](std::optional<std::size_t> role) {
        return role ? input.table.columns[*role].heading : "none";
    };
    if (const auto ranks = input.table.find("ranks"), threads = input.table.find("threads");
        options.file.options.procs.empty() && !input.points && ranks && threads && input.table.varies(*ranks) &&
        input.table.varies(*threads) && (input.roles.procs == ranks || input.roles.procs == threads))
        throw InputError(options.file.path +
                         " varies both ranks and threads: say which are the processors, as in --procs 'ranks*threads'");
    warn(warnings);

    Outcome outcome{targets.empty() ? speedup_table(scaling) : isoefficiency_table(scaling, targets)};
    outcome.table.summary = {{"baseline", scaling.about().baseline},
                             {"columns", fmt::format("size: {}; processors: {}; time: {}", heading(size),
                                                     heading(input.roles.procs), heading(input.roles.time))}};
    if (size && input.table.columns[*size].heading == "batch")
        outcome.table.summary.emplace_back("n_counts", "the batch");
    for (auto& row : outcome.table.rows) row.front() = size ? row.front() : Cell{};
    if (targets.empty())
        outcome.brief = {"n", "p", "seconds", "speedup", "efficiency", "karp_flatt", "origin", "reason"};
    return outcome;
}

}  // namespace

Command scale_command(CLI::App& app) {
    const auto options = std::make_shared<Options>();
    options->file.add_options(app);
    add_role_options(app, options->file.options, false);
    app.add_option("--baseline", options->baseline, "The p that speedup is taken against; the smallest if not given")
        ->check(CLI::PositiveNumber);
    app.add_option("--efficiency", options->efficiency, "LIST of efficiencies, to find the smallest n for at each p");
    app.footer(R"(Rows with the same size and p are repeats, and their median counts.

Examples:
  isoscope-cli scale my.isoscope --workload dft
  isoscope-cli scale times.csv --size cells --procs ranks --time wall --efficiency 0.5,0.8)");
    return [options] { return scale(*options); };
}

}  // namespace isoscope
