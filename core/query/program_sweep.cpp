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

std::map<Settings, TimedSeries> ProgramSweep::timed_series() {
    std::map<Settings, TimedSeries> all;
    if (result_.points.empty()) return all;
    std::set<Settings> wanted;
    for (const Task& task : plan_.tasks) wanted.insert(plan_.series_of(task.setup));
    const Point& ours = result_.points.front();
    study_ = Study::open(query_.study, LockPatience{asker_.stop, asker_.observer.waiting}).snapshot();
    std::erase_if(study_.points, [&](const Point& point) {
        return point.system != ours.system || point.problem.workload != ours.problem.workload || point.problem.n == 0 ||
               !point.setup.device.empty() || !wanted.contains(plan_.series_of(point.setup));
    });
    for (const Series& series : find_series(study_, Slicing{.keeps_kinds_apart = false})) {
        const TimedSeries timed(study_, series, {});
        all.emplace(plan_.series_of(timed.timings().back().point->setup), timed);
    }
    return all;
}

std::string ProgramSweep::run_predicted(const std::vector<std::pair<Task, Estimate>>& tasks) {
    std::vector<Task> runs;
    std::vector<Prediction> predictions;
    for (const auto& [task, time] : tasks) {
        runs.push_back(task);
        if (time.exists())
            predictions.push_back({0, result_.points.front().system, task.problem, task.setup, timing_model_name,
                                   time.value, time.extrapolated, utc_now()});
    }
    const auto store = [&] {
        Study::open(query_.study, LockPatience{asker_.stop, asker_.observer.waiting}).record(predictions);
    };
    store();
    run(runs);
    std::string why;
    for (const Task& task : runs) {
        const auto is_it = [&](const auto& record) { return Task{record.problem, record.setup} == task; };
        const auto point = std::ranges::find_if(result_.points, is_it);
        if (point == result_.points.end()) {
            why = "there was no time left to verify it";
        } else if (!point->usable()) {
            why = fmt::format("n = {}: {}", task.problem.n, point->reason.empty() ? point->note : point->reason);
        } else if (const auto prediction = std::ranges::find_if(predictions, is_it); prediction != predictions.end()) {
            prediction->measured_seconds = point->time.median;
        }
    }
    if (!result_.cancelled) store();
    return why;
}

bool ProgramSweep::has_time_to_verify(double run_seconds) {
    if (!verifying_) verifying_.emplace();
    const double needed = std::fmax(run_seconds, 0) * (options_.visit_rule().least + 1);
    return !result_.cancelled && needed < seconds_left(1) &&
           (needed == 0 || needed < query_.verify_budget_seconds - verifying_->seconds());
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
            const auto known = timed_series();
            const auto best = most_useful(tasks, known.contains(series) ? &known.at(series) : nullptr, efficiency, p,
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
