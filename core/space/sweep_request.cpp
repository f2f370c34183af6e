#include "core/space/sweep_request.hpp"

#include <set>

#include <fmt/format.h>

#include "core/base/error.hpp"
#include "core/base/value_list.hpp"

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
    std::map<std::tuple<std::string, DeviceSet, std::vector<std::size_t>, std::string>, std::vector<Cell>> known;
    std::vector<Task> expanded;
    for (const Task& task : tasks) {
        const auto [entry, is_new] =
            known.try_emplace({task.problem.workload, task.setup.device, task.setup.device.typed_places(),
                               task.setup.word(setting::grid)});
        if (is_new) entry->second = values_in(task, parameter, request, cores);
        if (entry->second.empty()) expanded.push_back(task);
        for (const Cell& value : entry->second) parameter.set(expanded.emplace_back(task), value);
        if (expanded.size() > max_sweep_points)
            throw InputError(fmt::format("the sweep has more points than the limit of {}", max_sweep_points));
    }
    return expanded;
}

/// The sizes may be given as n, as sides and as shapes, and a sweep has all of them. With any but n, all become shapes.
SweepRequest with_one_list_of_sizes(SweepRequest request) {
    const auto take = [&](const Parameter& parameter) {
        auto values = parameter.parse(list_of(request, parameter));
        request.erase(parameter.name);
        return values;
    };
    const auto dims = take(setting::dims);
    const auto sides = take(setting::side);
    if (sides.empty() && dims != std::vector<Cell>{"1"})
        throw InputError("--dims goes with --side, as in --dims 3 --side 64:512:x2");
    if (sides.empty() && list_of(request, setting::shape).empty()) {
        if (list_of(request, setting::n).empty()) throw InputError("give the sizes with --n, --shape or --side");
        return request;
    }
    Names shapes;
    for (const Parameter* parameter : {&setting::n, &setting::shape})
        std::ranges::transform(take(*parameter), std::back_inserter(shapes), exact_text);
    for (const Cell& count : dims) {
        for (const Cell& side : sides) shapes.push_back(join(Names(std::stoul(display(count)), exact_text(side)), "x"));
    }
    request[setting::shape.name] = join(shapes, ",");
    return request;
}

}  // namespace

std::vector<Task> plan_sweep(const SweepRequest& typed, int cores) {
    const SweepRequest request = with_one_list_of_sizes(typed);
    for (const auto& entry : request) {
        if (find_parameter(entry.first) == nullptr) throw InputError("there is no parameter '" + entry.first + "'");
    }
    // A kernel has its own shape, unless any part of one is asked for.
    const bool is_shaped = std::ranges::any_of(parameters(), [&](const Parameter& parameter) {
        return parameter.role == Parameter::Role::kernel_shape && !list_of(request, parameter).empty();
    });
    std::vector<Task> tasks(1);
    for (const Parameter& parameter : parameters()) {
        if (parameter.is_swept() && (is_shaped || parameter.role != Parameter::Role::kernel_shape))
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

std::vector<std::int64_t> SizeLists::points(const Sides& proportions) const {
    auto all = n.empty() ? std::vector<std::int64_t>{} : parse_counts(n, "n");
    std::vector<Sides> shapes;
    for (const std::int64_t points : all) {
        if (product(Problem{.n = points, .proportions = proportions}.sides()) != points)
            throw InputError(fmt::format("no shape with sides as {} has n = {}: give --side or --shape",
                                         to_string(proportions, ":"), points));
    }
    for (const Cell& each : setting::side.parse(side))
        shapes.push_back(parse_shape(join(Names(std::max<std::size_t>(proportions.size(), 1), exact_text(each)), "x")));
    for (const Cell& each : setting::shape.parse(shape)) shapes.push_back(parse_shape(display(each)));
    for (const Sides& sides : shapes) {
        if (proportions_of(sides) != proportions)
            throw InputError(
                fmt::format("{} is not in the proportions of the measured transforms, which say nothing of its time",
                            to_string(sides)));
        all.push_back(product(sides));
    }
    return all;
}

std::string SizeLists::proportions() const {
    return shape.empty() ? "" : to_string(proportions_of(parse_shape(split(shape, ',').front())), ":");
}

std::vector<double> coordinates_of(const Task& task) {
    std::vector<double> coordinates;
    for (const Parameter& parameter : parameters()) {
        const Cell value = value_of(task.problem, task.setup, parameter.name);
        if (parameter.most > 0 && !parameter.restates_n) {
            // All the multiprocessors are more than any part of them.
            coordinates.push_back(number_in(value).value_or(&parameter == &setting::sms ? 256 : 1));
        } else if (parameter.role == Parameter::Role::kernel_shape) {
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
