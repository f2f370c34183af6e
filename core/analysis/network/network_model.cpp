#include "core/analysis/network/network_model.hpp"

#include <algorithm>
#include <set>

#include <fmt/format.h>

#include "core/analysis/scaling/model_scalability.hpp"
#include "core/base/latex.hpp"
#include "core/base/value_list.hpp"
#include "core/model/formula/expression.hpp"

namespace isoscope {
namespace {

/// Folded ranks evict each other's caches, never compete for memory, and never wait for each other. This is the
/// deviation of the logarithm of the error that all their working times share.
constexpr double folded_deviation = 0.2;
/// What a folded rank takes beyond its share of the work is known within this factor. It resumes with cold caches after
/// every call.
constexpr double folded_loss_factor = 2;
/// Caches and drift move the time of one size by about this share. A term fitted to that would mislead at larger sizes.
constexpr double work_noise = 0.1;
constexpr std::size_t first_source = 20;

/// Without the time in MPI that is no waiting. On one thread a rank's synchronisation is all the launcher's and MPI's
/// start.
std::vector<Timing> computing_times(const CountedSeries& series) {
    std::vector<Timing> timings;
    for (const Point* point : series.points) {
        const Explanation& found = *point->explanation;
        Timing& timing = timings.emplace_back(
            Timing{counted_size(*point), 1.0 * point->setup.count(), point->time, Origin::predicted});
        const Uses uses = Timing{.uses = found.runs}.mean_uses();
        const double share = 1 - uses[records::communication] -
                             (point->setup.number(setting::threads) > 1 ? 0 : uses[records::synchronisation]);
        if (found.is_folded()) timing.time = {1, std::max(std::ranges::min(found.folded_seconds), 1e-9)};
        for (double* value : {&timing.time.median, &timing.time.low, &timing.time.high})
            *value *= std::max(share, 1e-3);
        timing.is_folded = found.is_folded();
        if (!timing.is_folded) continue;
        const Timing& baseline = *std::ranges::find(timings, timing.size, &Timing::size);
        const double loss = std::max(timing.time.median - baseline.time.median * baseline.p / timing.p, 0.0);
        timing.time.low = timing.time.median - loss * (1 - 1 / folded_loss_factor);
        timing.time.high = timing.time.median + loss * (folded_loss_factor - 1);
    }
    return timings;
}

/// The mean hops of a collective's step. A tree's steps follow the hypercube's links, and an all-to-all meets every
/// rank.
double collective_latencies(const SentCounts& sent, double ranks, Wiring wiring) {
    if (ranks == 1) return 0;
    const double side = std::sqrt(ranks);
    const double of_tree = wiring == Wiring::mesh ? 2 * (side - 1) / std::log2(ranks) : 1;
    const double of_all = wiring == Wiring::mesh        ? 2 * side / 3
                          : wiring == Wiring::hypercube ? std::log2(ranks) * ranks / 2 / (ranks - 1)
                                                        : 1;
    return sent[records::tree_steps] * std::max(of_tree, 1.0) + sent[records::all_to_all_steps] * std::max(of_all, 1.0);
}

std::map<std::pair<double, double>, double> work_by_size(const std::vector<Timing>& timings) {
    std::map<std::pair<double, double>, double> work;
    for (const Timing& timing : timings) {
        if (timing.p == timings.front().p) work[{timing.size, 1}] = timing.p * timing.time.median;
    }
    return work;
}

std::vector<GrowthOrder> orders_of_work(const std::vector<Timing>& timings, const std::string& formula) {
    // Caches bend the times of a few sizes by about this much, in the slope on logarithmic axes.
    constexpr double timed_tolerance = 0.2;
    if (!formula.empty()) {
        const auto work = function_of_size(formula);
        return orders_near(std::log2(work(0x1p21) / work(0x1p20)), 0x1p20, 0x1p21, 0.02);
    }
    const auto work = work_by_size(timings);
    if (work.size() < 2) return {};
    const auto [from, to] =
        std::pair(*std::prev(work.end(), std::min<std::ptrdiff_t>(std::ssize(work), 3)), *work.rbegin());
    const auto [small, large] = std::pair(from.first.first, to.first.first);
    return orders_near(std::log(to.second / from.second) / std::log(large / small), small, large, timed_tolerance);
}

class NetworkModel : public TimeModel {
public:
    NetworkModel(std::shared_ptr<const CostFormula> formula, Link link)
        : formula_(std::move(formula)), link_(std::move(link)) {}

