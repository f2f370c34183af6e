#include "core/model/fit/overhead_model.hpp"

#include <algorithm>
#include <map>
#include <set>
#include <tuple>

#include <fmt/format.h>

#include "core/base/bisection.hpp"
#include "core/base/statistics.hpp"
#include "core/base/text.hpp"

namespace isoscope {
namespace {

/// Sizes are sought up to this factor beyond the largest that was timed.
constexpr double furthest = 1e12;

/// Noise scatters about a law. Errors that are large, or alike at neighbouring sizes, show that it is the wrong one.
std::pair<std::string, double> lack_of_fit(const CostLaw& law, std::span<const TimedRun> runs) {
    double squares = 0;
    double neighbours = 0;
    double last = 0;
    for (std::size_t r = 0; r < runs.size(); ++r) {
        const double error = std::log(cost_of(law, runs[r].size, runs[r].p) / (runs[r].p * runs[r].seconds));
        squares += error * error;
        if (r > 0 && runs[r].p == runs[r - 1].p) neighbours += error * last;
        last = error;
    }
    const auto count = static_cast<double>(runs.size());
    const double typical = std::sqrt(squares / (count - static_cast<double>(law.size())));
    const bool is_systematic = neighbours / squares > std::max(0.3, 2 / std::sqrt(count));
    if (typical < (is_systematic ? 0.02 : 0.12)) return {"", typical};
    return {fmt::format("no law of work and overhead follows the times (the best is off by {:.0f}%)", 100 * typical),
            typical};
}

std::string power_text(const std::string& base, double power) {
    return std::abs(power - 1) < 1e-9 ? base : fmt::format("{}^{:.3g}", base, power);
}

/// The factors of x^power · log^logs x that are not 1.
std::vector<std::string> factors_of(const std::string& x, double power, double logs, const std::string& log) {
    std::vector<std::string> factors;
    if (std::abs(power) > 1e-9) factors.push_back(power_text(x, power));
    if (std::abs(logs) > 1e-9) factors.push_back(power_text(log, logs) + " " + x);
    return factors;
}

std::string term_text(const CostTerm& term) {
    auto factors = factors_of("n", term.size_power, term.size_logs, "log₂");
    factors.insert(factors.begin(), fmt::format("{:.3g}", term.factor));
    const std::string of_p = join(factors_of("p", term.p_power, term.p_logs, "log₂"), "·");
    if (!of_p.empty())
        factors.push_back(term.kind == CostTerm::Kind::overhead && term.p_logs == 0 ? "(" + of_p + " − 1)" : of_p);
    return join(factors, "·");
}

/// How W must grow to keep up with one term. The larger of two grows faster.
struct Order {
    enum class Kind { power, steep, none };
    Kind kind = Kind::power;
    double power = 0;
    double logs = 0;

