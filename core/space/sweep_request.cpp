#include "core/space/sweep_request.hpp"

#include <set>

#include <fmt/format.h>

#include "core/base/error.hpp"

namespace isoscope {
namespace {

const std::string& list_of(const SweepRequest& request, const Parameter& parameter) {
    const auto typed = request.find(parameter.name);
    return typed == request.end() || trim(typed->second).empty() ? parameter.usual : typed->second;
}

/// The values that a parameter takes in a task whose earlier parameters are set. There are none if it does not apply.
std::vector<Cell> values_in(const Task& task, const Parameter& parameter, const SweepRequest& request, int cores) {
    // A list is checked even where it does not apply.
    auto values = parameter.parse(list_of(request, parameter), task.setup.device);
    if (parameter.applies_to(task)) {
        if (parameter.adjust != nullptr) parameter.adjust(values, task, cores);
        return values;
    }
    if (!parameter.refusal.empty() && values != parameter.parse(parameter.usual))
        throw InputError(task.problem.workload + parameter.refusal);
    return {};
}

std::vector<Task> expand(const std::vector<Task>& tasks, const Parameter& parameter, const SweepRequest& request,
                         int cores) {
    std::map<std::tuple<std::string, DeviceSet, std::vector<std::size_t>>, std::vector<Cell>> known;
    std::vector<Task> expanded;
    for (const Task& task : tasks) {
        const auto [entry, is_new] =
            known.try_emplace({task.problem.workload, task.setup.device, task.setup.device.typed_places()});
        if (is_new) entry->second = values_in(task, parameter, request, cores);
        if (entry->second.empty()) expanded.push_back(task);
        for (const Cell& value : entry->second) parameter.set(expanded.emplace_back(task), value);
        if (expanded.size() > max_sweep_points)
            throw InputError(fmt::format("the sweep has more points than the limit of {}", max_sweep_points));
    }
    return expanded;
}

}  // namespace

std::vector<Task> plan_sweep(const SweepRequest& request, int cores) {
    for (const auto& entry : request) {
        if (find_parameter(entry.first) == nullptr) throw InputError("there is no parameter '" + entry.first + "'");
    }
    // A kernel has its own shape, unless any part of one is asked for.
    const bool is_shaped = std::ranges::any_of(parameters(), [&](const Parameter& parameter) {
        return parameter.role == Parameter::Role::shape && !list_of(request, parameter).empty();
    });
    std::vector<Task> tasks(1);
    for (const Parameter& parameter : parameters()) {
        if (parameter.is_swept() && (is_shaped || parameter.role != Parameter::Role::shape))
            tasks = expand(tasks, parameter, request, cores);
    }
    std::set<Task> seen;
    std::erase_if(tasks, [&](const Task& task) { return !seen.insert(task).second; });

    std::set<DeviceSet> used;
    for (const Task& task : tasks) used.insert(task.setup.device);
    for (const std::string& device : split(list_of(request, setting::device), ',')) {
        if (!used.contains(device)) throw InputError(device + " runs none of those workloads");
    }
    // Algorithms on ranks are compared with each other, so they too are measured close in time.
    if (used == std::set<DeviceSet>{"mpi"})
        std::ranges::stable_sort(tasks, {},
                                 [](const Task& task) { return std::pair(task.problem.n, task.setup.ranks()); });
    return tasks;
}

std::vector<double> coordinates_of(const Task& task) {
    std::vector<double> coordinates;
    for (const Parameter& parameter : parameters()) {
        const Cell value = value_of(task.problem, task.setup, parameter.name);
        if (parameter.most > 0) {
            // All the multiprocessors are more than any part of them.
            coordinates.push_back(number_in(value).value_or(&parameter == &setting::sms ? 256 : 1));
        } else if (parameter.role == Parameter::Role::shape) {
            const auto& words = parameter.choices;
            coordinates.push_back(static_cast<double>(1 + (std::ranges::find(words, display(value)) - words.begin())));
        }
    }
    return coordinates;
}

std::string sweep_arguments(const SweepRequest& request) {
    std::string line;
    for (const Parameter& parameter : parameters()) {
        const std::string& list = list_of(request, parameter);
        if (list != parameter.usual || &parameter == &setting::workload || &parameter == &setting::device)
            line += fmt::format(" --{} {}", parameter.option, shell_quote(list));
    }
    return line;
}

}  // namespace isoscope
