#include "core/import/formats/extrap_writer.hpp"

#include <algorithm>
#include <cmath>
#include <map>

#include <fmt/format.h>

#include "core/base/error.hpp"
#include "core/base/text.hpp"
#include "core/space/parameter.hpp"

namespace isoscope {
namespace {

/// A name must not end its line, or start a comment.
std::string one_line(std::string name, char filler) {
    std::ranges::replace_if(
        name, [&](char c) { return static_cast<unsigned char>(c) < ' ' || c == '#' || (c == ' ' && filler != ' '); },
        filler);
    return name;
}

}  // namespace

std::string to_extrap_text(const Dataset& points, const std::vector<std::vector<double>>& samples,
                           const std::vector<std::string>& parameters, const std::vector<std::string>& regions) {
    const auto cell = [&](const std::string& name, std::size_t row) {
        const Dataset::Column* column = points.find(name);
        return column != nullptr ? exact_text(column->cells[row]) : "";
    };
    std::string text;
    std::vector<std::vector<double>> columns;
    for (const std::string& name : parameters) {
        text += fmt::format("PARAMETER {}\n", one_line(name, '_'));
        columns.push_back(points.numbers(points.at(name, "a parameter (--inputs)")));
    }
    using Block = std::map<std::vector<double>, std::vector<double>>;
    std::map<std::pair<std::string, std::string>, Block> blocks;
    for (std::size_t row = 0; row < samples.size(); ++row) {
        std::string region = cell("workload", row);
        for (const std::string& name : regions) {
            if (name != "workload" && name != "metric" && name != setting::quantity.name && !cell(name, row).empty())
                region += fmt::format(" {}={}", name, cell(name, row));
        }
        std::vector<double> place;
        for (const auto& column : columns) place.push_back(column[row]);
        if (std::ranges::any_of(place, [](double value) { return std::isnan(value); }))
            throw InputError(fmt::format("{} lacks one of {}: choose points with --where", points.place(row),
                                         join(parameters, ", ")));
        const std::string metric = cell(setting::quantity.name, row) + cell("metric", row);
        std::ranges::copy(samples[row],
                          std::back_inserter(
                              blocks[{one_line(region, ' '), metric.empty() ? "time" : one_line(metric, ' ')}][place]));
    }
    const auto& [first_name, first] = *blocks.begin();
    for (const auto& entry : first) text += fmt::format("POINTS ( {} )\n", fmt::join(entry.first, " "));
    for (const auto& [name, block] : blocks) {
        if (!std::ranges::equal(block, first, {}, &Block::value_type::first, &Block::value_type::first))
            throw InputError(
                fmt::format("Extra-P's text needs the same points in every region, and '{}' and '{}' differ: choose "
                            "with --workload or --where",
                            first_name.first, name.first));
        text += fmt::format("\nREGION {}\nMETRIC {}\n", name.first, name.second);
        for (const auto& entry : block) text += fmt::format("DATA {}\n", fmt::join(entry.second, " "));
    }
    return text;
}

}  // namespace isoscope
