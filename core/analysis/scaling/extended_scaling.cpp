#include "core/analysis/scaling/extended_scaling.hpp"

#include <algorithm>

#include <fmt/format.h>

#include "core/analysis/scaling/measured_scaling.hpp"
#include "core/base/typeset.hpp"
#include "core/model/fit/trend.hpp"

namespace isoscope {
namespace {

class ExtendedScaling : public Scalability {
public:
    ExtendedScaling(std::shared_ptr<const MeasuredScaling> timed, double reach)
        : timed_(std::move(timed)), count_(timed_->about().machines.size()), fits_(timed_->model().misfit().empty()) {
        about_ = timed_->about();
        const double most = about_.machines.back().p;
        for (int k = 1; std::exp2(k) <= reach && (fits_ || count_ >= Trend::least_points); ++k)
            about_.machines.push_back({most * std::exp2(k), fmt::format("p = {:g}", most * std::exp2(k))});
        if (fits_) {
            about_.source += fmt::format(" Where p was not timed, values are extrapolated on {}.",
                                         typeset(timed_->model().formula()));
        } else if (count_ >= Trend::least_points) {
            about_.source += " Where p was not timed, values are extrapolated along each size's own trend.";
        }
    }

    Performance at(double size, std::size_t machine) const override {
        const double p = about_.machines[machine].p;
        if (machine < count_) {
            if (Performance run = timed_->at(size, machine); run.efficiency.exists()) return run;
        }
        Estimate base = seconds(size, timed_->nearest_machine(about_.baseline_p));
        const Estimate time = seconds(size, machine);
        // A model's time is held against the model's baseline, which has none of one run's noise.
        if (fits_ && time.extrapolated && !base.extrapolated)
            base = {timed_->model().seconds(size, about_.baseline_p).value};
        // A lone run has no interval, which must not take the band away from the other time.
        const auto with_ends = [](Estimate one) {
            if (std::isnan(one.low)) one.low = one.high = one.value;
            return one;
        };
        Performance run = relative_to(with_ends(base), size, with_ends(time), p / about_.baseline_p);
        run.seconds = time;
        return run;
    }

    std::vector<Performance> observations(std::size_t machine) const override {
        return machine < count_ ? timed_->observations(machine) : std::vector<Performance>{};
    }

    std::vector<Estimate> required_sizes(std::span<const double> efficiencies, std::size_t machine) const override {
        return timed_->required_sizes_at(efficiencies, about_.machines[machine].p);
    }

    Estimate required_size_on(double efficiency, std::size_t machine) const override {
        return timed_->required_size(efficiency, about_.machines[machine].p);
    }

    std::string growth_sentence(double efficiency, std::size_t machine) const override {
        return fits_ || machine < count_ ? timed_->growth_sentence(efficiency, machine) : "";
    }

private:
    Estimate seconds(double size, std::size_t machine) const {
        Estimate known = machine < count_ ? timed_->at(size, machine).seconds
                                          : Estimate::none("too few counts of processors were timed at this size");
        if (known.exists()) return known;
        const double p = about_.machines[machine].p;
        if (fits_) return timed_->model().seconds(size, p);

        Trend::Series series;
        for (std::size_t m = 0; m < count_; ++m) {
            if (const Estimate time = timed_->at(size, m).seconds; time.exists())
                series.push_back({std::log(about_.machines[m].p), std::log(time.value)});
        }
        if (series.size() < Trend::least_points) return known;
        if (std::log(p) > series.back().x) return Trend(series).at(p);
        if (std::log(p) > series.front().x) return known;
        // Towards fewer processors, time grows with each one's share as it would with a size.
        const double top = series.back().x;
        std::ranges::reverse(series);
        for (Trend::Point& point : series) point.x = top - point.x;
        return Trend(series).at(std::exp(top) / p);
    }

    std::shared_ptr<const MeasuredScaling> timed_;
    std::size_t count_;
    bool fits_;
};

}  // namespace

std::shared_ptr<const Scalability> extended(const std::shared_ptr<const Scalability>& subject, double reach) {
    const auto timed = std::dynamic_pointer_cast<const MeasuredScaling>(subject);
    return timed && reach > 1 && timed->about().machines.size() > 1 ? std::make_shared<ExtendedScaling>(timed, reach)
                                                                    : subject;
}

}  // namespace isoscope
