#include "core/measure/activity.hpp"

namespace isoscope {

Activity::Scope::Scope(Activity& activity) : activity_(activity) {
    const std::scoped_lock lock(activity_.mutex_);
    if (activity_.scopes_++ == 0) activity_.busy_watch_ = {};
}

Activity::Scope::~Scope() {
    const std::scoped_lock lock(activity_.mutex_);
    if (--activity_.scopes_ > 0) return;
    activity_.earlier_seconds_ += activity_.busy_watch_.seconds();
    activity_.idle_.notify_all();
}

double Activity::busy_seconds() const {
    const std::scoped_lock lock(mutex_);
    return earlier_seconds_ + (scopes_ > 0 ? busy_watch_.seconds() : 0);
}

void Activity::wait_until_idle(const std::stop_token& stop) const {
    std::unique_lock lock(mutex_);
    idle_.wait_for(lock, stop, std::chrono::seconds(1), [&] { return scopes_ == 0; });
}

}  // namespace isoscope
