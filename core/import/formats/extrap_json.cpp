// Extra-P's three JSON forms: measurements nested by region and metric, the older lists joined by id, and JSON Lines.
#include <fmt/format.h>

#include "core/base/text.hpp"
#include "core/import/formats/formats.hpp"
#include "core/import/formats/json_text.hpp"
#include "core/import/formats/table_builder.hpp"

namespace isoscope {
namespace {

using Parameters = std::vector<std::pair<std::string, std::string>>;

void add_runs(TableBuilder& table, std::size_t number, const std::string& region, const std::string& metric,
              const Parameters& parameters, const Json& values) {
    for (const Json& value : values.is_array() ? values : Json::array({values})) {
        if (!value.is_number()) throw table.fault(number, "a value is not a number");
        table.start_row(number);
        table.set("workload", region);
        for (const auto& [name, text] : parameters) table.set_parameter(name, text);
        table.set_metric(metric, value.get<double>());
    }
}

DataTable read_nested(const Json& file, const std::string& source) {
    TableBuilder table(source, "measurement");
    const auto names = file.at("parameters").get<std::vector<std::string>>();
    std::size_t number = 0;
    for (const auto& region : file.at("measurements").items()) {
        for (const auto& metric : region.value().items()) {
            for (const Json& entry : metric.value()) {
                const Json& point = entry.at("point");
                ++number;
                if (point.size() != names.size())
                    throw table.fault(
                        number, fmt::format("a point has {} values for {} parameters", point.size(), names.size()));
                Parameters parameters;
                for (const Json& value : point) parameters.emplace_back(names[parameters.size()], cell_text(value));
                add_runs(table, number, region.key(), metric.key(), parameters, entry.at("values"));
            }
        }
    }
    return table.finish();
}

DataTable read_joined(const Json& file, const std::string& source) {
    TableBuilder table(source, "measurement");
    std::map<std::pair<std::string, std::string>, const Json*> by_id;
    for (const char* list : {"callpaths", "coordinates", "metrics", "parameters"}) {
        for (const Json& entry : file.at(list)) by_id[{list, entry.at("id").dump()}] = &entry;
    }
    std::size_t number = 0;
    const auto look_up = [&](const std::string& kind, const Json& holder) -> const Json& {
        const auto found = by_id.find({kind + "s", holder.at(kind + "_id").dump()});
        if (found == by_id.end()) throw table.fault(number, fmt::format("there is no {} with its id", kind));
        return *found->second;
    };
    for (const Json& entry : file.at("measurements")) {
        ++number;
        Parameters parameters;
        for (const Json& pair : look_up("coordinate", entry).at("parameter_value_pairs"))
            parameters.emplace_back(look_up("parameter", pair).at("name"), cell_text(pair.at("parameter_value")));
        add_runs(table, number, look_up("callpath", entry).at("name"), look_up("metric", entry).at("name"), parameters,
                 entry.at("value"));
    }
    return table.finish();
}

DataTable read_lines(std::string_view text, const std::string& source) {
    TableBuilder table(source, "line");
    for (std::size_t number = 1; !text.empty(); ++number) {
        const std::string_view line = trim(take_line(text));
        if (line.empty()) continue;
        const Json entry = parse_json(line, fmt::format("{}, line {},", source, number));
        if (!entry.contains("params") || !entry.contains("value"))
            throw table.fault(number, "it needs params and a value");
        Parameters parameters;
        for (const auto& parameter : entry.at("params").items())
            parameters.emplace_back(parameter.key(), cell_text(parameter.value()));
        add_runs(table, number, entry.value("callpath", "main"), entry.value("metric", ""), parameters,
                 entry.at("value"));
    }
    return table.finish();
}

}  // namespace

std::optional<DataTable> read_extrap_json(std::string_view text, const std::string& source) {
    std::string_view rest = trim(text);
    if (const std::string_view first = take_line(rest); has_json_key(first, "params") && has_json_key(first, "value"))
        return read_lines(text, source);
    if (!has_json_key(text, "measurements") || !has_json_key(text, "parameters")) return std::nullopt;
    const Json file = parse_json(text, source);
    return file.contains("coordinates") ? read_joined(file, source) : read_nested(file, source);
}

}  // namespace isoscope
