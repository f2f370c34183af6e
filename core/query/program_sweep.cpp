#include "core/query/program_sweep.hpp"

#include <set>
#include <thread>

#include <fmt/format.h>

#include "core/base/files.hpp"
#include "core/base/sleep.hpp"
#include "core/device/program/command_words.hpp"
#include "core/device/slurm.hpp"
#include "core/device/topology.hpp"
#include "core/measure/folding.hpp"
#include "core/measure/moved_point.hpp"
#include "core/measure/sweep_estimate.hpp"
#include "core/measure/useful_point.hpp"
#include "core/model/formula/allowed_sizes.hpp"

namespace isoscope {
namespace {

constexpr std::ptrdiff_t shown_lines = 4;
/// Enough to reach a multiple of any usual count of processors.
constexpr std::size_t most_tried_sizes = 4096;

}  // namespace

ProgramSweep::ProgramSweep(const RunQuery& query, const Program& program, const Asker& asker)
    : query_(query), asker_(asker), options_(query.sweep) {
    options_.measure.launch = options_.measure.launch.or_slurm();
    plan_ = plan_program(query.name.empty() ? usual_name(program) : query.name, query.grid, program);
    if (query.folds) check_folding(plan_.tasks, options_.measure.launch, capacity());
    Devices devices;
    devices.push_back(
        std::make_unique<ProgramDevice>(ProgramRunner(program, plan_.spellings),
                                        [this](const Task& task, const ProgramRun& run) { return log(task, run); }));
    device_ = static_cast<ProgramDevice*>(devices.front().get());
    host_.provide("program", std::move(devices));
    device_->runner().can_run(plan_.tasks.front());
    const std::string name = store_program(device_->runner().program());
    for (Task& task : plan_.tasks) task.problem.workload = name;
    if (!query.folds) return;
    const auto fitting = std::stable_partition(plan_.tasks.begin(), plan_.tasks.end(),
                                               [&](const Task& task) { return task.setup.count() <= capacity(); });
    folded_.assign(fitting, plan_.tasks.end());
    plan_.tasks.erase(fitting, plan_.tasks.end());
    std::ranges::stable_sort(folded_, {},
                             [](const Task& task) { return std::pair(task.problem.n, task.setup.count()); });
}

Study ProgramSweep::open_study() const {
    return Study::open_or_create(query_.study, LockPatience{asker_.stop, asker_.observer.waiting});
}

std::string ProgramSweep::store_program(Program program) {
    const std::string wanted = plan_.tasks.front().problem.workload;
    Study study = open_study();
    program.generation = 0;
    for (auto [name, stored] : study.without_points().programs) {
        const int generation = std::exchange(stored.generation, program.generation);
        if ((name == wanted || name.starts_with(wanted + "-")) && stored.is_timed_like(program))
            program.generation = std::max(program.generation, generation);
    }
    std::string name = study.add_program(wanted, program);
    std::string why = fmt::format(
        "the study's '{}' is another command or build, had other OpenMP variables, or ran at another speed", wanted);
    if (const std::string moved = check_old_points(name); !moved.empty()) {
        ++program.generation;
        why = moved + ". The program or the machine has changed";
        name = study.add_program(wanted, program);
    }
    if (name != wanted) asker_.warn(fmt::format("{}, so these runs are stored as '{}'", why, name));
    return name;
}

std::string ProgramSweep::check_old_points(const std::string& name) {
    Study study = open_study();
    const std::string system = enrol(study, host_, plan_.tasks, options_, asker_.stop);
    Snapshot known = study.snapshot();
    std::erase_if(known.points, [&](const Point& point) {
        return point.system != system || point.problem.workload != name || !point.setup.device.empty() ||
               point.origin != Origin::measured;
    });
    for (const Point& point : known.points) {
        if (!options_.again) device_->remember(point);
    }
    const auto stored = points_by_task(known, system);
    const bool is_extended =
        query_.verifies || std::ranges::any_of(plan_.tasks, [&](Task task) {
            task.problem.workload = name;
            const Point* point = stored.contains(task) ? stored.at(task) : nullptr;
            if (query_.explains && (point == nullptr || !point->explanation)) return true;
            return options_.visits_due(point) > 0 && !(query_.folds && task.setup.count() > capacity());
        });
    std::erase_if(known.points, [&](const Point& point) {
        const auto& names = device_->runner().program().size_names;
        return !point.usable() || (!names.empty() && !names.contains(point.problem.n)) ||
               (capacity() > 0 && point.setup.count() > capacity());
    });
    if (!is_extended || known.points.empty()) return {};
    asker_.tell("timing a few of the earlier points again, to see that nothing has changed");
    return moved_point(host_, known.points, options_, asker_.stop);
}

std::string ProgramSweep::log(const Task& task, const ProgramRun& run) {
    if (run.output.empty()) return {};
    const std::filesystem::path path = query_.study + ".log";
    const std::string point = describe(task.problem, task.setup);
    const bool is_kept =
        append_privately(path, fmt::format("== {} {}: {}\n{}\n\n", utc_now(), point, run.failure, run.output));
    const std::string own = without_launchers_words(run.output);
    Names lines = split(own.empty() ? run.output : own, '\n');
    std::erase(lines, "");
    lines.erase(lines.begin(), lines.end() - std::min<std::ptrdiff_t>(std::ssize(lines), shown_lines));
    if (const std::string message = fmt::format("{:.600}", join(lines, "\n  ")); shown_messages_.insert(message).second)
        asker_.warn(fmt::format("{} failed, and its output ends:\n  {}", point, message));
    return is_kept ? "; its output is in " + path.filename().string() : "";
}

double ProgramSweep::size_near(double size, const Settings& series, const std::vector<double>& counts) const {
    const ProgramRunner& runner = device_->runner();
    for (const double one : AllowedSizes(runner.program()).near(size, most_tried_sizes)) {
        if (std::ranges::all_of(counts, [&](double p) {
                const auto task = plan_.task_at(series, std::llround(one), static_cast<int>(p));
                return !task || runner.can_run(*task);
            }))
            return one;
    }
    return NAN;
}

std::map<Settings, TimedSeries> ProgramSweep::timed_series() {
    std::map<Settings, TimedSeries> all;
    if (result_.points.empty()) return all;
    std::set<Settings> wanted;
    for (const Task& task : plan_.tasks) wanted.insert(plan_.series_of(task.setup));
    const Point& ours = result_.points.front();
    study_ = open_study().snapshot();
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
    const auto store = [&] { open_study().record(predictions); };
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

Point ProgramSweep::explained(Study& study, const std::string& system, const Task& task, double timed_seconds) {
    const MeasureOptions& method = options_.measure;
    Point point =
        device_->explain({task, method.launch, method.sampling, true, method.run_limit_seconds, 0, method.activity},
                         timed_seconds, asker_.stop);
    point.system = system;
    if (point.explanation) return study.explain(point);
    if (timed_seconds == 0) return study.record(point, {});
    asker_.warn(fmt::format("{} keeps its time, but a probed run failed: {}", describe(task.problem, task.setup),
                            point.reason));
    return point;
}

bool ProgramSweep::explain() try {
    Study study = open_study();
    const std::string system = enrol(study, host_, plan_.tasks, options_, asker_.stop);
    const std::size_t total = result_.points.size() + folded_.size();
    std::size_t done = 0;
    const auto next_progress = [&] {
        const double left = static_cast<double>(total - done) * options_.measure.sampling.budget_seconds;
        return SweepProgress{done++, total, left};
    };
    bool is_whole = true;
    for (Point& point : result_.points) {
        if (!point.usable() || (point.explanation && !options_.again)) continue;
        asker_.observer.starting({point.problem, point.setup}, next_progress());
        const Point probed = explained(study, system, {point.problem, point.setup}, point.time.median);
        is_whole &= probed.explanation != nullptr;
        if (probed.explanation) asker_.observer.finished(point = probed);
    }
    for (const Task& task : folded_) {
        asker_.observer.starting(task, next_progress());
        auto point = study.find(system, task.problem, task.setup);
        if (const std::string why = too_large_to_fold(task, result_.points);
            !why.empty() && !(point && point->explanation)) {
            point = study.record({.system = system,
                                  .problem = task.problem,
                                  .setup = task.setup,
                                  .status = Status::skipped,
                                  .reason = why,
                                  .measured_at = utc_now()},
                                 {});
        } else if (!point || !point->explanation || options_.again) {
            point = explained(study, system, task, 0);
        }
        asker_.observer.finished(result_.points.emplace_back(*point));
    }
    return is_whole;
} catch (const Cancelled&) {
    result_.cancelled = true;
    return true;
}

bool ProgramSweep::has_time_to_verify(double run_seconds) {
    if (!verifying_) verifying_.emplace();
    const double needed = std::fmax(run_seconds, 0) * (options_.visit_rule().least + 1);
    return !result_.cancelled && needed < seconds_left(1) &&
           (needed == 0 || needed < query_.verify_budget_seconds - verifying_->seconds());
}

int ProgramSweep::capacity() const {
    return options_.measure.launch.is_local() ? core_count() : slurm_cores();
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
        const auto [place, is_new] = places.try_emplace(device_->runner().preparation_key(task), groups.size());
        (is_new ? groups.emplace_back() : groups[place->second]).push_back(task);
    }
    Study study = open_study();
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
