#include "core/measure/next_point.hpp"

#include <set>

#include "core/base/size_kind.hpp"
#include "core/model/fit/fitting.hpp"
#include "core/model/fit/suggestion.hpp"
#include "core/space/sweep_request.hpp"

namespace isoscope {
namespace {

struct Group {
    std::vector<const Task*> tasks;
    Candidates places;
    Observations measured;
};

Task without_counts(Task task) {
    const bool has_kinds = is_fft(task.problem.workload);
    const auto kind = static_cast<std::int64_t>(size_kind(task.problem.n));
    for (const Parameter& parameter : parameters()) {
        if (parameter.most > 0 || parameter.role == Parameter::Role::kernel_shape) parameter.set(task, 0);
    }
    // Each kind of an FFT's size has a model of its own.
    task.problem.n = has_kinds ? kind : 0;
    return task;
}

void keep_varying_inputs(Group& group) {
    for (auto input = std::ssize(group.places.front()); input-- > 0;) {
        const auto is_same = [&, first = group.places.front()[input]](const auto& place) {
            return place[input] == first;
        };
        if (input > 0 && std::ranges::all_of(group.places, is_same) &&
            std::ranges::all_of(group.measured.inputs, is_same)) {
            for (Candidates* rows : {&group.places, &group.measured.inputs}) {
                for (auto& row : *rows) row.erase(row.begin() + input);
            }
        } else {
            group.measured.names.emplace_back("x");
        }
    }
}

}  // namespace

std::optional<Task> most_informative(std::span<const Task> tasks, const Snapshot& known, const std::string& system) {
    constexpr std::size_t least_points = 4;
    std::set<Task> done;
    std::map<Task, Group> groups;
    for (const Point& point : known.points) {
        const Task task{point.problem, point.setup};
        if (point.system != system || point.status != Status::ok || point.setup.device.empty()) continue;
        if (point.is_finished()) done.insert(task);
        if (!point.usable()) continue;
        Observations& measured = groups[without_counts(task)].measured;
        measured.inputs.push_back(coordinates_of(task));
        measured.targets.push_back(point.time.median);
    }
    for (const Task& task : tasks) {
        if (done.contains(task)) continue;
        Group& group = groups[without_counts(task)];
        group.tasks.push_back(&task);
        group.places.push_back(coordinates_of(task));
    }
    std::optional<Task> best;
    double most = 0;
    for (auto& [kind, group] : groups) {
        if (group.tasks.empty()) continue;
        keep_varying_inputs(group);
        const Observations points = distinct_points(group.measured, 0);
        const Model model = points.size() < least_points ? nullptr : fit_model(points, "auto").model;
        for (const auto [candidate, worth] : suggest(model.get(), points, group.places, 1)) {
            if (worth <= most) continue;
            most = worth;
            best = *group.tasks[candidate];
        }
    }
    return best;
}

}  // namespace isoscope
