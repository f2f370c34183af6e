// Work off the window's thread, one job at a time and in order.
#pragma once

#include <QThreadPool>

#include "core/measure/activity.hpp"
#include "ui/state/messages.hpp"

namespace isoscope {

/// Declare it after the members that its jobs use: destroying it waits for them.
class Jobs : public QObject {
public:
    /// A job returns what is then to be done on the window's thread. What either throws is reported.
    using Job = std::function<std::function<void()>()>;

    Jobs(Messages& messages, Activity& activity);

    void run(Job job);
    /// For work that only the newest request matters to: it starts when this object is idle, unless a newer one has
    /// taken its place by then.
    void run_latest(Job job);
    bool is_idle() const { return unfinished_ == 0; }

private:
    Messages& messages_;
    Activity& activity_;
    int unfinished_ = 0;
    Job waiting_;
    QThreadPool pool_;
};

}  // namespace isoscope
