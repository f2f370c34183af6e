// Google Benchmark's JSON. A name such as `Copy/8/stride:2/threads:4` gives the workload and its parameters. Aggregates
// are passed over, unless a benchmark has nothing else: then its median, or else its mean, stands for it.
#include <algorithm>
#include <cmath>

#include <boost/algorithm/string/replace.hpp>
#include <fmt/format.h>

#include "core/base/text.hpp"
#include "core/import/formats/formats.hpp"
#include "core/import/formats/json_text.hpp"
#include "core/import/formats/table_builder.hpp"

namespace isoscope {
namespace {

struct Run {
    std::string name;
    /// 0 for a real run, 1 for a median, 2 for a mean, and 3 for what is no time of a run.
    int rank = 0;
};

Run run_of(const Json& entry) {
    const std::string name = entry.at("name");
    // Old files mark an aggregate only by the name's ending.
    if (entry.value("run_type", "") == "iteration") return {name};
    int rank = 0;
    for (const std::string_view ending : {"_median", "_mean", "_stddev", "_cv", "_BigO", "_RMS"}) {
        rank = std::min(rank + 1, 3);
        if (name.ends_with(ending)) return {name.substr(0, name.size() - ending.size()), rank};
    }
    return {name, entry.contains("run_type") ? 3 : 0};
}

/// Older versions write 4096 as 4k.
std::optional<double> argument_in(const std::string& text) {
    const auto power = text.empty() ? std::string_view::npos : std::string_view("kMG").find(text.back());
    if (power == std::string_view::npos) return to_number(text);
    const auto number = to_number(text.substr(0, text.size() - 1));
    return number ? std::optional(std::ldexp(*number, 10 * static_cast<int>(power + 1))) : std::nullopt;
}

/// The oldest files have the threads only in the name.
double threads_in(const std::string& name) {
    const auto place = name.rfind("/threads:");
    return place == std::string::npos ? 1 : to_number(name.substr(place + 9)).value_or(1);
}

/// Before version 1.9, real_time is the wall time of an iteration divided by the threads.
bool divides_by_threads(const Json& file) {
    const std::string version = file.value("context", Json::object()).value("library_version", "v0.0");
    const auto parts = split(version.substr(version.starts_with('v') ? 1 : 0), '.');
    return parts.size() < 2 ||
           std::pair(to_number(parts[0]), to_number(parts[1])) < std::pair(std::optional(1.0), std::optional(9.0));
}

void set_name(TableBuilder& table, const std::string& name) {
    const std::vector<std::string> options{"real_time",       "manual_time", "process_time", "min_time",
                                           "min_warmup_time", "iterations",  "repeats"};
    const auto parts = split(name, '/');
    std::string workload = parts.front();
    int arguments = 0;
    for (const std::string& part : std::span(parts).subspan(1)) {
        const std::size_t colon = part.rfind(':');
        const auto value = argument_in(part.substr(colon + 1));
        if (!value || std::ranges::count(options, part.substr(0, colon)) > 0) {
            workload += "/" + part;
        } else {
            table.set_parameter(colon == std::string::npos ? fmt::format("arg{}", ++arguments) : part.substr(0, colon),
                                exact_text(number_cell(value)));
        }
    }
    table.set("workload", workload);
}

}  // namespace

std::optional<DataTable> read_google_benchmark(std::string_view text, const std::string& source) {
    if (text.substr(0, 1 << 14).find("name,iterations,real_time,cpu_time") != std::string_view::npos) {
        throw InputError(source +
                         " is Google Benchmark's CSV, which does not say what its times on several threads mean: "
                         "run it with --benchmark_format=json");
    }
    if (!has_json_key(text, "benchmarks") || !(has_json_key(text, "context") || has_json_key(text, "real_time")))
        return std::nullopt;
    // A counter may be a bare NaN, which is no JSON.
    std::string valid(text);
    for (const std::string word : {"NaN", "-NaN", "Infinity", "-Infinity"})
        boost::replace_all(valid, "\": " + word, "\": null");
    const Json file = parse_json(valid, source);
    const bool is_divided = divides_by_threads(file);
    std::map<std::string, int> best_ranks;
    for (const Json& entry : file.at("benchmarks")) {
        const auto [name, rank] = run_of(entry);
        int& best = best_ranks.try_emplace(name, 2).first->second;
        best = std::min(best, rank);
    }
    TableBuilder table(source, "benchmark");
    std::size_t number = 0;
    for (const Json& entry : file.at("benchmarks")) {
        ++number;
        const auto [name, rank] = run_of(entry);
        if (rank != best_ranks.at(name)) continue;
        table.start_row(number);
        set_name(table, name);
        if (const bool failed = entry.value("error_occurred", false); failed || entry.value("skipped", false)) {
            table.set("status", failed ? "failed" : "skipped");
            table.set("reason", entry.value(failed ? "error_message" : "skip_message", ""));
            table.set("seconds", "");
            continue;
        }
        const auto unit = seconds_in(entry.value("time_unit", "ns"));
        if (!unit) throw table.fault(number, "its time_unit is none of ns, us, ms and s");
        table.set("seconds", entry.at("real_time").get<double>() * *unit *
                                 (is_divided ? entry.value("threads", threads_in(name)) : 1));
        if (rank > 0)
            table.set("note", fmt::format("the file has only the {} of its runs", rank == 1 ? "median" : "mean"));
    }
    return table.finish();
}

}  // namespace isoscope
