#include "core/analysis/scaling/finding.hpp"

#include <map>

#include <boost/math/statistics/bivariate_statistics.hpp>
#include <fmt/format.h>

#include "core/base/text.hpp"
#include "core/model/timing/timing_model.hpp"

namespace isoscope {
namespace {

/// As in a 95% interval, this share of the draws may disagree with what is stated.
constexpr double dissent = 0.025;
/// The draws agree on a power of p if its interval is no wider than the gap between the textbook's usual orders.
constexpr double widest_exponents = 0.5;
/// Efficiency has levelled off if halving the largest size changes it by less than this.
constexpr double level_change = 0.005;
/// The next run has at most 2^this times the work of the largest so far, and says at least this share of what the most
/// telling such run would.
constexpr int most_next_doublings = 6;
constexpr double enough_information = 0.5;

std::string agreed_order(const std::vector<std::string>& orders) {
    std::map<std::string, double> votes;
    for (const std::string& order : orders) {
        if (++votes[order] >= (1 - dissent) * static_cast<double>(orders.size())) return order;
    }
    return {};
}

/// The largest size among all the runs of a subject, and the last machine that has any.
struct Extent {
    double size = NAN;
    std::size_t machine = 0;
};

Extent extent_of(const Scalability& subject) {
    Extent extent;
    for (std::size_t m = 0; m < subject.about().machines.size(); ++m) {
        if (const auto& runs = subject.runs(m); !runs.empty()) extent = {std::fmax(extent.size, runs.back().size), m};
    }
    return extent;
}

void add_runs(Finding& found, const Scalability& subject) {
    const auto& machines = subject.about().machines;
    double nearest = INFINITY;
    for (std::size_t m = 0; m < machines.size(); ++m) {
        auto runs = subject.runs(m);
        std::erase_if(runs, [](const Performance& run) { return !run.efficiency.exists(); });
        const double distance = std::abs(std::log(machines[m].p / found.machine.p));
        if (runs.empty() || distance >= nearest || machines[m].p == subject.about().baseline_p) continue;
        std::tie(nearest, found.runs, found.runs_machine) = std::tie(distance, runs, machines[m]);
    }
    const auto foretold = subject.about().foretold_efficiencies.find(found.machine.p);
    if (foretold == subject.about().foretold_efficiencies.end()) return;
    const auto miss = [&](const Performance& run) { return std::abs(run.efficiency.value - found.target); };
    for (const Performance& run : found.runs) {
        if (foretold->second.contains(run.size) && (!found.verified || miss(run) < miss(found.verified->first)))
            found.verified = {run, foretold->second.at(run.size)};
    }
}

NextRun next_run(const Scalability& subject, const Finding& found, std::size_t machine) {
    const auto& about = subject.about();
    const Extent extent = extent_of(subject);
    // With one count there is no efficiency, and with one size nothing shows how it changes.
    if (std::isnan(found.required.chance))
        return {found.runs.empty() ? extent.size : about.nearest_allowed_size(2 * extent.size), found.machine.p};

    std::vector<double> sizes = about.sizes;
    for (int k = 1; k <= most_next_doublings; ++k) {
        const double size = about.timing_model->size_after_doublings(extent.size, k);
        const double unit = std::pow(10, std::max(std::floor(std::log10(size)) - 1, 0.0));
        sizes.push_back(about.proportions.empty() ? about.nearest_allowed_size(unit * std::ceil(size / unit)) : size);
    }
    std::vector<std::pair<NextRun, double>> offers;
    for (const std::size_t m : {machine, std::min(machine, extent.machine)}) {
        for (const double size : sizes) {
            const Performance run = subject.predict(size, m);
            if (run.efficiency.exists() && std::ranges::count(subject.runs(m), size, &Performance::size) == 0)
                offers.push_back({{size, about.machines[m].p, run.seconds.value * (1 + run.speedup.value)},
                                  information(found.required, run.efficiency)});
        }
    }
    if (offers.empty()) return {about.nearest_allowed_size(2 * extent.size), found.machine.p};
    const double most = std::ranges::max(offers, {}, [](const auto& offer) { return offer.second; }).second;
    return std::ranges::min(offers, {},
                            [&](const auto& offer) {
                                return offer.second >= enough_information * most ? offer.first.seconds : INFINITY;
                            })
        .first;
}

}  // namespace

std::string Growth::exponent_text() const {
    if (!exponent.exists()) return {};
    const std::string interval =
        exponent.high - exponent.low >= 0.01 ? fmt::format(" ({:.2f} to {:.2f})", exponent.low, exponent.high) : "";
    return fmt::format("p^{:.3g}{} from p = {} to {}", exponent.value, interval, about_size(from_p), about_size(to_p));
}

Growth growth_between(const Scalability& subject, double efficiency, std::size_t from, std::size_t to) {
    const auto& about = subject.about();
    Growth growth{agreed_order(subject.orders_of_growth(efficiency)), {}, about.machines[from].p, about.machines[to].p};
    growth.is_least = about.is_cost_formula;
    if (from == to || !about.has_known_work) return growth;
    const RequiredSize fewer = subject.required_size_on(efficiency, from);
    const RequiredSize more = subject.required_size_on(efficiency, to);
    if (!fewer.exists() || fewer.is_bound || !more.exists() || more.is_bound) return growth;
    Draws exponents(std::max<std::size_t>({fewer.draws.size(), more.draws.size(), 1}));
    for (std::size_t k = 0; k < exponents.size(); ++k) {
        const double exponent = std::isinf(fewer.draw(k) + more.draw(k))
                                    ? NAN
                                    : std::log(about.work(more.draw(k)) / about.work(fewer.draw(k))) /
                                          std::log(growth.to_p / growth.from_p);
        exponents[k] = std::isnan(exponent) ? INFINITY : exponent;
    }
    if (Estimate exponent = Estimate::of(std::move(exponents));
        std::isfinite(exponent.value) && !(exponent.high - exponent.low > widest_exponents))
        growth.exponent = std::move(exponent);
    return growth;
}

double information(const RequiredSize& required, const Estimate& timed) {
    if (required.draws.empty() || timed.draws.empty()) return 0;
    std::vector<double> answers;
    std::vector<double> results;
    for (std::size_t k = 0; k < draw_count; ++k) {
        answers.push_back(std::log(std::min(required.draws[k], required.reach)));
        results.push_back(std::log(timed.draws[k]));
    }
    using boost::math::statistics::covariance;
    const double share =
        std::pow(covariance(answers, results), 2) /
        (covariance(answers, answers) * (covariance(results, results) + timed.scatter * timed.scatter));
    return std::isfinite(share) ? share : 0;
}

std::string to_string(Finding::Verdict verdict) {
    return std::array{"size", "no size", "cannot tell yet"}.at(static_cast<std::size_t>(verdict));
}

Finding judge(const Scalability& subject, double efficiency, std::size_t machine) {
    using Verdict = Finding::Verdict;
    const auto& about = subject.about();
    Finding found{efficiency, about.machines[machine], Verdict::cannot_tell_yet,
                  subject.required_size_on(efficiency, machine)};
    const RequiredSize& required = found.required;
    // A crossing that the timings themselves show stands, even if some draws fall below the target again further out.
    const bool is_shown = required.exists() && !required.extrapolated &&
                          subject.at(about.sizes.back(), machine).efficiency.value >= efficiency;
    if (required.chance >= 1 - dissent || is_shown) found.verdict = Verdict::size;
    if (required.chance < dissent) found.verdict = Verdict::no_size;
    if (about.never_speeds_up) found.verdict = Verdict::cannot_tell_yet;

    const Extent extent = extent_of(subject);
    if (!std::isnan(extent.size)) {
        found.beyond_sizes = required.value / extent.size;
        found.beyond_counts = found.machine.p / about.machines[extent.machine].p;
    }
    if (required.exists() && !required.is_bound) {
        found.seconds = subject.predict(required.value, machine).seconds;
        if (about.bytes) found.bytes = about.bytes(required.value, found.machine.p);
    }
    if (found.verdict == Verdict::cannot_tell_yet && about.timing_model && found.machine.p != about.baseline_p) {
        add_runs(found, subject);
        found.next_run = next_run(subject, found, machine);
    }
    return found;
}

Finding find(const Scalability& subject, double efficiency, std::size_t machine) {
    using Verdict = Finding::Verdict;
    const auto& about = subject.about();
    Finding found = judge(subject, efficiency, machine);
    const RequiredSize& required = found.required;
    add_runs(found, subject);
    // Where runs exist, a doubtful size says less than the largest that ran.
    const bool has_size =
        found.verdict == Verdict::size || (!about.is_observed() && required.exists() && !required.is_bound);
    const double size_in_question = has_size ? required.value : about.sizes.back();
    found.causes = find_causes(subject, size_in_question, found.machine.p, efficiency);
    if (std::isnan(required.chance)) return found;
    if (about.timing_model) found.wild = about.timing_model->wild_timings();
    found.levels_off =
        std::abs(subject.predict(required.reach / 2, machine).efficiency.value - required.ceiling.value) < level_change;

    found.cause_size = size_in_question;
    const auto terms = required.is_bound ? std::vector<TimePart>{} : subject.overhead_terms(found.cause_size, machine);
    if (const auto largest = std::ranges::max_element(terms, {}, &TimePart::seconds);
        largest != terms.end() && largest->seconds > 0)
        found.cause = *largest;

    // From the machine that is nearest to half as large, since close counts would give a slope of noise.
    const auto ladder = subject.ladder();
    const std::size_t half = std::ranges::min(ladder, {}, [&](std::size_t m) {
        return about.machines[m].p < found.machine.p ? std::abs(std::log(2 * about.machines[m].p / found.machine.p))
                                                     : INFINITY;
    });
    found.growth =
        growth_between(subject, efficiency,
                       about.machines[half].p < found.machine.p && found.machine.on_ladder ? half : machine, machine);
    return found;
}

}  // namespace isoscope
