// gearshifft's results. Our `seconds` is its upload, forward transform and download; its Time_Total has planning in it.
#include <algorithm>
#include <array>
#include <cmath>

#include "core/base/text.hpp"
#include "core/import/formats/delimited.hpp"
#include "core/import/formats/formats.hpp"
#include "core/import/formats/table_builder.hpp"

namespace isoscope {
namespace {

/// The device, and then names and values in turn.
std::vector<std::string> fields_of(std::string_view first_line) {
    std::string plain(first_line.substr(std::min(first_line.find_first_not_of("; \""), first_line.size())));
    std::erase(plain, '"');
    return split(plain, ',');
}

}  // namespace

std::optional<DataTable> read_gearshifft(std::string_view text, const std::string& source) {
    const std::string start = lower(text.substr(0, 1 << 14));
    if (start.find("time_fft [ms]") == std::string::npos || start.find("inplace") == std::string::npos)
        return std::nullopt;
    std::vector<std::string> machine{""};
    std::size_t skipped = 0;
    for (std::string_view rest = text; !rest.empty(); text = rest, ++skipped) {
        const std::string_view line = take_line(rest);
        if (lower(line).find("time_fft") != std::string::npos) break;
        if (line.starts_with(';') && machine.front().empty()) machine = fields_of(line);
    }
    std::string_view runs = text;
    take_line(runs);
    if (trim(runs).empty()) throw InputError(source + " holds no runs");
    DataTable file = parse_delimited(std::string(skipped, '\n').append(text), source);
    if (file.separator == ',') file.decimal = '.';

    const auto cells = [&](const char* name) -> const auto& {
        return file.columns[file.require(name, "gearshifft's results")].cells;
    };
    const auto numbers = [&](const char* name) { return file.numbers(file.require(name, "gearshifft's results")); };
    const auto extents = std::array{numbers("nx"), numbers("ny"), numbers("nz")};
    const auto stages = std::array{std::pair{"upload_seconds", numbers("Time_Upload")},
                                   std::pair{"kernel_seconds", numbers("Time_FFT")},
                                   std::pair{"download_seconds", numbers("Time_Download")}};
    const auto planning = numbers(file.find("Time_PlanInitFwd") ? "Time_PlanInitFwd" : "Time_PlanInit");
    const auto success = file.find("success");
    const auto threads = std::ranges::find(machine, "UsedThreads");
    const bool is_gpu = threads == machine.end() && machine.front() != "SupportedThreads";

    TableBuilder table(source, "line");
    const auto words = std::array{&cells("library"), &cells("precision"), &cells("inplace"), &cells("complex")};
    for (std::size_t row = 0; row < file.lines.size(); ++row) {
        const auto word = [&](std::size_t column) { return lower((*words.at(column))[row]); };
        table.start_row(file.lines[row]);
        table.set("workload", word(0));
        if (is_gpu) table.set("system", machine.front());
        table.set_parameter("precision", word(1) == "float" ? "f32" : word(1) == "double" ? "f64" : word(1));
        table.set_parameter("placement", word(2) == "inplace" ? "in-place" : "out-of-place");
        double points = 1;
        int dimensions = 0;
        for (const auto& extent : extents) {
            points *= std::max(extent[row], 1.0);
            dimensions += extent[row] > 0 ? 1 : 0;
        }
        table.set_parameter("transform", std::to_string(dimensions) + "-D " + word(3));
        table.set("n", points);
        for (std::size_t axis = 0; axis < extents.size(); ++axis)
            table.set_parameter(std::string{'n', "xyz"[axis]},
                                extents.at(axis)[row] > 0 ? display(number_cell(extents.at(axis)[row])) : "1");
        if (threads != machine.end() && threads + 1 != machine.end()) table.set_parameter("threads", threads[1]);

        const std::string outcome = success ? file.columns[*success].cells[row] : "success";
        table.set("status", lower(outcome) == "success"                                 ? "ok"
                            : lower(outcome) == "warmup" || lower(outcome) == "skipped" ? lower(outcome)
                                                                                        : "failed");
        table.set("reason", lower(outcome) == "success" ? "" : outcome);
        double seconds = 0;
        for (const auto& [name, milliseconds] : stages) {
            table.set(name, milliseconds[row] / 1e3);
            seconds += milliseconds[row] / 1e3;
        }
        table.set("seconds", seconds);
        table.set("plan_seconds", planning[row] / 1e3);
    }
    return table.finish();
}

}  // namespace isoscope
