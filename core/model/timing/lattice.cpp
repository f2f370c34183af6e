#include "core/model/timing/lattice.hpp"

#include <algorithm>
#include <map>
#include <numbers>
#include <set>

namespace isoscope {
namespace {

/// The discrepancy changes over about this many doublings of the work, which is the usual step between two caches.
constexpr double smooth_doublings = 4;
/// A processor's share of the problem falls out of a cache within about this many.
constexpr double cache_doublings = 3;
/// The part of the discrepancy's variance that all sizes have in common.
constexpr double common_part = 0.5;
/// A time that hardly grows with the size must not stretch that scale, or the reach, without end.
constexpr double least_work_slope = 0.5;

/// Adds knots until no gap is wider than `step`.
Knots filled(const std::set<double>& given, double step) {
    Knots knots;
    for (const double place : given) {
        const double from = knots.places.empty() ? place : knots.places.back();
        const int parts = static_cast<int>(std::ceil((place - from) / step - 1e-9));
        for (int k = 1; k < parts; ++k) knots.places.push_back(std::lerp(from, place, 1.0 * k / parts));
        knots.places.push_back(place);
    }
    return knots;
}

/// Matérn's kernel of order 3/2.
Eigen::MatrixXd smooth_kernel(const Knots& knots, double length) {
    return Eigen::MatrixXd::NullaryExpr(knots.count(), knots.count(), [&](Eigen::Index a, Eigen::Index b) {
        const double distance = std::numbers::sqrt3 * std::abs(knots.places[a] - knots.places[b]) / length;
        return (1 + distance) * std::exp(-distance);
    });
}

}  // namespace

Knots::Between Knots::around(double place) const {
    const Eigen::Index after = std::ranges::lower_bound(places, place) - places.begin();
    if (after == 0 || after == count()) return {std::min(after, count() - 1), std::min(after, count() - 1), 0};
    return {after - 1, after, (place - places[after - 1]) / (places[after] - places[after - 1])};
}

Eigen::Index Knots::at(double place) const {
    return around(place).after;
}

Lattice::Lattice(std::span<const Timing> timings) {
    // Each size's processor time on the fewest processors that ran it.
    std::map<double, std::pair<double, double>> fewest;
    std::set<double> log_counts;
    for (const Timing& timing : timings) {
        const std::pair cost{timing.p, std::log(timing.p * timing.time.median)};
        auto& known = fewest.try_emplace(std::log2(timing.size), cost).first->second;
        known = std::min(known, cost);
        log_counts.insert(std::log2(timing.p));
    }
    log_work.resize(std::ssize(fewest));
    for (const auto& [log_size, cost] : fewest) {
        log_work[timed_sizes.count()] = cost.second;
        timed_sizes.places.push_back(log_size);
    }
    const double least = timed_sizes.places.front();
    const double most = timed_sizes.places.back();
    if (most > least)
        work_slope = std::max((log_work[log_work.size() - 1] - log_work[0]) / std::numbers::ln2 / (most - least),
                              least_work_slope);

    std::set<double> log_sizes(timed_sizes.places.begin(), timed_sizes.places.end());
    log_sizes.insert({least - smooth_doublings / work_slope, most + reach_in_doublings / work_slope});
    sizes = filled(log_sizes, cache_doublings / 2 / work_slope);

    counts = filled(log_counts, 1);
    for (const double doublings : {1, 2, 3, 5, 8, 13}) counts.places.push_back(*log_counts.rbegin() + doublings);
    // Shares beyond those that ran are taken to meet no further cache.
    shares = filled({least * work_slope - *log_counts.rbegin() - 1, most * work_slope - *log_counts.begin() + 1},
                    cache_doublings / 3);
}

Eigen::VectorXd Lattice::work_weights(double log_size) const {
    const auto& places = timed_sizes.places;
    const Eigen::Index last = timed_sizes.count() - 1;
    auto [before, after, part] = timed_sizes.around(log_size);
    if (before == after && last > 0) {
        // The slope is taken over at least a doubling of the work, since between close sizes it would be noise.
        const bool is_above = after == last;
        const auto inner = timed_sizes.around(places[after] + (is_above ? -1 : 1) / work_slope);
        before = is_above ? inner.before : inner.after;
        part = (log_size - places[before]) / (places[after] - places[before]);
    }
    Eigen::VectorXd weights = Eigen::VectorXd::Zero(last + 1);
    weights[before] += 1 - part;
    weights[after] += part;
    return weights;
}

Eigen::MatrixXd Lattice::along_sizes() const {
    // Once it has forgotten the data, the discrepancy keeps its value. Otherwise a longer reach would invent more dips.
    const double length = smooth_doublings / work_slope;
    Knots held = sizes;
    for (double& place : held.places) place = std::min(place, timed_sizes.places.back() + length);
    return smooth_kernel(held, length).array() * (1 - common_part) + common_part;
}

Eigen::MatrixXd Lattice::along_shares() const {
    return smooth_kernel(shares, cache_doublings);
}

Eigen::MatrixXd Lattice::share_weights() const {
    Eigen::MatrixXd weights = Eigen::MatrixXd::Zero(sizes.count() * counts.count(), shares.count());
    for (Eigen::Index knot = 0; knot < weights.rows(); ++knot) {
        const auto [before, after, part] =
            shares.around(sizes.places[knot % sizes.count()] * work_slope - counts.places[knot / sizes.count()]);
        weights(knot, before) += 1 - part;
        weights(knot, after) += part;
    }
    return weights;
}

}  // namespace isoscope
