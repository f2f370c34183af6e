#include "core/model/fit/beyond.hpp"

#include <algorithm>
#include <map>
#include <mutex>

#include "core/model/fit/law_search.hpp"
#include "core/model/fit/trend.hpp"

namespace isoscope {
namespace {

using Bins = std::vector<std::vector<double>>;

/// An input's last values, rising. Those close together share a bin, since a slope between them would be noise.
Bins last_bins(const std::vector<double>& levels, std::size_t most_in_a_bin) {
    constexpr std::size_t most_bins = 9;
    const auto first = std::ranges::upper_bound(levels, 0.0);
    if (first == levels.end()) return {};
    const double width = std::min(1.15, std::pow(levels.back() / *first, 1.0 / most_bins));
    Bins bins;
    for (auto end = levels.end(); end != first && bins.size() < most_bins;) {
        const auto begin = std::lower_bound(first, end - 1, end[-1] / width);
        auto& bin = *bins.emplace(bins.begin());
        const auto step = (end - begin - 1) / static_cast<std::ptrdiff_t>(most_in_a_bin) + 1;
        for (auto back = std::ptrdiff_t{1}; back <= end - begin; back += step) bin.push_back(end[-back]);
        end = begin;
    }
    return bins;
}

class BareLaw : public TimeModel {
public:
    explicit BareLaw(const Observations& points)
        : names_(points.names), law_(LawSearch(points).best(points.all_rows(), LawSearch::Effort::quick)) {}

    std::vector<std::string> parameters() const override { return names_; }
    Formula formula() const override { return law_.formula(names_); }
    Estimate predict(std::span<const double> values) const override { return {law_.at(values)}; }

private:
    std::vector<std::string> names_;
    Law law_;
};

class WithTrend : public TimeModel {
public:
    WithTrend(const Observations& points, Model model, bool is_law)
        : points_(points), model_(std::move(model)), is_law_(is_law), shares_(points.names.size()) {
        for (std::size_t input = 0; input < points.names.size(); ++input)
            bins_.push_back(last_bins(points.levels(input), points.names.size() == 1 ? 8 : 2));
        for (std::size_t row = 0; row < points.size(); ++row) measured_[points.inputs[row]] = points.targets[row];
    }

    std::vector<std::string> parameters() const override { return model_->parameters(); }
    Formula formula() const override { return model_->formula(); }

    Estimate predict(std::span<const double> values) const override {
        for (std::size_t input = values.size(); input-- > 0;) {
            if (bins_[input].size() >= Trend::least_points && values[input] > bins_[input].back().front())
                return along(input, values);
        }
        return model_->predict(values);
    }

private:
    Estimate along(std::size_t input, std::span<const double> values) const {
        Trend::Series series;
        Estimate last;
        std::vector<double> place(values.begin(), values.end());
        for (const auto& bin : bins_[input]) {
            Trend::Point mean{};
            for (const double level : bin) {
                place[input] = level;
                const auto found = measured_.find(place);
                last = found == measured_.end() ? predict(place) : Estimate{found->second};
                mean.x += std::log(level) / static_cast<double>(bin.size());
                mean.y += std::log(last.value) / static_cast<double>(bin.size());
            }
            if (std::isfinite(mean.y)) series.push_back(mean);
        }
        Estimate own = model_->predict(values);
        if (series.size() < Trend::least_points) return own;

        const Estimate trend = Trend(series).at(values[input]);
        const double value =
            trend.value * (is_law_ && own.value > 0 ? std::pow(own.value / trend.value, law_share(input)) : 1);
        // The series may itself lie beyond the data in another input.
        const auto reach = [&](double Estimate::*end) {
            return std::exp(std::hypot(std::log(trend.*end / trend.value),
                                       last.low < last.high ? std::log(last.*end / last.value) : 0));
        };
        return {value, value / reach(&Estimate::low), value * reach(&Estimate::high), Origin::predicted, true};
    }

    /// It takes a search for a law, so it waits until it is needed.
    double law_share(std::size_t input) const {
        std::call_once(shares_[input].once, [&] { shares_[input].value = backtest_law(input); });
        return shares_[input].value;
    }

    double backtest_law(std::size_t input) const {
        const Bins& bins = bins_[input];
        if (bins.size() <= Trend::least_points) return 0;
        const double top = bins[bins.size() - 1 - std::min<std::size_t>(bins.size() / 3, 3)].front();
        std::vector<std::size_t> smaller;
        std::vector<std::size_t> larger;
        for (const std::size_t row : points_.all_rows())
            (points_.inputs[row][input] <= top ? smaller : larger).push_back(row);
        const Observations seen = points_.rows(smaller);
        const Observations unseen = points_.rows(larger);
        const Model law = std::make_shared<BareLaw>(seen.sample(200));
        const WithTrend trend(seen, law, false);
        const auto squares = [tried = unseen.sample(40)](const TimeModel& model) {
            double sum = 1e-12;
            for (std::size_t row = 0; row < tried.size(); ++row)
                sum +=
                    std::fmin(std::pow(std::log(model.predict(tried.inputs[row]).value / tried.targets[row]), 2), 10);
            return sum;
        };
        // One series must favour the law clearly before it is believed. Many series are evidence enough.
        const double series = static_cast<double>(unseen.size()) / static_cast<double>(unseen.levels(input).size());
        return 1 / (1 + std::max(1.0, 16 / series) * squares(*law) / squares(trend));
    }

    struct Share {
        std::once_flag once;
        double value = 0;
    };

    Observations points_;
    Model model_;
    bool is_law_;
    std::vector<Bins> bins_;
    std::map<std::vector<double>, double> measured_;
    mutable std::vector<Share> shares_;
};

}  // namespace

Model with_trend(const Observations& points, Model model, bool is_law) {
    return std::make_shared<WithTrend>(points, std::move(model), is_law);
}

}  // namespace isoscope
