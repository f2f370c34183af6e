#include "core/analysis/scalability.hpp"

#include <algorithm>

#include <fmt/format.h>

namespace isoscope {
namespace {

class Rebased : public Scalability {
public:
    Rebased(std::shared_ptr<const Scalability> subject, std::size_t baseline)
        : subject_(std::move(subject)), baseline_(baseline) {
        about_ = subject_->about();
        about_.baseline_p = about_.machines[baseline].p;
        about_.baseline = fmt::format("Baseline: {} at the same size; S = T(p₀)/T(p), E = S·p₀/p, p₀ = {:.4g}.",
                                      about_.machines[baseline].label, about_.baseline_p);
    }

    Performance at(double size, std::size_t machine) const override {
        return relative_to(subject_->at(size, baseline_).seconds, size, subject_->at(size, machine).seconds,
                           ratio(machine));
    }

    std::vector<Performance> observations(std::size_t machine) const override {
        const auto bases = subject_->observations(baseline_);
        auto runs = subject_->observations(machine);
        for (Performance& run : runs) {
            const auto base = std::ranges::lower_bound(bases, run.size, {}, &Performance::size);
            const bool timed = base != bases.end() && base->size == run.size;
            run = relative_to(timed ? base->seconds : Estimate::none("the baseline was not timed at this size"),
                              run.size, run.seconds, ratio(machine));
        }
        return runs;
    }

private:
    double ratio(std::size_t machine) const { return about_.machines[machine].p / about_.baseline_p; }

    std::shared_ptr<const Scalability> subject_;
    std::size_t baseline_;
};

}  // namespace

std::vector<Estimate> Scalability::required_sizes(std::span<const double> efficiencies, std::size_t machine) const {
    auto sizes =
        solve_isoefficiency([&](double size) { return at(size, machine).efficiency; }, about_.sizes, efficiencies);
    for (Estimate& size : sizes) size.value = about_.has_whole_sizes ? std::ceil(size.value) : size.value;
    return sizes;
}

std::vector<std::size_t> Scalability::ladder() const {
    std::vector<std::size_t> rungs;
    for (std::size_t m = 0; m < about_.machines.size(); ++m) {
        if (about_.machines[m].on_ladder) rungs.push_back(m);
    }
    return rungs;
}

std::size_t Scalability::nearest_machine(double p) const {
    const auto distance = [&](const Machine& machine) {
        return std::abs(std::log(machine.p / p)) + (machine.on_ladder ? 0 : 1e-4);
    };
    return std::ranges::min_element(about_.machines, {}, distance) - about_.machines.begin();
}

std::shared_ptr<const Scalability> rebase(std::shared_ptr<const Scalability> subject, double baseline_p) {
    const std::size_t baseline = subject->nearest_machine(baseline_p);
    return std::make_shared<Rebased>(std::move(subject), baseline);
}

Performance relative_to(const Estimate& baseline_seconds, double size, Estimate seconds, double p_ratio) {
    const Estimate& base = baseline_seconds;
    Estimate speedup{base.value / seconds.value,
                     base.low / seconds.high,
                     base.high / seconds.low,
                     base.origin == Origin::predicted ? base.origin : seconds.origin,
                     base.extrapolated || seconds.extrapolated,
                     seconds.exists() && !base.exists() ? base.note : seconds.note};
    // The baseline against itself is exactly 1.
    if (p_ratio == 1 && base.value == seconds.value) speedup.low = speedup.high = NAN;
    Estimate efficiency = speedup;
    for (double* value : {&efficiency.value, &efficiency.low, &efficiency.high}) *value /= p_ratio;
    return {size, std::move(seconds), std::move(speedup), std::move(efficiency)};
}

}  // namespace isoscope
