#include "core/space/parameter.hpp"

#include "core/base/value_list.hpp"

namespace isoscope {
namespace {

std::deque<Parameter>& declared_parameters() {
    static std::deque<Parameter> all;
    return all;
}

}  // namespace

bool Parameter::is_for(const DeviceSet& device) const {
    return devices.empty() || std::ranges::any_of(devices, [&](const std::string& kind) {
               return kind == "hybrid" ? device.is_hybrid() : device.has(kind);
           });
}

bool Parameter::applies_to(const Task& task) const {
    return is_for(task.setup.device) &&
           (takes == nullptr || takes(find_workload(task.problem.workload), task.setup.device));
}

std::vector<Cell> Parameter::parse(const std::string& list, const DeviceSet& device) const {
    if (trim(list).empty()) return {};
    if (most > 0) {
        const auto counts = parse_counts(list, name, most);
        return {counts.begin(), counts.end()};
    }
    std::vector<Cell> values;
    for (const std::string& word : split(list, ',')) {
        Cell value = read != nullptr ? read(word, device) : one_of(word, choices, name);
        if (std::ranges::count(values, value) == 0) values.push_back(std::move(value));
    }
    return values;
}

const std::deque<Parameter>& parameters() {
    return declared_parameters();
}

const Parameter* find_parameter(std::string_view name) {
    const auto found = std::ranges::find(parameters(), name, &Parameter::name);
    return found == parameters().end() ? nullptr : &*found;
}

const Parameter& declare(Parameter parameter) {
    if (parameter.option.empty()) std::ranges::replace(parameter.option = parameter.name, '_', '-');
    if (parameter.in_title.empty()) parameter.in_title = parameter.name + " {}";
    if (parameter.in_id.empty()) parameter.in_id = parameter.name + "-{}";
    return declared_parameters().emplace_back(std::move(parameter));
}

Cell value_of(const Problem& problem, const Setup& setup, const std::string& name) {
    if (const Cell* value = setup.settings.find(name)) return *value;
    // A table that names no device of ours says nothing of precision or batch, unless it has such a column.
    const bool is_known = !setup.device.empty() || name == setting::workload.name || name == setting::n.name;
    const Parameter* declared = is_known ? find_parameter(name) : nullptr;
    return declared != nullptr && declared->get != nullptr ? declared->get(problem, setup) : Cell{};
}

}  // namespace isoscope
