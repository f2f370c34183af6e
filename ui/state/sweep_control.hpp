// A sweep on a thread of its own, into the open study.
#pragma once

#include "core/measure/sweep.hpp"
#include "core/query/run.hpp"
#include "ui/state/document.hpp"

namespace isoscope {

class SweepControl : public QObject {
    Q_OBJECT

public:
    /// A pause begins when the visit in hand is finished.
    enum class State { idle, running, pausing, paused, cancelling };

    SweepControl(Document& document, Messages& messages, const Activity& activity);

    State state() const { return state_; }
    /// Any thread may use it.
    Host& host() { return host_; }

    /// Where the latest sweep that was not simulated put its ranks.
    const Launch& last_launch() const { return last_launch_; }

    /// `plan` runs on the sweep's thread.
    void start(const std::function<std::vector<Task>()>& plan, SweepOptions options);
    void start_quick_study();
    bool is_quick_study() const { return is_quick_study_; }
    /// Adds samples to points of one system, which must be this machine.
    void measure_again(const std::vector<const Point*>& points);
    void profile(const std::string& device);
    /// `reword` is applied to messages. `then` runs on the window's thread.
    void run_program(const RunQuery& query, std::string (*reword)(const std::string&),
                     const std::function<void(const Answer&)>& then);
    void set_paused(bool paused);
    void cancel();
    /// Starts the sweep that was cancelled again; it skips what is finished.
    bool can_resume() const { return state_ == State::idle && resume_ != nullptr; }
    void resume();

signals:
    void state_changed();
    /// What a sweep is about to measure.
    void planned(const QString& summary);
    /// The quick study ran to its end on that system, and the document has all its points.
    void quick_study_finished(const std::string& system);
    void progressed(const QString& point, int done, int total, double seconds_left);
    /// After each visit.
    void measured(const isoscope::Point& point);
    void held_up(const QString& why);

private:
    /// Runs `job` on the sweep's thread, with the study's path.
    void launch(const std::function<void(const std::filesystem::path&, const std::stop_token&)>& job,
                bool is_quick_study = false);
    void set_state(State state);
    void report_wait(const std::string& why);
    void work(const std::filesystem::path& path, const std::vector<Task>& tasks, const SweepOptions& options,
              const std::stop_token& stop);
    /// It reports to the window, and pauses.
    SweepObserver observer(const std::stop_token& stop);
    void on_window_thread(const std::function<void()>& action);

    Document& document_;
    Messages& messages_;
    const Activity& activity_;
    Host host_;
    Launch last_launch_;
    State state_ = State::idle;
    std::function<void()> resume_;
    std::mutex mutex_;
    std::condition_variable_any unpaused_;
    bool paused_ = false;
    bool is_quick_study_ = false;
    std::jthread thread_;
};

}  // namespace isoscope
