// The Intel MPI Benchmarks. Each table is of one benchmark on one count of processes, and its t or t_avg is the time.
#include <algorithm>

#include <re2/re2.h>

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
        // A count may have more after it, such as the order of the ranks under -map.
        if (line.starts_with('#')) {
            RE2::PartialMatch(std::string(line), R"(#processes = (\d+))", &processes);
            RE2::PartialMatch(std::string(line), R"(groups of (\d+) processes)", &processes);
        }
        if (line.starts_with('#') && line.find("MODE:") != std::string_view::npos) mode = lower(words.back());
        if (std::ranges::count(words, "#repetitions") > 0) {
            headings = words;
            run = ++tables[join({benchmark, processes, mode}, " ")];
        }
        if (words.empty() || headings.empty() || !to_number(words.front())) continue;
        const auto time = std::ranges::find_if(headings, [](std::string_view name) {
            return name == "t[usec]" || name == "t_avg[usec]" || name == "t_pure[usec]" || name == "Msg/sec";
        });
        if (time == headings.end())
            throw table.fault(number, "its table has no t, t_avg or t_pure in usec, and no Msg/sec");
        // A size that timed out has words in place of its times.
        const double value =
            to_number(words.size() == headings.size() ? words[time - headings.begin()] : "").value_or(NAN);
        table.start_row(number);
        table.set("workload", "imb-" + benchmark);
        const auto place = static_cast<std::size_t>(std::ranges::find(headings, "#bytes") - headings.begin());
        const std::string bytes(place < std::min(headings.size(), words.size()) ? words[place] : "");
        table.set("n", bytes);
        table.set_parameter("bytes", bytes);

        table.set_parameter("processes", processes);
        table.set_parameter("mode", mode);
        table.set_parameter("section", run > 1 ? std::to_string(run) : "");
        table.set("seconds", *time == "Msg/sec" ? 1 / value : value / 1e6);
    }
    return table.finish();
}

}  // namespace isoscope