    std::vector<std::string> parameters() const override { return {"n", "p"}; }
    Formula formula() const override { return formula_->formula(); }
    std::vector<std::string> orders_of_growth(double /*efficiency*/) const override { return {formula_->order()}; }

    Estimate predict(std::span<const double> values) const override {
        const auto [computation, latencies, bytes] = formula_->at(values[0], values[1]);
        if (!computation.exists()) return computation;
        Draws draws(draw_count);
        for (std::size_t k = 0; k < draw_count; ++k)
            draws[k] =
                computation.draw(k) + link_.latency_seconds * latencies.draw(k) + bytes.draw(k) / link_.bytes_a_second;
        const double share = computation.value / median(draws);
        return Estimate::of(std::move(draws), computation.scatter * share).flagged_like(computation);
    }

    std::vector<TimePart> parts(std::span<const double> values) const override {
        const auto [computation, latencies, bytes] = formula_->at(values[0], values[1]);
        return {{"computation", computation.value, "computation that does not speed up"},
                {"latency", link_.latency_seconds * latencies.value, "the latency of messages"},
                {"bandwidth", bytes.value / link_.bytes_a_second, "the time to send the bytes"}};
    }

private:
    std::shared_ptr<const CostFormula> formula_;
    Link link_;
};

std::string margin_words(const NetworkMargin& margin, double size, double target) {
    if (std::isnan(margin.efficiency)) return {};
    std::string words = fmt::format("At n = {}, an ideal network would give {:.0f}%, against {:.0f}% on this one.",
                                    about_size(size), 100 * margin.ideal_efficiency, 100 * margin.efficiency);
    if (margin.highest_ideal_efficiency < target) return words + " So no network would hold the target there.";
    if (margin.ideal_efficiency < target)
        return words + fmt::format(" The ideal one might give up to {:.0f}%.", 100 * margin.highest_ideal_efficiency);
    Names limits;
    if (std::isfinite(margin.most_latency_seconds))
        limits.push_back("the latency is above " + format_seconds(margin.most_latency_seconds));
    if (margin.least_bytes_a_second > 0)
        limits.push_back("the bandwidth is below " + format_bytes(margin.least_bytes_a_second) + "/s");
    return words + (limits.empty() ? "" : " The target is lost if " + join(limits, ", or ") + ".");
}

}  // namespace

CostFormula::CostFormula(const CountedSeries& series, Wiring wiring, const std::string& work)
    : series_(series),
      wiring_(wiring),
      computation_(computing_times(series)),
      work_(work_by_size(computation_.timings()), work_noise),
      work_orders_(orders_of_work(computation_.timings(), work)) {
    std::array<std::map<std::pair<double, double>, double>, 4> counts;
    for (const Point* point : series.points) {
        const RankTraffic& traffic = point->explanation->traffic.value_or(RankTraffic{});
        const SentCounts& sent = traffic.counts;
        const double hops = wiring == Wiring::hypercube ? traffic.hypercube_hops
                            : wiring == Wiring::mesh    ? traffic.mesh_hops
                                                        : sent[records::messages];
        const std::array values{hops,
                                collective_latencies(sent, std::max(point->setup.number(setting::ranks), 1), wiring),
                                sent[records::bytes], sent[records::collective_bytes]};
        for (std::size_t k = 0; k < values.size(); ++k)
            counts[k][{counted_size(*point), point->setup.count()}] = values[k];
        if (!point->explanation->is_folded()) most_real_p_ = std::max<double>(most_real_p_, point->setup.count());
    }
    for (auto& one : counts) laws_.emplace_back(std::move(one));
}

std::array<Estimate, 3> CostFormula::at(double size, double p) const {
    std::array<Estimate, 3> parts{computation_.predict(std::array{size, p})};
    if (parts[0].exists() && has_folded_points() && p > most_real_p_) {
        Draws draws = parts[0].draws;
        for (std::size_t k = 0; k < draw_count; ++k)
            draws[k] *= std::exp(folded_deviation * normal_scores(first_source)[k]);
        parts[0] = Estimate::of(std::move(draws), parts[0].scatter).flagged_like(parts[0]);
    }
    for (const std::size_t law : {0, 2}) {
        const Estimate direct = laws_[law].at(size, p, first_source + 1 + law);
        const Estimate collective = laws_[law + 1].at(size, p, first_source + 2 + law);
        Estimate& sum = parts[1 + law / 2] = {.value = direct.value + collective.value, .draws = Draws(draw_count)};
        for (std::size_t k = 0; k < draw_count; ++k) sum.draws[k] = direct.draw(k) + collective.draw(k);
    }
    return parts;
}

Formula CostFormula::formula() const {
    std::string text = "T = W/p + other losses";
    for (const std::size_t law : {0, 2}) {
        Names terms{laws_[law].text(), laws_[law + 1].text()};
        std::erase(terms, "");
        if (!terms.empty()) text += fmt::format(" + {}·({})", law == 0 ? "t_s" : "t_w", join(terms, " + "));
    }
    const bool are_exact = std::ranges::all_of(laws_, &CountLaw::is_exact);
    text += fmt::format(", with W ≈ {} s, t_w for each byte, and counts that follow these laws {}", work_.text(),
                        are_exact ? "exactly" : "roughly");
    return {text, "\\text{" + latex_text(text) + "}"};
}

/// Work W must keep up with p times each term. Where only a logarithm of n lies between the two, as in an FFT, the
/// power of p depends on the link, and the flag says so.
std::optional<std::pair<GrowthOrder, bool>> CostFormula::growth_for(std::size_t first_law, GrowthOrder work) const {
    std::pair<GrowthOrder, bool> fastest{};
    for (const std::size_t law : {first_law, first_law + 1}) {
        for (const CountLaw::Term& term : laws_[law].terms()) {
            const GrowthOrder of_size = CountLaw::order_in_size(term);
            const GrowthOrder of_p{CountLaw::order_in_p(term).power + 1, CountLaw::order_in_p(term).logs};
            if (of_size <= work && of_p <= GrowthOrder{}) continue;
            if (of_size.power < work.power - 1e-9) {
                const double times = work.power / (work.power - of_size.power);
                const auto logs =
                    static_cast<int>(std::lround(times * (of_p.logs + of_size.logs) - (times - 1) * work.logs));
                fastest.first = std::max(fastest.first, GrowthOrder{times * of_p.power, std::max(logs, 0)});
            } else if (of_size < work && of_p <= GrowthOrder{0, 1}) {
                fastest.second = true;
            } else {
                return std::nullopt;
            }
        }
    }
    return fastest;
}

bool CostFormula::follows_laws(std::size_t first_law) const {
    // A looser law may have a term that only makes up for another's misfit, and that would decide the order.
    constexpr double most_error = 0.05;
    return std::max(laws_[first_law].error(), laws_[first_law + 1].error()) <= most_error;
}

std::array<std::string, 2> CostFormula::orders() const {
    std::array<std::string, 2> words;
    for (std::size_t k = 0; k < words.size(); ++k) {
        std::set<std::string> all;
        for (const GrowthOrder work : work_orders_) {
            const auto growth = growth_for(2 * k, work);
            all.insert(!growth          ? "no growth is enough"
                       : growth->second ? "p^c log p, where the link sets c"
                                        : growth->first.text("p"));
        }
        words[k] = all.size() == 1 ? *all.begin() : "not known from these sizes: give --work, such as n*log2(n)";
        if (!follows_laws(2 * k)) words[k] = "not known: the counts follow no short law";
    }
    return words;
}

std::string CostFormula::order() const {
    std::set<GrowthOrder> all;
    for (const GrowthOrder work : work_orders_) {
        const auto [latency, bandwidth] = std::pair(growth_for(0, work), growth_for(2, work));
        if (!follows_laws(0) || !follows_laws(2) || !latency || !bandwidth || latency->second || bandwidth->second)
            return {};
        // A rank needs some work of its own, whatever it sends.
        all.insert(std::max({latency->first, bandwidth->first, GrowthOrder{1}}));
    }
    return all.size() == 1 ? all.begin()->text("p") : "";
}

NetworkMargin network_margin(const CostFormula& formula, const Link& link, double size, double p, double target) {
    const double least_p = formula.computation().timings().front().p;
    const auto seconds = [&](const std::array<Estimate, 3>& parts) {
        return std::array{parts[0].value, link.latency_seconds * parts[1].value, parts[2].value / link.bytes_a_second};
    };
    const auto base_parts = formula.at(size, least_p);
    const auto base = seconds(base_parts);
    const auto parts = formula.at(size, p);
    const auto [computation, starting, sending] = seconds(parts);
    const double work = (base[0] + base[1] + base[2]) * least_p / p;
    const double spare = work / target - computation;
    return {work / (computation + starting + sending), base[0] * least_p / p / computation,
            spare > sending ? (spare - sending) / parts[1].value : NAN,
            spare > starting ? parts[2].value / (spare - starting) : NAN,
            ratio_of(base_parts[0], parts[0]).high * least_p / p};
}

std::shared_ptr<const Scalability> network_scalability(std::shared_ptr<const CostFormula> formula, const Link& link,
                                                       const std::vector<double>& counts) {
    const auto& timings = formula->computation().timings();
    const CountedSeries& series = formula->series();
    Scalability::About about{
        .title = fmt::format("{} on {}", series.title, to_words(formula->wiring())),
        .size_name = "n",
        .counts = "",
        .p_name = series.points.front()->setup.number(setting::threads) > 1 ? "cores" : "ranks",
        .source = fmt::format(
            "Predicted from counted messages and from {} working times on {}, with a core for each rank; {}.{}",
            formula->has_folded_points() ? "measured and folded" : "measured", series.system, link.words(),
            unpriced_words(series).empty() ? "" : " " + unpriced_words(series)),
        .baseline = fmt::format("Baseline: p₀ = {:g} at the same size.", timings.front().p),
        .formulas = {formula->formula()},
        .baseline_p = timings.front().p,
        .has_whole_sizes = true,
        .work =
            [formula](double size) { return formula->at(size, formula->computation().timings().front().p)[0].value; },
        .model_name = "cost formula",
        .judged_sizes = formula->computation().judged_sizes()};
    std::set<double> all_counts(counts.begin(), counts.end());
    std::set<double> sizes;
    for (const Timing& timing : timings) {
        all_counts.insert(timing.p);
        sizes.insert(timing.size);
    }
    for (const double p : all_counts) about.machines.push_back({p, "p = " + format_size(p)});
    // Many more ranks need larger problems than any that ran, so figures go on for a while.
    constexpr int drawn_doublings = 8;
    for (int k = 1; k <= drawn_doublings && !about.judged_sizes.empty(); ++k)
        sizes.insert(std::round(formula->computation().size_after_doublings(*sizes.rbegin(), 1)));
    about.is_cost_formula = true;
    about.sizes.assign(sizes.begin(), sizes.end());
    about.remark = [formula, link](double size, double p, double target) {
        return std::string(trim(margin_words(network_margin(*formula, link, size, p, target), size, target) + " " +
                                unpriced_words(formula->series())));
    };
    return model_scalability(std::make_shared<NetworkModel>(std::move(formula), link), std::move(about));
}

}  // namespace isoscope
