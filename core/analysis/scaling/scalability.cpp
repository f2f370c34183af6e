#include "core/analysis/scaling/scalability.hpp"

#include <algorithm>

#include <fmt/format.h>

#include "core/base/text.hpp"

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
        about_.baseline_p = baseline.p;
        about_.baseline =
            fmt::format("Baseline: {}{} at the same size; S = T(p₀)/T(p), E = S·p₀/p, p₀ = {:.4g}.", baseline.label,
                        reference_ == subject_ ? "" : " of " + reference_->about().title, baseline.p);
    }

    Performance at(double size, std::size_t machine) const override {
        return relative_to(reference_->at(size, baseline_).seconds, size, subject_->at(size, machine).seconds,
                           ratio(machine));
    }

    std::vector<Performance> observations(std::size_t machine) const override {
        const auto bases = reference_->observations(baseline_);
        auto runs = subject_->observations(machine);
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
        about_.p_name = how_.p_name;
        about_.baseline = how_.baseline;
        about_.baseline_p = 1;
    }

    Performance at(double size, std::size_t machine) const override {
        return restated(subject_->at(size, machine), machine);
    }

    std::vector<Performance> observations(std::size_t machine) const override {
        auto runs = subject_->observations(machine);
        for (Performance& run : runs) run = restated(run, machine);
        return runs;
    }

    std::vector<Estimate> required_sizes(std::span<const double> efficiencies, std::size_t machine) const override {
        return how_.marks_efficiency ? Scalability::required_sizes(efficiencies, machine)
                                     : subject_->required_sizes(efficiencies, machine);
    }

    std::string growth_sentence(double efficiency, std::size_t machine) const override {
        return how_.marks_efficiency ? Scalability::growth_sentence(efficiency, machine)
                                     : subject_->growth_sentence(efficiency, machine);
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

std::vector<Estimate> Scalability::required_sizes(std::span<const double> efficiencies, std::size_t machine) const {
    auto sizes =
        solve_isoefficiency([&](double size) { return at(size, machine).efficiency; }, about_.sizes, efficiencies);
    for (Estimate& size : sizes) size.value = about_.has_whole_sizes ? std::ceil(size.value) : size.value;
    return sizes;
}

std::string Scalability::growth_sentence(double efficiency, std::size_t machine) const {
    const auto rungs = ladder();
    const auto rung = std::ranges::find(rungs, machine);
    if (!about_.has_known_work || rung == rungs.end() || rung == rungs.begin()) return {};
    const Estimate from = required_size_on(efficiency, rung[-1]);
    const Estimate to = required_size_on(efficiency, machine);
    if (!from.exists() || from.is_bound || !to.exists() || to.is_bound) return {};
    const double fewer = about_.machines[rung[-1]].p;
    const double more = about_.machines[machine].p;
    return fmt::format("From p = {} to {}, work must grow as p^{:.2g}{}.", about_size(fewer), about_size(more),
                       std::log(about_.work(to.value) / about_.work(from.value)) / std::log(more / fewer),
                       cause_clause(efficiency, machine));
}

std::string Scalability::cause_clause(double efficiency, std::size_t machine) const {
    const Estimate size = required_size_on(efficiency, machine);
    const auto terms = size.exists() ? overhead_terms(size.value, machine) : std::vector<TimePart>{};
    const auto largest = std::ranges::max_element(terms, {}, &TimePart::seconds);
    if (largest == terms.end() || !(largest->seconds > 0)) return {};
    return ". The largest overhead at that size is from " + largest->name;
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
    const Estimate& base = baseline_seconds;
    const double ratio = base.value / seconds.value;
    // The two times err independently, so their relative errors add in squares.
    Estimate speedup{
        ratio,
        ratio * std::exp(-std::hypot(std::log(base.low / base.value), std::log(seconds.high / seconds.value))),
        ratio * std::exp(std::hypot(std::log(base.high / base.value), std::log(seconds.low / seconds.value))),
        base.origin == Origin::predicted ? base.origin : seconds.origin,
        base.extrapolated || seconds.extrapolated,
        seconds.exists() && !base.exists() ? base.note : seconds.note,
        false,
        seconds.is_best_case};
    // The baseline against itself is exactly 1.
    if (p_ratio == 1 && base.value == seconds.value) speedup.low = speedup.high = NAN;
    Estimate efficiency = speedup;
    for (double* value : {&efficiency.value, &efficiency.low, &efficiency.high}) *value /= p_ratio;
    return {size, std::move(seconds), std::move(speedup), std::move(efficiency)};
}

}  // namespace isoscope
