// hyperfine's JSON and CSV. It lists every command at each value of the parameters in turn, with those values filled
// in.
#include <algorithm>
#include <array>

#include "core/import/formats/delimited.hpp"
#include "core/import/formats/formats.hpp"
#include "core/import/formats/json_text.hpp"
#include "core/import/formats/table_builder.hpp"

namespace isoscope {
namespace {

Json parameters_of(const Json& result) {
    return result.contains("parameter") ? Json{{"parameter", result.at("parameter")}}
                                        : result.value("parameters", Json::object());
}

/// What all the commands start and end with.
std::string common_name(const std::vector<std::string>& commands) {
    const std::string& first = commands.front();
    auto start = std::ssize(first);
    auto end = start;
    for (const std::string& command : commands) {
        start = std::min(start, std::ranges::mismatch(first, command).in1 - first.begin());
        end = std::min(
            end, std::mismatch(first.rbegin(), first.rend(), command.rbegin(), command.rend()).first - first.rbegin());
    }
    if (std::ranges::count(commands, first) == std::ssize(commands)) return first;
    return first.substr(0, start) + "…" + first.substr(std::max(start, std::ssize(first) - end));
}

/// The CSV has each command's median, and none of its runs.
Json results_in_csv(std::string_view text, const std::string& source) {
    constexpr std::string_view prefix = "parameter_";
    const DataTable file = parse_delimited(text, source);
    const auto medians = file.numbers(file.require("median", "hyperfine's results"));
    const auto& commands = file.columns[file.require("command", "hyperfine's results")].cells;
    Json results = Json::array();
    for (std::size_t row = 0; row < medians.size(); ++row) {
        Json& result = results.emplace_back(Json{{"command", commands[row]}, {"median", medians[row]}});
        for (const DataTable::Column& column : file.columns) {
            if (lower(column.heading).starts_with("parameter") && column.heading.size() > prefix.size())
                result["parameters"][column.heading.substr(prefix.size())] = column.cells[row];
        }
    }
    return results;
}

}  // namespace

std::optional<DataTable> read_hyperfine(std::string_view text, const std::string& source) {
    const std::string start = lower(text.substr(0, 1 << 10));
    const bool is_csv =
        !has_json_key(text, "results") &&
        std::ranges::all_of(std::array{"command", "mean", "stddev", "median", "user", "system"},
                            [&](const char* heading) { return start.find(heading) != std::string::npos; });
    if (!is_csv && !(has_json_key(text, "results") && has_json_key(text, "command"))) return std::nullopt;
    const Json results = is_csv ? results_in_csv(text, source) : parse_json(text, source).at("results");

    std::map<std::string, std::size_t> seen;
    std::vector<std::size_t> kinds;
    std::map<std::size_t, std::vector<std::string>> commands;
    for (const Json& result : results)
        commands[kinds.emplace_back(seen[parameters_of(result).dump()]++)].push_back(result.at("command"));
    std::map<std::string, int> uses;
    std::vector<std::string> names;
    for (const auto& [kind, all] : commands) {
        std::string& name = names.emplace_back(common_name(all));
        if (const int count = ++uses[name]; count > 1) name += " (" + std::to_string(count) + ")";
    }

    TableBuilder table(source, "result");
    for (std::size_t number = 0; const Json& result : results) {
        const Json parameters = parameters_of(result);
        const Json codes = result.value("exit_codes", Json::array());
        const Json times = result.contains("times") ? result.at("times") : Json::array({result.at("median")});
        for (std::size_t run = 0; run < times.size(); ++run) {
            table.start_row(number + 1);
            table.set("workload", names[kinds[number]]);
            for (const auto& parameter : parameters.items())
                table.set_parameter(parameter.key(), cell_text(parameter.value()));
            table.set("seconds", times.at(run).get<double>());
            if (run >= codes.size() || codes.at(run) == 0) continue;
            table.set("status", "failed");
            table.set("reason", "exit status " + codes.at(run).dump());
        }
        ++number;
    }
    return table.finish();
}

}  // namespace isoscope
