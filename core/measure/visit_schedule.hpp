// The order in which a sweep visits its points. It passes through all of them again and again, so that a point's visits
// lie far apart and the machine's drift falls on all points alike.
#pragma once

#include <optional>
#include <random>
#include <vector>

#include "core/study/point.hpp"

namespace isoscope {

/// How often a sweep visits each point. By default a point whose visits disagree gets more, within its budget.
struct VisitRule {
    int least = 5;
    int most = 15;

    /// No count means the default.
    static VisitRule of(std::optional<int> count) { return count ? VisitRule{*count, *count} : VisitRule{}; }
};

/// The visits that a point still needs, and the busy ones that it has had since its last good one.
struct VisitsOwed {
    int left = 0;
    int busy_visits = 0;

    /// The visits that will be made on average, the busy ones too, if each finds the machine busy with that chance.
    double attempts(double busy_chance) const;
    auto operator<=>(const VisitsOwed&) const = default;
};

class VisitSchedule {
public:
    /// `due` has the visits that each point must get. One that still is unsteady then gets up to `extra` more, for as
    /// long as its visits have lasted less than the budget.
    /// Each pass takes the points of one of `groups` together, in random order. With none, it takes all in their order.
    explicit VisitSchedule(const std::vector<int>& due, int extra = 0, double budget_seconds = 0,
                           std::vector<std::vector<std::size_t>> groups = {});

    /// The point to visit now; empty when there is none left. Each visit must be reported before the next.
    std::optional<std::size_t> next();

    /// Takes in how the visit went and how long it lasted, and marks its point as unfinished if more visits are due.
    /// Returns false for a visit that met a busy machine and will be taken again, of which nothing should be kept.
    bool report(Point& visit, double seconds = 0);

    std::size_t visits_made(std::size_t point) const { return points_[point].medians.size(); }
    VisitsOwed owed(std::size_t point) const { return {points_[point].left, points_[point].busy_visits}; }
    /// How many passes have begun.
    int passes() const { return passes_; }
    std::size_t total() const { return total_; }
    std::size_t done() const { return done_; }

    /// How long to let other programs finish before the next visit.
    double pause_seconds() const;

private:
    struct Due {
        int left = 0;
        int extra = 0;
        int busy_visits = 0;
        double spent_seconds = 0;
        std::vector<double> medians = {};
    };

    void begin_pass();

    std::vector<Due> points_;
    std::vector<std::vector<std::size_t>> groups_;
    std::vector<std::size_t> order_;
    std::mt19937 random_{std::random_device()()};
    int passes_ = 0;
    double budget_seconds_;
    /// This pass visits the points that have at least so many visits left.
    int level_ = 1;
    std::size_t cursor_ = 0;
    std::size_t total_ = 0;
    std::size_t done_ = 0;
    int busy_in_a_row_ = 0;
};

}  // namespace isoscope
