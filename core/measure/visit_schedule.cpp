#include "core/measure/visit_schedule.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

namespace isoscope {
namespace {

/// A point is given up after this many busy visits with no good one between them.
constexpr int most_busy_visits = 5;
/// A point is steady once the ends of its interval are within this factor.
constexpr double steady_width = 1.1;

}  // namespace

double VisitsOwed::attempts(double busy_chance) const {
    double made = 0;
    double not_given_up = 1;
    for (int visit = 0; visit < left; ++visit) {
        double all_busy = 1;
        for (int tried = visit == 0 ? busy_visits : 0; tried < most_busy_visits; ++tried, all_busy *= busy_chance)
            made += not_given_up * all_busy;
        not_given_up *= 1 - all_busy;
    }
    return made;
}

VisitSchedule::VisitSchedule(const std::vector<int>& due, int extra, double budget_seconds,
                             std::vector<std::vector<std::size_t>> groups)
    : groups_(std::move(groups)), order_(due.size()), budget_seconds_(budget_seconds) {
    for (const int count : due) {
        points_.push_back({count, extra});
        level_ = std::max(level_, count);
        total_ += count;
    }
    std::iota(order_.begin(), order_.end(), 0);
    begin_pass();
}

void VisitSchedule::begin_pass() {
    cursor_ = 0;
    auto place = order_.begin();
    for (auto& group : groups_) {
        // The first pass adds the points to the study, whose tables list them in that order.
        if (passes_ > 0) std::ranges::shuffle(group, random_);
        place = std::ranges::copy(group, place).out;
    }
    ++passes_;
}

std::optional<std::size_t> VisitSchedule::next() {
    for (; done_ < total_; ++cursor_) {
        if (cursor_ == points_.size()) {
            begin_pass();
            level_ = std::max(level_ - 1, 1);
        }
        if (points_[order_[cursor_]].left >= level_) return order_[cursor_];
    }
    return std::nullopt;
}

bool VisitSchedule::report(Point& visit, double seconds) {
    Due& due = points_.at(order_.at(cursor_++));
    if (visit.met_busy_machine()) {
        ++busy_in_a_row_;
        if (++due.busy_visits < most_busy_visits) return false;
    } else if (visit.status == Status::ok) {
        busy_in_a_row_ = due.busy_visits = 0;
        // The first visit's plan and its check of the result are no part of the budget.
        if (!due.medians.empty()) due.spent_seconds += seconds;
        due.medians.push_back(visit.time.median);
        const Summary time = summarise_visits(due.medians);
        if (due.left == 1 && due.extra > 0 && due.spent_seconds < budget_seconds_ &&
            time.high > steady_width * time.low) {
            --due.extra;
            ++due.left;
            ++total_;
        }
    }
    const int settled = visit.status == Status::ok ? 1 : due.left;
    due.left -= settled;
    done_ += settled;
    if (due.left > 0) visit.stopped_by = stopped_between_visits;
    return true;
}

double VisitSchedule::pause_seconds() const {
    // The pauses double, to outlast a burst of other work. A machine that stays busy is not waited for at every point.
    return busy_in_a_row_ > 0 && busy_in_a_row_ < most_busy_visits ? std::exp2(busy_in_a_row_ - 2) : 0;
}

}  // namespace isoscope
