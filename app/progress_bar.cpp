#include "app/progress_bar.hpp"

#include <utility>

#include <fmt/format.h>
#include <unistd.h>

#include "core/base/text.hpp"
#include "core/study/point_table.hpp"

namespace isoscope {

ProgressBar::ProgressBar()
    : is_terminal_(isatty(STDERR_FILENO) != 0), is_for_program_(std::getenv("ISOSCOPE_PROGRESS_LINES") != nullptr) {}

SweepObserver ProgressBar::observer() {
    return {[this](const Task& task, const SweepProgress& progress) {
                show(progress.done, progress.total,
                     fmt::format("about {} left: {}", format_duration(progress.seconds_left),
                                 describe(task.problem, task.setup)));
            },
            [this](const Point& point) {
                if (point.reason.empty() || point.reason == last_reason_) return;
                clear();
                fmt::print(stderr, "{} {}: {}\n", point.met_busy_machine() ? "unfinished" : to_string(point.status),
                           describe(point.problem, point.setup), point.reason);
                last_reason_ = point.reason;
            },
            [this](const std::string& why) {
                if (std::exchange(last_wait_, why) != why) say(why);
            }};
}

void ProgressBar::show(std::size_t done, std::size_t total, const std::string& doing) {
    constexpr std::size_t width = 16;
    constexpr double log_seconds = 5;
    if (is_for_program_) return fmt::print(stderr, "progress: {} {} {}\n", done, total, without_controls(doing));
    if (!is_terminal_ && since_logged_ && since_logged_->seconds() < log_seconds) return;
    since_logged_.emplace();
    const std::string line =
        fmt::format("[{:.<{}}] {}/{}, {}", std::string(width * done / total, '#'), width, done, total, doing);
    // Wrapping is switched off, or a long line could not be redrawn.
    fmt::print(stderr, fmt::runtime(is_terminal_ ? "\r\033[K\033[?7l{}\033[?7h" : "{}\n"), line);
}

void ProgressBar::clear() const {
    if (is_terminal_ && since_logged_) std::fputs("\r\033[K", stderr);
}

void ProgressBar::say(const std::string& words) const {
    clear();
    fmt::print(stderr, "{}\n", words);
}

Asker ProgressBar::asker(std::stop_token stop) {
    return {[this](const std::string& warning) { say("warning: " + warning); },
            [this](const std::string& news) { say(news); }, observer(), std::move(stop),
            [this](double done, const std::string& doing) { show(static_cast<std::size_t>(100 * done), 100, doing); }};
}

}  // namespace isoscope
