#include "core/analysis/causes/breakdown.hpp"

#include <algorithm>

namespace isoscope {
namespace {

/// Half the 95% interval of the mean of the runs' values; NaN with too few runs.
double reach_of(const std::vector<Uses>& runs, std::size_t use) {
    const auto count = static_cast<double>(runs.size());
    double mean = 0;
    double squares = 0;
    for (const Uses& run : runs) mean += run[use] / count;
    for (const Uses& run : runs) squares += std::pow(run[use] - mean, 2);
    return count < 3 ? NAN : student_t_95(count - 1) * std::sqrt(squares / (count - 1) / count);
}

/// A loss is shared out among places in proportion to what each has beyond the baseline. Serial code lies between other
/// calls on one processor than on several, so slower work is compared by function.
void add_places(Breakdown& found, const Explanation& here, const Explanation& baseline, double efficiency) {
    for (std::size_t k = cause::serial; k < cause::count; ++k) {
        const bool is_slowdown = k == cause::slowdown;
        const std::size_t use = is_slowdown ? std::size_t{records::working} : k;
        const auto key = [&](const SourcePlace& place) { return is_slowdown ? SourcePlace{place.function} : place; };
        std::map<SourcePlace, double> excess;
        std::map<SourcePlace, const PlaceAccount*> largest;
        for (const PlaceAccount& account : here.places) {
            excess[key(account.place)] += account.shares[use];
            const PlaceAccount*& known = largest.try_emplace(key(account.place), &account).first->second;
            if (account.shares[use] > known->shares[use]) known = &account;
        }
        for (const PlaceAccount& account : k == cause::unseen ? std::vector<PlaceAccount>{} : baseline.places)
            excess[key(account.place)] -= efficiency * account.shares[use];
        std::erase_if(excess, [](const auto& entry) { return entry.second <= 0; });
        double all = 0;
        for (const auto& entry : excess) all += entry.second;
        for (const auto& [place, share] : excess) {
            if (found.seconds[k].value > 0)
                found.places.push_back({k, largest.at(place)->place, found.seconds[k].value * share / all});
        }
    }
    std::ranges::stable_sort(found.places, std::greater{}, &PlaceLoss::seconds);
    for (const PlaceAccount& account : here.places)
        found.uneven_cores_seconds += account.uneven_cores * found.timing->time.median;
    found.uneven_cores_seconds =
        std::min(found.uneven_cores_seconds, std::max(found.seconds[cause::imbalance].value, 0.0));
}

Breakdown breakdown_of(const Timing& timing, const Timing& baseline) {
    const Estimate efficiency = &timing == &baseline
                                    ? Estimate{1, 1, 1}
                                    : scaled(ratio_of(baseline.seconds(), timing.seconds()), baseline.p / timing.p);
    const ByCause shares = causes_of(timing.mean_uses(), baseline.mean_uses(), efficiency.value);
    const auto [time, low, high] = std::tuple(timing.time.median, timing.time.low, timing.time.high);
    Breakdown found{&timing};
    for (std::size_t k = 0; k < cause::count; ++k) {
        double reach = k == cause::work || &timing == &baseline
                           ? 0
                           : reach_of(timing.uses, k < cause::unseen ? k : std::size_t{records::working});
        if (k == cause::work || k >= cause::unseen)
            reach = shares[k] == 0 ? 0 : std::hypot(reach, (efficiency.high - efficiency.low) / 2);
        // The time's own error and that of the efficiency overlap, so the larger stands for both in the work.
        const double of_time = shares[k] * (high - low) / 2;
        const double whole = k == cause::work && !std::isnan(of_time) ? std::max(of_time, reach * time)
                                                                      : std::hypot(of_time, reach * time);
        const double value = shares[k] * time;
        found.seconds[k] = {value, k < cause::unseen ? std::max(value - whole, std::min(value, 0.0)) : value - whole,
                            value + whole, timing.origin};
    }
    if (timing.explanation && baseline.explanation)
        add_places(found, *timing.explanation, *baseline.explanation, efficiency.value);
    return found;
}

}  // namespace

std::vector<Uses> uses_of(const Point& point) {
    if (point.explanation) return point.explanation->runs;
    const auto balance = point.readings[reading::load_balance];
    const auto longest = point.readings[reading::communication_efficiency];
    if (!balance || !longest) return {};
    return {{*balance * *longest, 0, (1 - *balance) * *longest, 0, 1 - *longest}};
}

std::vector<Breakdown> breakdowns(const std::vector<Timing>& timings, double baseline_p) {
    std::map<double, const Timing*> baselines;
    for (const Timing& timing : timings) {
        if (timing.p == baseline_p && !timing.uses.empty()) baselines[timing.size] = &timing;
    }
    std::vector<Breakdown> all;
    for (const Timing& timing : timings) {
        if (timing.p >= baseline_p && !timing.uses.empty() && baselines.contains(timing.size))
            all.push_back(breakdown_of(timing, *baselines[timing.size]));
    }
    std::ranges::stable_sort(all, {}, [](const Breakdown& one) { return one.timing->size; });
    return all;
}

const Breakdown* nearest_breakdown(const std::vector<Breakdown>& all, double baseline_p, double size, double p) {
    const auto nearest = std::ranges::min_element(all, {}, [&](const Breakdown& one) {
        return std::tuple(one.timing->p == baseline_p, std::abs(std::log(one.timing->p / p)),
                          std::abs(std::log(one.timing->size / size)));
    });
    return nearest != all.end() && nearest->timing->p != baseline_p ? &*nearest : nullptr;
}

}  // namespace isoscope
