#include "core/analysis/devices/overtaking.hpp"

#include <cmath>

#include "core/base/curves.hpp"

namespace isoscope {

double seconds_between(const TimesBySize& times, double size) {
    const auto above = times.lower_bound(size);
    if (above != times.end() && above->first == size) return above->second;
    if (above == times.end() || above == times.begin()) return NAN;
    const auto below = std::prev(above);
    return log_log_between(below->first, below->second, above->first, above->second, size);
}

std::optional<Overtaking> find_overtaking(const TimesBySize& first, const TimesBySize& second) {
    // The logarithm of the first's time over the second's is straight between any two of these.
    std::map<double, double> leads;
    for (const TimesBySize* times : {&first, &second}) {
        for (const auto& run : *times) {
            const double lead = std::log(seconds_between(first, run.first) / seconds_between(second, run.first));
            if (!std::isnan(lead)) leads[run.first] = lead;
        }
    }
    if (leads.empty()) return std::nullopt;
    const auto [most, last_lead] = *leads.rbegin();
    Overtaking found{leads.begin()->first, most, last_lead > 0, std::exp(std::abs(last_lead))};
    for (auto before = leads.begin(), after = std::next(before); after != leads.end(); before = after++) {
        if ((before->second > 0) == (after->second > 0)) continue;
        ++found.changes;
        found.size =
            before->first * std::pow(after->first / before->first, before->second / (before->second - after->second));
    }
    return found;
}

}  // namespace isoscope
