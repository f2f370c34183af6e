// The Intel MPI Benchmarks. Each table is of one benchmark on one count of processes, and its t or t_avg is the time.
#include <algorithm>

#include "core/import/formats/formats.hpp"
#include "core/import/formats/table_builder.hpp"

namespace isoscope {

std::optional<DataTable> read_intel_mpi(std::string_view text, const std::string& source) {
    if (text.find("# Benchmarking ") == std::string_view::npos || text.find("#repetitions") == std::string_view::npos)
        return std::nullopt;
    TableBuilder table(source, "line");
    std::string benchmark;
    std::string processes;
    std::string mode;
    std::vector<std::string_view> headings;
    std::map<std::string, int> tables;
    int run = 0;
    for (std::size_t number = 1; !text.empty(); ++number) {
        const std::string_view line = trim(take_line(text));
        const auto words = words_of(line);
        if (line.starts_with("# Benchmarking ")) {
            benchmark = slug(words.at(2));
            mode.clear();
            headings.clear();
        }
        if (line.starts_with("# #processes")) processes = words.back();
        if (line.starts_with('#') && line.find("MODE:") != std::string_view::npos) mode = lower(words.back());
        if (std::ranges::count(words, "#repetitions") > 0) {
            headings = words;
            run = ++tables[join({benchmark, processes, mode}, " ")];
        }
        if (words.empty() || headings.empty() || !to_number(words.front())) continue;
        const auto time = std::ranges::find_if(headings, [](std::string_view name) {
            return name == "t[usec]" || name == "t_avg[usec]" || name == "t_pure[usec]";
        });
        if (time == headings.end()) throw table.fault(number, "its table has no t, t_avg or t_pure in usec");
        // A size that timed out has words in place of its times.
        const auto microseconds =
            words.size() == headings.size() ? to_number(words[time - headings.begin()]) : std::nullopt;
        table.start_row(number);
        table.set("workload", "imb-" + benchmark);
        table.set("n", headings.front() == "#bytes" ? std::string(words.front()) : "");
        table.set_parameter("bytes", headings.front() == "#bytes" ? std::string(words.front()) : "");
        table.set_parameter("processes", processes);
        table.set_parameter("mode", mode);
        table.set_parameter("section", run > 1 ? std::to_string(run) : "");
        table.set("seconds", microseconds.value_or(NAN) / 1e6);
    }
    return table.finish();
}

}  // namespace isoscope
