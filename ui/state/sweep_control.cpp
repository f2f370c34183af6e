#include "ui/state/sweep_control.hpp"

#include <fmt/format.h>

#include "core/analysis/hybrid/forecast.hpp"
#include "core/base/error.hpp"
#include "core/measure/quick_study.hpp"
#include "core/query/job_summary.hpp"
#include "core/query/profile.hpp"
#include "core/query/running.hpp"
#include "core/study/point_table.hpp"
#include "ui/text.hpp"

namespace isoscope {

SweepControl::SweepControl(Document& document, Messages& messages, const Activity& activity)
    : document_(document), messages_(messages), activity_(activity) {
    connect(&document, &Document::replaced, this, [this] {
        resume_ = nullptr;
        emit state_changed();
    });
}

void SweepControl::set_state(State state) {
    state_ = state;
    emit state_changed();
}

void SweepControl::on_window_thread(const std::function<void()>& action) {
    QMetaObject::invokeMethod(this, action, Qt::QueuedConnection);
}

void SweepControl::report_wait(const std::string& why) {
    on_window_thread([=, this] { emit held_up(qt(why)); });
}

void SweepControl::start(const std::function<std::vector<Task>()>& plan, SweepOptions options) {
    options.measure.activity = &activity_;
    if (!options.measure.launch.is_simulated()) last_launch_ = options.measure.launch;
    launch([=, this](const auto& path, const auto& stop) { work(path, plan(), options, stop); });
}

void SweepControl::profile(const std::string& device) {
    launch([=, this](const auto& path, const auto& stop) {
        const auto starting = [this](const Peak& next, std::size_t done, std::size_t total) {
            on_window_thread(
                [=, this] { emit progressed(qt(next.test), static_cast<int>(done), static_cast<int>(total), 0); });
        };
        const Asker asker{.observer = {.waiting = [this](const std::string& why) { report_wait(why); }}, .stop = stop};
        const auto peaks = run_profile({device, path, "", {&activity_, starting}}, host_, asker);
        const auto failed = std::ranges::find(peaks, "failed", &Peak::status);
        failed != peaks.end()
            ? emit messages_.failed(qt(fmt::format("The test {} failed: {}", failed->test, failed->reason)))
            : emit messages_.noticed(qt(fmt::format("{} tests of {} are in the study.", peaks.size(), device)));
    });
}

void SweepControl::launch(const std::function<void(const std::filesystem::path&, const std::stop_token&)>& job,
                          bool is_quick_study) {
    const auto begin = [=, this] {
        if (state_ != State::idle) return;
        resume_ = [=, this] { launch(job, is_quick_study); };
        is_quick_study_ = is_quick_study;
        paused_ = false;
        set_state(State::running);
        thread_ = std::jthread([=, this, path = document_.path()](const std::stop_token& stop) {
            messages_.attempt([&] { job(path, stop); });
            on_window_thread([this, cancelled = stop.stop_requested()] {
                if (!cancelled) resume_ = nullptr;
                document_.reload_soon();
                set_state(State::idle);
            });
        });
    };
    document_.modify([](Study&) {}, begin);
}

void SweepControl::run_program(const RunQuery& query, std::string (*reword)(const std::string&),
                               const std::function<void(const Answer&)>& then) {
    launch([=, this](const auto& path, const auto& stop) {
        RunQuery asked = query;
        asked.study = path;
        asked.sweep.measure.activity = &activity_;
        const auto say = [this, reword](const std::string& words) { emit messages_.noticed(qt(reword(words))); };
        try {
            on_window_thread([then, result = answer(asked, {say, say, observer(stop), stop})] { then(result); });
        } catch (const InputError& error) {
            throw InputError(reword(error.what()));
        }
    });
}

SweepObserver SweepControl::observer(const std::stop_token& stop) {
    SweepObserver observer;
    observer.starting = [this, stop](const Task& task, const SweepProgress& progress) {
        const auto report = [this, progress, text = qt(describe(task.problem, task.setup))] {
            emit progressed(text, progress.done, progress.total, progress.seconds_left);
        };
        on_window_thread(report);
        std::unique_lock lock(mutex_);
        if (!paused_) return;
        on_window_thread([this] { state_ == State::pausing ? set_state(State::paused) : void(); });
        if (unpaused_.wait(lock, stop, [this] { return !paused_; })) on_window_thread(report);
    };
    observer.finished = [this](const Point& point) {
        on_window_thread([this, point] {
            document_.reload_soon();
            emit measured(point);
        });
    };
    observer.waiting = [this](const std::string& why) { report_wait(why); };
    return observer;
}

void SweepControl::work(const std::filesystem::path& path, const std::vector<Task>& tasks, const SweepOptions& options,
                        const std::stop_token& stop) {
    on_window_thread([this, summary = qt(summarise_job(tasks))] { emit planned(summary); });
    const SweepResult result = run_points(path, host_, tasks, options, {.observer = observer(stop), .stop = stop});

    const auto count = [&](Status status) { return std::ranges::count(result.points, status, &Point::status); };
    std::string news = fmt::format("{}: {} points measured", result.cancelled ? "Cancelled" : "Finished",
                                   count(Status::ok) - result.reused);
    if (result.reused > 0) news += fmt::format(", {} measured before", result.reused);
    for (const Status status : {Status::skipped, Status::failed}) {
        if (const auto first = std::ranges::find(result.points, status, &Point::status); first != result.points.end())
            news += fmt::format(", {} {} (the first: {})", count(status), to_string(status), first->reason);
    }
    if (const auto busy = std::ranges::count_if(result.points, &Point::met_busy_machine); busy > 0)
        news += fmt::format(". Other programs held the cores, so {} are unfinished: start the sweep again", busy);
    if (const Accuracy accuracy = accuracy_of(result.predictions, ModelKind::calibrated); accuracy.points > 0)
        news += fmt::format(". The calibrated model's median error was {:.1f}%", 100 * accuracy.median);
    news += result.cancelled ? ". They are kept, and Resume goes on from there." : ".";
    result.has_failures() ? emit messages_.failed(qt(news)) : emit messages_.noticed(qt(news));
}

void SweepControl::start_quick_study() {
    const auto job = [this](const std::filesystem::path& path, const std::stop_token& stop) {
        SweepOptions options = quick_study_options();
        options.measure.activity = &activity_;
        work(path, plan_quick_study(host_), options, stop);
        if (stop.stop_requested()) return;
        on_window_thread([this, system = host_.system({}).name] {
            document_.modify([](Study&) {}, [this, system] { emit quick_study_finished(system); });
        });
    };
    if (state_ == State::idle) document_.leave_example();
    launch(job, true);
}

void SweepControl::measure_again(const std::vector<const Point*>& points) {
    std::vector<Task> tasks;
    for (const Point* point : points) {
        if (point->system != points.front()->system) throw InputError("choose points of one system to measure again");
        if (point->origin == Origin::imported) throw InputError("imported points cannot be measured again");
        if (point->setup.device.empty()) throw InputError("a program's points are run from the Program page");
        tasks.push_back({point->problem, point->setup});
    }
    if (points.at(0)->origin == Origin::simulated && points.at(0)->setup.ranks() > 0)
        throw InputError("a simulation would only give the same times again");
    SweepOptions options{.system = points.at(0)->system, .again = true, .same_system = true};
    if (points.at(0)->setup.ranks() > 0) options.measure.launch = last_launch_;
    start([=] { return tasks; }, options);
}

void SweepControl::set_paused(bool paused) {
    if (state_ == State::idle || state_ == State::cancelling) return;
    {
        const std::scoped_lock lock(mutex_);
        paused_ = paused;
    }
    unpaused_.notify_all();
    set_state(paused ? State::pausing : State::running);
}

void SweepControl::cancel() {
    if (state_ == State::idle) return;
    thread_.request_stop();
    set_state(State::cancelling);
}

void SweepControl::resume() {
    can_resume() ? resume_() : set_paused(false);
}

}  // namespace isoscope