    auto operator<=>(const Order&) const = default;
};

Order order_of(const CostTerm& term, const CostTerm& work) {
    const double rest = 1 - term.size_power / work.size_power;
    if (rest < 1e-9) return {term.size_logs < work.size_logs ? Order::Kind::steep : Order::Kind::none};
    // The work's own logarithm helps it to outgrow the term.
    const double helped = term.p_power > 0 ? work.size_logs * (1 - 1 / rest) : 0;
    return {Order::Kind::power, term.p_power / rest, term.p_logs / rest + helped};
}

const CostTerm* deciding_term(const CostLaw& law) {
    const auto found = std::ranges::max_element(law.begin() + 1, law.end(), std::less{},
                                                [&](const CostTerm& term) { return order_of(term, law.front()); });
    return found == law.end() ? nullptr : &*found;
}

std::string growth_of(const CostLaw& law) {
    const CostTerm* term = deciding_term(law);
    if (term == nullptr) return "no overhead shows, so efficiency hardly depends on size";
    const Order order = order_of(*term, law.front());
    if (order.kind == Order::Kind::none) return "no size holds an efficiency as p grows";
    if (order.kind == Order::Kind::steep)
        return fmt::format("log W = Θ({})", join(factors_of("p", term->p_power, term->p_logs, "log"), "·"));
    return fmt::format("W = Θ({})", join(factors_of("p", order.power, order.logs, "log"), "·"));
}

}  // namespace

OverheadModel::OverheadModel(std::span<const TimedRun> runs, double baseline_p) : baseline_p_(baseline_p) {
    std::set<double> sizes;
    std::set<double> counts;
    for (const TimedRun& run : runs) {
        sizes.insert(run.size);
        counts.insert(run.p);
    }
    if (sizes.size() >= 3 && counts.size() >= 2 && runs.size() >= 7 && *sizes.begin() > 0 && *counts.begin() >= 1)
        fit_ = search_overhead(runs);
    if (fit_.best.empty()) {
        misfit_ = "a model needs seven times, of three sizes and two counts of processors";
        return;
    }
    counts_ = counts.size();
    std::tie(least_size_, most_size_, most_p_) = std::tie(*sizes.begin(), *sizes.rbegin(), *counts.rbegin());
    std::tie(misfit_, scatter_) = lack_of_fit(fit_.best, runs);
}

double OverheadModel::solve(const CostLaw& law, double efficiency, double p, double tolerance) const {
    CostLaw margin = law;
    for (CostTerm& term : margin) term.factor *= term.of_processors(baseline_p_) - efficiency * term.of_processors(p);
    const auto holds = [&](double log_size) {
        const double size = std::exp(log_size);
        double sum = 0;
        for (const CostTerm& term : margin) sum += term.factor * term.of_size(size);
        return sum >= 0;
    };
    // From above, since the answer is the last crossing.
    double high = std::log(most_size_ * furthest);
    if (!holds(high)) return INFINITY;
    constexpr double step = 4;
    for (const double least = std::log(std::min(least_size_, 1.0)); holds(high - step); high -= step) {
        if (high - step < least) return 0;
    }
    return std::exp(bisect(holds, {high - step, high}, tolerance).holds);
}

Estimate OverheadModel::seconds(double size, double p) const {
    const double cost = cost_of(fit_.best, size, p);
    std::vector<double> shifts;
    for (const CostLaw& law : fit_.draws) shifts.push_back(std::log(cost_of(law, size, p) / cost));
    const auto [low, high] = middle_95(shifts);
    const auto reach = [&](double shift) { return std::exp(std::hypot(shift, 2 * scatter_)); };
    return {cost / p, cost / p / reach(low), cost / p * reach(high), Origin::predicted, true};
}

std::vector<TimePart> OverheadModel::overhead_terms(double size, double p) const {
    std::vector<TimePart> parts;
    for (const CostTerm& term : std::span(fit_.best).subspan(1))
        parts.push_back({term_text(term),
                         term.factor * term.of_size(size) * (term.of_processors(p) - term.of_processors(baseline_p_))});
    return parts;
}

std::function<double(double, double)> OverheadModel::information(double efficiency, double p) const {
    std::vector<double> answers;
    for (const CostLaw& law : fit_.draws)
        answers.push_back(std::log(std::clamp(solve(law, efficiency, p), least_size_ / 100, most_size_ * 1000)));
    return [this, answers](double size, double count) {
        const double share = 1 / static_cast<double>(answers.size());
        double mean = 0, mean_answer = 0, squares = 0, products = 0;
        for (std::size_t k = 0; k < answers.size(); ++k) {
            const double shift = std::log(cost_of(fit_.draws[k], size, count) / cost_of(fit_.best, size, count));
            mean += share * shift;
            mean_answer += share * answers[k];
            squares += share * shift * shift;
            products += share * shift * answers[k];
        }
        return std::pow(products - mean * mean_answer, 2) / (squares - mean * mean + scatter_ * scatter_ + 1e-12);
    };
}

double OverheadModel::ceiling(double p) const {
    const double size = most_size_ * furthest;
    return cost_of(fit_.best, size, baseline_p_) / cost_of(fit_.best, size, p);
}

Estimate OverheadModel::required_size(double efficiency, double p) const {
    const double size = solve(fit_.best, efficiency, p, 1e-7);
    std::vector<double> sizes;
    for (const CostLaw& law : fit_.draws) sizes.push_back(solve(law, efficiency, p));
    const auto [low, high] = middle_95(sizes);
    Estimate result{.value = size,
                    .low = std::min(size, low),
                    .high = std::max(size, high),
                    .extrapolated = p > most_p_ || size > most_size_ || size < least_size_};
    if (std::isinf(size)) {
        result = Estimate::none(fmt::format("efficiency levels off near {:.2g} as n grows", ceiling(p)));
        if (std::isfinite(low)) result.note += " in the best fit, but other fits of the times reach the target";
    } else if (size < std::min(least_size_, 1.0)) {
        result = {.value = least_size_, .note = "it holds at every size", .is_bound = true};
        if (high > least_size_) result.note += " in the best fit, but not in all fits of the times";
    } else if (std::isinf(result.high)) {
        result.note = "in some fits of the times, no size is enough";
    }
    return result;
}

std::string OverheadModel::formula() const {
    std::vector<std::string> overheads;
    for (const CostTerm& term : std::span(fit_.best).subspan(1)) overheads.push_back(term_text(term));
    return fmt::format("W = {}, T_o = {}", term_text(fit_.best.front()),
                       overheads.empty() ? "0" : join(overheads, " + "));
}

std::string OverheadModel::growth() const {
    // Every function of p fits two counts equally well.
    if (counts_ < 3 && deciding_term(fit_.best) != nullptr) return "unknown until a third count of processors is timed";
    return growth_of(fit_.best);
}

std::string OverheadModel::cause() const {
    const CostTerm* term = deciding_term(fit_.best);
    return term == nullptr || counts_ < 3 ? "" : term_text(*term);
}

std::string OverheadModel::growth_sentence() const {
    const CostTerm* term = deciding_term(fit_.best);
    if (term == nullptr) return "The times show no overhead.";
    if (counts_ < 3) return "To see how work must grow with p, time a third count of processors.";
    const Order order = order_of(*term, fit_.best.front());
    const std::string growth = order.kind == Order::Kind::none ? "On many more processors, no size would be enough"
                               : order.kind == Order::Kind::steep
                                   ? "Work must grow faster than any power of p"
                                   : "Work must grow as " + join(factors_of("p", order.power, order.logs, "log"), "·");
    return fmt::format("{}, because of the overhead term {}{}.", growth, cause(),
                       doubt().empty() ? "" : ". More timings are needed to be sure of that");
}

std::string OverheadModel::doubt() const {
    if (counts_ < 3) return "";
    std::map<std::string, std::size_t> votes;
    std::size_t all = 0;
    for (const CostLaw& law : fit_.draws) {
        // A further term that is too small to show can never be ruled out, so longer laws have no vote.
        if (law.size() > fit_.best.size()) continue;
        ++votes[growth_of(law)];
        ++all;
    }
    if (10 * votes[growth()] >= 9 * all) return {};
    votes.erase(growth());
    const auto rival = std::ranges::max_element(votes, {}, [](const auto& entry) { return entry.second; });
    return fmt::format("the data cannot tell this order from others, such as: {}", rival->first);
}

}  // namespace isoscope
