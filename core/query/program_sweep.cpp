#include "core/query/program_sweep.hpp"

#include <set>
#include <thread>

#include <fmt/format.h>

#include "core/base/sleep.hpp"
#include "core/device/program/command_words.hpp"
#include "core/device/slurm.hpp"
#include "core/device/topology.hpp"
#include "core/measure/useful_point.hpp"

namespace isoscope {

ProgramSweep::ProgramSweep(const RunQuery& query, const Program& program, const Asker& asker)
    : query_(query), asker_(asker), options_(query.sweep) {
    const std::string wanted = query.name.empty() ? usual_name(program) : query.name;
    plan_ = plan_program(wanted, query.grid);
    options_.measure.program = std::make_shared<ProgramRunner>(program, plan_.spellings);
    const std::string name = Study::open_or_create(query.study, LockPatience{asker.stop, asker.observer.waiting})
                                 .add_program(wanted, options_.measure.program->program());
    if (name != wanted)
        asker.warn(fmt::format("the study's '{}' is another command or another build, so these runs are stored as '{}'",
                               wanted, name));
    for (Task& task : plan_.tasks) task.problem.workload = name;
}

std::map<Settings, std::vector<Timing>> ProgramSweep::timings() const {
    std::map<Settings, std::vector<Timing>> all;
    if (result_.points.empty()) return all;
    std::set<Settings> wanted;
    for (const Task& task : plan_.tasks) wanted.insert(plan_.series_of(task.setup));
    const Point& ours = result_.points.front();
    const Snapshot study = Study::open(query_.study, LockPatience{asker_.stop, asker_.observer.waiting}).snapshot();
    for (const Point& point : study.points) {
        if (point.usable() && point.system == ours.system && point.problem.workload == ours.problem.workload &&
            point.problem.n > 0 && point.setup.device.empty() && wanted.contains(plan_.series_of(point.setup)))
            all[plan_.series_of(point.setup)].push_back(
                {static_cast<double>(point.problem.n), static_cast<double>(point.setup.count()), point.time});
    }
    return all;
}

int ProgramSweep::capacity() const {
    return options_.measure.launch.or_slurm().is_local() ? core_count() : slurm_cores();
}

double ProgramSweep::seconds_left(double budget_share) const {
    return query_.total_budget_seconds > 0 ? budget_share * query_.total_budget_seconds - watch_.seconds() : 1e9;
}

void ProgramSweep::run(const std::vector<Task>& tasks, double budget_share) {
    std::stop_source stop;
    const std::stop_callback on_cancel(asker_.stop, [&] { stop.request_stop(); });
    const std::jthread alarm([&](const std::stop_token& finished) {
        sleep_for(seconds_left(budget_share), finished);
        stop.request_stop();
    });
    // A preparation may overwrite the last one's program, so its points get all their visits before the next.
    std::vector<std::vector<Task>> groups;
    std::map<Names, std::size_t> places;
    for (const Task& task : tasks) {
        const auto [place, is_new] = places.try_emplace(options_.measure.program->preparation_key(task), groups.size());
        (is_new ? groups.emplace_back() : groups[place->second]).push_back(task);
    }
    Study study = Study::open(query_.study, LockPatience{asker_.stop, asker_.observer.waiting});
    for (auto group = groups.begin(); group != groups.end() && !stop.stop_requested(); ++group) {
        SweepResult part = run_sweep(study, host_, *group, options_, asker_.observer, stop.get_token());
        result_.reused += part.reused;
        std::set<std::int64_t> ids;
        for (const Point& point : part.points) ids.insert(point.id);
        std::erase_if(result_.points, [&](const Point& point) { return ids.contains(point.id); });
        std::ranges::move(part.points, std::back_inserter(result_.points));
    }
    result_.cancelled = asker_.stop.stop_requested();
}

void ProgramSweep::run_most_useful(double efficiency, double p, double budget_share) {
    std::map<Settings, std::vector<Task>> left;
    for (const Task& task : plan_.tasks) left[plan_.series_of(task.setup)].push_back(task);
    const auto is_going = [&] { return seconds_left(budget_share) > 0 && !result_.cancelled; };
    // The series take turns.
    while (!left.empty() && is_going()) {
        for (auto& [series, tasks] : left) {
            if (!is_going()) return;
            const auto best = most_useful(tasks, timings()[series], efficiency, p,
                                          seconds_left(budget_share) / (options_.visit_rule().least + 1));
            if (best) {
                run({tasks[*best]}, budget_share);
                tasks.erase(tasks.begin() + static_cast<std::ptrdiff_t>(*best));
            } else {
                tasks.clear();
            }
        }
        std::erase_if(left, [](const auto& entry) { return entry.second.empty(); });
    }
}

}  // namespace isoscope
