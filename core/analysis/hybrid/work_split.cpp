#include "core/analysis/hybrid/work_split.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "core/base/bisection.hpp"

namespace isoscope {

std::vector<std::int64_t> apportion(std::int64_t units, std::span<const double> weights, std::int64_t least) {
    const double total = std::accumulate(weights.begin(), weights.end(), 0.0);
    std::vector<std::int64_t> shares;
    double weight_so_far = 0;
    std::int64_t given = 0;
    for (const double weight : weights) {
        weight_so_far += weight;
        const std::int64_t still_to_come = std::ssize(weights) - std::ssize(shares) - 1;
        const std::int64_t edge =
            std::clamp<std::int64_t>(std::llround(weight_so_far / total * static_cast<double>(units)), given + least,
                                     units - least * still_to_come);
        shares.push_back(edge - given);
        given = edge;
    }
    return shares;
}

WorkSplit optimal_split(std::span<const Worker> workers, double work, double units) {
    const double total = units > 0 ? units : work;
    const double unit = work / total;
    const auto capacity = [&](const Worker& worker, double seconds) {
        const double fits = std::min(worker.capacity(seconds) / unit, total);
        return units > 0 ? std::floor(fits + 1e-9) : fits;
    };

    double high = INFINITY;
    for (const Worker& worker : workers) high = std::min(high, worker.seconds(work) * (1 + 1e-12));
    const auto is_enough = [&](double seconds) {
        double sum = 0;
        for (const Worker& worker : workers) sum += capacity(worker, seconds);
        return sum >= total;
    };
    if (workers.size() > 1) high = bisect(is_enough, {0, high}, 0, 1e-11).holds;

    // Where there is room to spare, the devices that can take most keep theirs.
    WorkSplit split{.work = std::vector<double>(workers.size())};
    std::vector<double> room(workers.size());
    std::ranges::transform(workers, room.begin(), [&](const Worker& worker) { return capacity(worker, high); });
    double left = total;
    for (std::size_t turn = 0; turn < workers.size() && left > 1e-10 * total; ++turn) {
        const auto i = std::ranges::max_element(room) - room.begin();
        const double share = std::min(room[i], left);
        split.work[i] = share * unit;
        split.seconds = std::max(split.seconds, workers[i].seconds(split.work[i]));
        left -= share;
        room[i] = -1;
    }
    return split;
}

}  // namespace isoscope
