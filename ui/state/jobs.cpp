#include "ui/state/jobs.hpp"

#include <utility>

namespace isoscope {

Jobs::Jobs(Messages& messages, Activity& activity) : messages_(messages), activity_(activity) {
    pool_.setMaxThreadCount(1);
}

void Jobs::run(Job job) {
    ++unfinished_;
    pool_.start([this, work = std::move(job)] {
        const Activity::Scope busy(activity_);
        std::function<void()> then;
        messages_.attempt([&] { then = work(); });
        QMetaObject::invokeMethod(
            this,
            [this, finish = std::move(then)] {
                if (--unfinished_ == 0 && waiting_) run(std::exchange(waiting_, {}));
                if (finish) messages_.attempt(finish);
            },
            Qt::QueuedConnection);
    });
}

void Jobs::run_latest(Job job) {
    if (is_idle()) return run(std::move(job));
    waiting_ = std::move(job);
}

}  // namespace isoscope
