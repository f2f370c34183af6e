#include "core/model/fit/beyond.hpp"

#include <algorithm>

namespace isoscope {
namespace {

/// Five values show three changes of slope. The slope itself is that of the last three.
constexpr std::size_t last_values = 5;
constexpr std::size_t slope_values = 3;
/// A slope between values that are closer than this ratio would be noise.
constexpr double least_step = 1.3;

/// A machine changes beyond the data, however smooth it was within. These are standard deviations of the time's
/// logarithm for one doubling: of a growing problem, which meets slower memory, and of more processors, which meet
/// the network.
constexpr double surprise_of_size = 0.15;
constexpr double surprise_of_count = 0.33;
/// Such changes mostly slow a run, so the interval reaches fewer deviations down than up.
constexpr double deviations_down = 1.4;
constexpr double deviations_up = 2.6;

/// An input's last positive values, falling.
std::vector<double> last_levels(const std::vector<double>& levels) {
    std::vector<double> last;
    const auto first = std::ranges::upper_bound(levels, 0.0);
    if (first == levels.end()) return last;
    const double step = std::min(least_step, std::pow(levels.back() / *first, 0.5 / last_values));
    for (auto level = levels.end(); level-- != first && last.size() < last_values;) {
        if (last.empty() || *level * step <= last.back()) last.push_back(*level);
    }
    return last;
}

class Continued : public TimeModel {
public:
    Continued(const Observations& points, Model model) : model_(std::move(model)) {
        for (std::size_t input = 0; input < points.names.size(); ++input)
            levels_.push_back(last_levels(points.levels(input)));
    }

    std::vector<std::string> parameters() const override { return model_->parameters(); }
    Formula formula() const override { return model_->formula(); }

    Estimate predict(std::span<const double> values) const override {
        for (std::size_t input = values.size(); input-- > 0;) {
            if (levels_[input].size() >= slope_values && values[input] > levels_[input].front())
                return along(input, values);
        }
        return model_->predict(values);
    }

private:
    Estimate along(std::size_t input, std::span<const double> values) const {
        std::vector<double> place(values.begin(), values.end());
        std::vector<double> x;
        std::vector<Estimate> times;
        for (const double level : levels_[input]) {
            place[input] = level;
            x.push_back(std::log2(level));
            times.push_back(predict(place));
        }
        const auto slope = [&](std::size_t a, std::size_t b) {
            return std::log(times[a].value / times[b].value) / (x[a] - x[b]);
        };
        double squares = 0;
        for (std::size_t k = 2; k < x.size(); ++k) squares += std::pow(slope(k - 2, k - 1) - slope(k - 1, k), 2);
        const double bend = std::sqrt(squares / static_cast<double>(x.size() - 2));
        Estimate own = model_->predict(values);
        if (!std::isfinite(bend)) return own;

        const Estimate& edge = times.front();
        const double doublings = std::log2(values[input]) - x.front();
        const double last_slope = slope(0, slope_values - 1);
        const double wanted = own.value > 0 ? std::log(own.value / edge.value) / doublings - last_slope : 0;
        const double turn = wanted == 0 ? 0 : wanted * bend / std::hypot(wanted, bend);
        const double value = edge.value * std::exp((last_slope + turn) * doublings);

        const double deviation =
            std::hypot(last_slope < 0 ? surprise_of_count : surprise_of_size, bend / 2) * std::sqrt(doublings);
        // The edge may itself lie beyond the data in another input.
        const auto reach = [&](double deviations, double edge_end) {
            return std::exp(
                std::hypot(deviations * deviation, std::isnan(edge_end) ? 0 : std::log(edge_end / edge.value)));
        };
        return {value, value / reach(deviations_down, edge.low), value * reach(deviations_up, edge.high),
                Origin::predicted, true};
    }

    Model model_;
    std::vector<std::vector<double>> levels_;
};

}  // namespace

Model with_continuation(const Observations& points, Model model) {
    return std::make_shared<Continued>(points, std::move(model));
}

}  // namespace isoscope
