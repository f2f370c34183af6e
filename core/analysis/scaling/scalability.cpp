#include "core/analysis/scaling/scalability.hpp"

#include <algorithm>

#include <fmt/format.h>

#include "core/base/text.hpp"
#include "core/base/value_list.hpp"

namespace isoscope {
namespace {

class Rebased : public Scalability {
public:
    Rebased(std::shared_ptr<const Scalability> subject, std::shared_ptr<const Scalability> reference, double baseline_p)
        : subject_(std::move(subject)),
          reference_(std::move(reference)),
          baseline_(reference_->nearest_machine(baseline_p)) {
        const Machine& baseline = reference_->about().machines[baseline_];
        about_ = subject_->about();
        about_.foretold_efficiencies.clear();
        about_.baseline_p = baseline.p;
        about_.baseline =
            fmt::format("Baseline: {}{} at the same size; S = T(p₀)/T(p), E = S·p₀/p, p₀ = {:.4g}.", baseline.label,
                        reference_ == subject_ ? "" : " of " + reference_->about().title, baseline.p);
    }

    Performance predict(double size, std::size_t machine) const override {
        return relative_to(reference_->predict(size, baseline_).seconds, size, subject_->predict(size, machine).seconds,
                           ratio(machine));
    }

    std::vector<Performance> observations(std::size_t machine) const override {
        const auto bases = reference_->runs(baseline_);
        auto runs = subject_->runs(machine);
        for (Performance& run : runs) {
            const auto base = std::ranges::lower_bound(bases, run.size, {}, &Performance::size);
            const bool timed = base != bases.end() && base->size == run.size;
            run = relative_to(timed ? base->seconds : Estimate::none("the baseline was not timed at this size"),
                              run.size, run.seconds, ratio(machine));
        }
        return runs;
    }

    std::vector<TimePart> overhead_terms(double size, std::size_t machine) const override {
        if (reference_ != subject_) return {};
        auto terms = subject_->overhead_terms(size, machine);
        const auto bases = subject_->overhead_terms(size, baseline_);
        for (std::size_t k = 0; k < std::min(terms.size(), bases.size()); ++k) terms[k].seconds -= bases[k].seconds;
        return terms;
    }

private:
    double ratio(std::size_t machine) const { return about_.machines[machine].p / about_.baseline_p; }

    std::shared_ptr<const Scalability> subject_;
    std::shared_ptr<const Scalability> reference_;
    std::size_t baseline_;
};

class Restated : public Scalability {
public:
    Restated(std::shared_ptr<const Scalability> subject, Restatement how)
        : subject_(std::move(subject)), how_(std::move(how)) {
        about_ = subject_->about();
        for (std::size_t m = 0; m < about_.machines.size(); ++m) {
            Machine& machine = about_.machines[m];
            const double p = how_.marked_speeds[m] / how_.unit_speed;
            if (std::abs(p / machine.p - 1) < 1e-9) continue;
            if (machine.tick.empty()) machine.label = fmt::format("{:g} {}", machine.p, about_.p_name);
            machine.p = p;
        }
        // The machines no longer have the p, or the efficiency, of those predictions.
        about_.foretold_efficiencies.clear();
        about_.p_name = how_.p_name;
        about_.baseline = how_.baseline;
        about_.baseline_p = 1;
    }

    Performance predict(double size, std::size_t machine) const override {
        return restated(subject_->predict(size, machine), machine);
    }

    std::vector<Performance> observations(std::size_t machine) const override {
        auto runs = subject_->runs(machine);
        for (Performance& run : runs) run = restated(run, machine);
        return runs;
    }

    std::vector<RequiredSize> required_sizes(std::span<const double> efficiencies, std::size_t machine) const override {
        return how_.marks_efficiency ? Scalability::required_sizes(efficiencies, machine)
                                     : subject_->required_sizes(efficiencies, machine);
    }

    std::vector<std::string> orders_of_growth(double efficiency) const override {
        return how_.marks_efficiency ? Names{} : subject_->orders_of_growth(efficiency);
    }

private:
    Performance restated(Performance run, std::size_t machine) const {
        run.speedup = divided_by(how_.work(run.size) / how_.unit_speed, run.seconds);
        if (how_.marks_efficiency)
            run.efficiency = divided_by(how_.work(run.size) / how_.marked_speeds[machine], run.seconds);
        return run;
    }

    std::shared_ptr<const Scalability> subject_;
    Restatement how_;
};

}  // namespace

std::shared_ptr<const Scalability> restate(std::shared_ptr<const Scalability> subject, Restatement how) {
    return std::make_shared<Restated>(std::move(subject), std::move(how));
}

const std::vector<Performance>& Scalability::runs(std::size_t machine) const {
    const std::scoped_lock lock(mutex_);
    const auto known = runs_.find(machine);
    return known != runs_.end() ? known->second : runs_[machine] = observations(machine);
}

Performance Scalability::at(double size, std::size_t machine) const {
    if (!about_.is_observed()) return predict(size, machine);
    const auto& timed = runs(machine);
    const auto run = std::ranges::lower_bound(timed, size * (1 - 1e-12), {}, &Performance::size);
    const bool is_timed = run != timed.end() && run->size <= size * (1 + 1e-12);
    if (is_timed && run->efficiency.exists()) return *run;
    Performance found = predict(size, machine);
    for (Estimate* value : {&found.seconds, &found.speedup, &found.efficiency}) {
        if (value->extrapolated && !about_.draws_beyond)
            *value = Estimate::none(is_timed ? run->efficiency.note
                                             : about_.machines[machine].label + " was not timed at this size");
    }
    if (is_timed) found.seconds = run->seconds;
    return found;
}

std::vector<RequiredSize> Scalability::required_sizes(std::span<const double> efficiencies, std::size_t machine) const {
    auto sizes = solve_isoefficiency([&](double size) { return predict(size, machine).efficiency; },
                                     about_.judged_sizes.empty() ? about_.sizes : about_.judged_sizes, efficiencies);
    for (RequiredSize& size : sizes) {
        for (double* value : {&size.value, &size.high}) *value = about_.has_whole_sizes ? std::ceil(*value) : *value;
    }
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

std::shared_ptr<const Scalability> rebase(std::shared_ptr<const Scalability> subject, double baseline_p,
                                          std::shared_ptr<const Scalability> reference) {
    if (!reference) reference = subject;
    return std::make_shared<Rebased>(std::move(subject), std::move(reference), baseline_p);
}

std::vector<double> analytic_sizes(double most_n) {
    const int octaves = static_cast<int>(std::log2(most_n)) - 2;
    const int steps = std::max(1, 64 / octaves);
    std::vector<double> sizes;
    for (int i = 0; i <= octaves * steps; ++i) sizes.push_back(std::exp2(2 + static_cast<double>(i) / steps));
    return sizes;
}

Performance relative_to(const Estimate& baseline_seconds, double size, Estimate seconds, double p_ratio) {
    Estimate speedup = ratio_of(baseline_seconds, seconds);
    // The baseline against itself is exactly 1.
    if (p_ratio == 1 && speedup.value == 1) speedup = Estimate{1}.flagged_like(speedup);
    Estimate efficiency = scaled(speedup, 1 / p_ratio);
    return {size, std::move(seconds), std::move(speedup), std::move(efficiency)};
}

std::vector<double> formula_sizes() {
    return geometric_grid(1, 0x1p64, 129);
}

}  // namespace isoscope
