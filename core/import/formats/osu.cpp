// The OSU micro-benchmarks' latency and bandwidth tests. Both become the seconds of one message of n bytes.
#include <fmt/format.h>

#include "core/base/text.hpp"
#include "core/import/formats/formats.hpp"
#include "core/import/formats/table_builder.hpp"

namespace isoscope {

std::optional<DataTable> read_osu(std::string_view text, const std::string& source) {
    if (text.substr(0, 1 << 14).find("# OSU ") == std::string_view::npos) return std::nullopt;
    TableBuilder table(source, "line");
    std::string test;
    std::string heading;
    std::string buffers;
    std::string datatype;
    // A log may hold several runs of one test, and does not say how they differ.
    std::map<std::string, int> tables;
    int run = 0;
    for (std::size_t number = 1; !text.empty(); ++number) {
        std::string_view line = trim(take_line(text));
        // A spreadsheet holds each line in one cell, which it may quote.
        if (line.size() > 1 && line.starts_with('"') && line.ends_with('"'))
            line = trim(line.substr(1, line.size() - 2));
        if (line.starts_with("# OSU ")) {
            test = lower(line.substr(6, line.find(" Test") - 6));
            heading = buffers = datatype = "";
        }
        if (line.starts_with("# Send Buffer")) buffers = line.substr(2);
        if (line.starts_with("# Datatype: ")) datatype = line.substr(12, line.find('.') - 12);
        if (line.starts_with("# Size")) {
            heading = lower(line);
            run = ++tables[test + buffers + datatype];
        }
        const auto words = words_of(line);
        if (words.empty() || heading.empty() || !to_number(words.front())) continue;
        const double bytes = to_number(words.front()).value_or(0);
        const double value = words.size() > 1 ? to_number(words[1]).value_or(0) : 0;
        const bool is_rate = heading.find("mb/s") != std::string::npos;
        if (!is_rate && heading.find("(us)") == std::string::npos)
            throw table.fault(number, "its heading has neither a latency in us nor a bandwidth in MB/s");
        if (value <= 0)
            throw table.fault(number, fmt::format("it needs a size and a {} above zero, with a decimal point",
                                                  is_rate ? "bandwidth" : "latency"));
        table.start_row(number);
        // A collective's latency, or a rate in both directions, is no single message's.
        const bool is_plain = test.ends_with(is_rate ? " bandwidth" : " latency") && words_of(test).size() == 2 &&
                              (test.starts_with("mpi ") || test.starts_with("mpi-"));
        table.set("workload", is_plain ? (is_rate ? "osu-bandwidth" : "osu-latency") : "osu-" + slug(test));
        table.set("n", bytes);
        table.set_parameter("bytes", std::string(words.front()));
        table.set_parameter("buffers", buffers);
        table.set_parameter("datatype", datatype == "MPI_CHAR" ? "" : datatype);
        table.set_parameter("section", run > 1 ? std::to_string(run) : "");
        table.set("seconds", is_rate ? bytes / value / 1e6 : value / 1e6);
    }
    return table.finish();
}

}  // namespace isoscope
