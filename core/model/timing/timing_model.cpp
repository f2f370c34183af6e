#include "core/model/timing/timing_model.hpp"

#include <algorithm>
#include <numeric>
#include <set>

#include <fmt/format.h>

#include "core/base/latex.hpp"
#include "core/base/text.hpp"
#include "core/base/thinned.hpp"
#include "core/base/value_list.hpp"
#include "core/model/timing/cause_rules.hpp"
#include "core/model/timing/overhead_terms.hpp"
#include "core/model/timing/sampler.hpp"

namespace isoscope {
namespace {

/// The fit's time grows with the cube of the points, and more than these add little.
constexpr std::size_t most_timings = 160;

/// Beyond the largest p, costs appear that the data cannot show, and they far more often slow a run than speed it up.
/// These are half the 95% limits of a logarithm, for one doubling of p: of the overhead upwards and downwards, and of
/// a loss at every size.
constexpr double unseen_rise = 0.2;
constexpr double unseen_fall = 0.1;
constexpr double unseen_loss = 0.06;
/// A draw has an order of growth only if its law alone gives every timing to within this, since a law that needs a
/// discrepancy within the data says little of the limit.
constexpr double lawful_stray = 0.01;

/// A curve of efficiency is scanned at this many sizes besides the timed ones: about three for each doubling of work.
constexpr std::size_t scanned_sizes = 100;

enum ScoreSource : std::size_t { unseen_costs, bend_beyond_sizes };

/// Each time becomes its baseline's, times their ratio between neighbouring visits. The timings are by rising p.
std::vector<Timing> without_drift(std::vector<Timing> timings) {
    std::map<double, const Timing*> baselines;
    for (Timing& timing : timings) {
        const Timing& baseline = *baselines.try_emplace(timing.size, &timing).first->second;
        if (!timing.visits || !baseline.visits) continue;
        const double factor =
            baseline.time.median * ratio_of(timing.seconds(), baseline.seconds()).value / timing.time.median;
        for (double* value : {&timing.time.median, &timing.time.low, &timing.time.high}) *value *= factor;
    }
    return timings;
}

/// Whole rows and columns of the table are left out, so that the rest can still be compared.
std::vector<Timing> at_most(std::size_t most, const std::vector<Timing>& timings) {
    std::set<double> all_sizes;
    std::set<double> all_counts;
    for (const Timing& timing : timings) {
        all_sizes.insert(timing.size);
        all_counts.insert(timing.p);
    }
    std::vector<Timing> kept = timings;
    for (std::size_t levels = most / 2; kept.size() > most; levels = levels * 9 / 10) {
        const auto sizes = thinned(std::vector(all_sizes.begin(), all_sizes.end()), levels);
        const auto counts = thinned(std::vector(all_counts.begin(), all_counts.end()), levels);
        kept.clear();
        std::ranges::copy_if(timings, std::back_inserter(kept), [&](const Timing& timing) {
            return std::ranges::binary_search(sizes, timing.size) && std::ranges::binary_search(counts, timing.p);
        });
    }
    // Scattered points form no table, and would mostly be lost that way.
    return kept.size() < std::min(timings.size(), most / 2) ? thinned(timings, most) : kept;
}

}  // namespace

struct TimingModel::Fitted {
    explicit Fitted(const std::vector<Timing>& all)
        : timings(at_most(most_timings, without_drift(all))),
          causes(without_drift(all)),
          lattice(timings),
          surfaces(sample_surfaces(timings, lattice)) {
        const auto [least, most] = std::ranges::minmax(timings, {}, &Timing::p);
        std::tie(least_p, most_p) = std::tie(least.p, most.p);
        for (std::size_t i = 0; i < timings.size(); ++i) {
            if (surfaces.wildness[i] > 0.5) wild.push_back(timings[i]);
        }
    }

    /// The parts of p·T at one point, with a value for each draw.
    struct Surface {
        Eigen::ArrayXd log_work;
        /// T_o/W, by the kind of term.
        std::array<Eigen::ArrayXd, 3> overheads;
        Eigen::ArrayXd discrepancy;

        Eigen::ArrayXd of_law() const { return 1 + overheads[0] + overheads[1] + overheads[2]; }
    };

    Surface at(double size, double p) const {
        const auto scores = [](ScoreSource source) {
            return Eigen::ArrayXd::Map(normal_scores(source).data(), draw_count);
        };
        const double log_size = std::log2(size);
        const Eigen::VectorXd weights = lattice.work_weights(log_size);
        const auto& timed = lattice.timed_sizes.places;
        const double beyond = std::max({0.0, timed.front() - log_size, log_size - timed.back()}) * lattice.work_slope;
        Surface surface{.log_work = (surfaces.log_work * weights).array() +
                                    surfaces.work_bend.array() * scores(bend_beyond_sizes) *
                                        std::sqrt(beyond * beyond * (beyond + 1) / 3)};

        // Squared, since most doublings bring no surprise and a few a large one.
        const Eigen::ArrayXd unseen =
            scores(unseen_costs) * scores(unseen_costs).abs() / 2 * std::sqrt(std::max(std::log2(p / most_p), 0.0));
        const Eigen::ArrayXd growth = (unseen.max(0) * unseen_rise + unseen.min(0) * unseen_fall).exp();
        const double usual_log_work = surfaces.usual_log_work.dot(weights);
        surface.overheads.fill(Eigen::ArrayXd::Zero(draw_count));
        for (Eigen::Index t = 0; const OverheadTerm& term : overhead_terms())
            surface.overheads.at(static_cast<std::size_t>(term.kind())) +=
                surfaces.factors.col(t++).array() *
                (term.of_processors(p, least_p) * term.of_size(size, usual_log_work));
        for (Eigen::ArrayXd& overhead : surface.overheads) overhead *= growth;

        const auto along = lattice.sizes.around(log_size);
        const auto across = lattice.counts.around(std::log2(p));
        const auto on_count = [&](Eigen::Index count) -> Eigen::ArrayXd {
            const auto knots = surfaces.discrepancy.middleCols(count * lattice.sizes.count(), lattice.sizes.count());
            return (1 - along.part) * knots.col(along.before) + along.part * knots.col(along.after);
        };
        surface.discrepancy = (1 - across.part) * on_count(across.before) + across.part * on_count(across.after) +
                              unseen.max(0) * unseen_loss;
        return surface;
    }

    std::vector<const OverheadTerm*> law_of(Eigen::Index draw) const {
        std::vector<const OverheadTerm*> terms;
        for (Eigen::Index t = 0; t < surfaces.factors.cols(); ++t) {
            if (surfaces.factors(draw, t) > 0) terms.push_back(&overhead_terms()[t]);
        }
        return terms;
    }

    std::vector<Timing> timings;
    CauseRules causes;
    Lattice lattice;
    SampledSurfaces surfaces;
    std::vector<Timing> wild;
    double least_p = 1;
    double most_p = 1;
};

TimingModel::TimingModel(std::vector<Timing> timings)
    : timings_(std::move(timings)), work_slope_(Lattice(timings_).work_slope) {
    std::ranges::sort(timings_, {}, [](const Timing& timing) { return std::pair(timing.p, timing.size); });
    for (const Timing& timing : timings_)
        ranges_.try_emplace(timing.p, timing.size, 0).first->second.second = timing.size;
}

TimingModel::~TimingModel() = default;

const TimingModel::Fitted& TimingModel::fitted() const {
    std::call_once(is_fitted_, [this] { fitted_ = std::make_unique<const Fitted>(timings_); });
    return *fitted_;
}

bool TimingModel::is_within_data(double size, double p) const {
    const auto holds_it = [&](const auto& range) {
        return size >= range.second.first * (1 - 1e-9) && size <= range.second.second * (1 + 1e-9);
    };
    return std::any_of(ranges_.begin(), ranges_.upper_bound(p), holds_it) &&
           std::any_of(ranges_.lower_bound(p), ranges_.end(), holds_it);
}

Estimate TimingModel::predict(std::span<const double> values) const {
    const auto [size, p] = std::pair(values[0], values[1]);
    if (p < ranges_.begin()->first)
        return Estimate::none(fmt::format("nothing was timed on fewer than {:g} processors", ranges_.begin()->first));
    if (ranges_.size() == 1 && !ranges_.contains(p)) return Estimate::none("only one count of processors was timed");
    const Fitted& model = fitted();
    if (model.lattice.timed_sizes.count() == 1 && size != timings_.front().size)
        return Estimate::none("only one size was timed");
    // Where the causes are known, they say more of further processors than any law of the times can.
    const bool follows_causes = model.causes.can_predict() && p > model.causes.most_p();
    const Fitted::Surface surface = model.at(size, follows_causes ? model.causes.most_p() : p);
    Eigen::ArrayXd seconds = (surface.log_work + surface.discrepancy).exp() * surface.of_law() / p;
    if (follows_causes) seconds *= Eigen::ArrayXd::Map(model.causes.growth(size, p).data(), draw_count);
    if (!(seconds.allFinite() && seconds.minCoeff() > 0)) return Estimate::none("that is too far from the timings");
    double scatter = p == model.least_p ? model.surfaces.baseline_scatter : model.surfaces.scatter;
    // A wild timing may be the machine's own, and come again, so the interval there reaches it.
    for (const Timing& wild : model.wild) {
        if (wild.size == size && wild.p == p)
            scatter = std::hypot(scatter, (seconds / wild.time.median).log().mean() / 2);
    }
    Estimate time = Estimate::of({seconds.begin(), seconds.end()}, scatter);
    time.extrapolated = !is_within_data(size, p);
    return time;
}

std::vector<TimePart> TimingModel::parts(std::span<const double> values) const {
    const Estimate time = predict(values);
    if (!time.exists()) return {};
    if (has_causes()) return cause_parts(values[0], values[1], time.value);
    const Fitted::Surface surface = fitted().at(values[0], values[1]);
    const Eigen::ArrayXd whole = surface.of_law() * surface.discrepancy.exp();
    const auto seconds = [&](const Eigen::ArrayXd& part) { return time.value * (part / whole).mean(); };
    return {{"fixed cost of a run", seconds(surface.overheads[0]),
             "a fixed cost of each run, which grows with the processors but not with the size"},
            {"cost that grows more slowly than the work", seconds(surface.overheads[1]),
             "a cost that grows with the size but more slowly than the work, as exchanging borders does"},
            {"share of the work that does not speed up", seconds(surface.overheads[2]),
             "a share of the work that does not speed up, as with serial code or limited memory bandwidth"},
            {"departure from the law", seconds(whole - surface.of_law()),
             "from effects that follow no simple law, such as those of caches"}};
}

bool TimingModel::has_causes() const {
    return fitted().causes.most_p() > 0;
}

/// The losses that were seen keep their shares of the time, and the rest is slower work.
std::vector<TimePart> TimingModel::cause_parts(double size, double p, double seconds) const {
    const ByCause losses = fitted().causes.at(size, p);
    const double least_p = fitted().least_p;
    double rest = seconds - predict(std::array{size, least_p}).value * least_p / p;
    std::vector<TimePart> all;
    for (std::size_t k = cause::serial; k < cause::count; ++k) {
        const double share = k < cause::unseen ? losses[k] / std::reduce(losses.begin(), losses.end()) : 0;
        rest -= all.emplace_back(TimePart{cause_names[k], share * seconds, cause_meanings[k]}).seconds;
    }
    all[(losses[cause::unseen] != 0 ? cause::unseen : cause::slowdown) - cause::serial].seconds = rest;
    return all;
}

Formula TimingModel::formula() const {
    const Fitted& model = fitted();
    std::map<std::vector<const OverheadTerm*>, std::vector<Eigen::Index>> draws_of;
    for (Eigen::Index draw = 0; draw < Eigen::Index{draw_count}; ++draw) draws_of[model.law_of(draw)].push_back(draw);
    const auto& [law, draws] =
        *std::ranges::max_element(draws_of, {}, [](const auto& entry) { return entry.second.size(); });
    Names terms;
    for (const OverheadTerm* term : law)
        terms.push_back(fmt::format("{:.3g}{}", model.surfaces.factors(draws, term - overhead_terms().data()).mean(),
                                    term->text(model.least_p)));
    const std::string text = fmt::format("p·T = (W + {})·r", terms.empty() ? "0" : join(terms, " + "));
    return {text, "\\text{" + latex_text(text) + "}"};
}

std::vector<std::string> TimingModel::orders_of_growth(double /*efficiency*/) const {
    // Every function of p fits two counts equally well, and the prior must not decide.
    if (ranges_.size() < 3 || fitted().causes.can_predict()) return {};
    std::vector<std::string> orders;
    for (Eigen::Index draw = 0; draw < Eigen::Index{draw_count}; ++draw)
        orders.push_back(fitted().surfaces.strays[draw] < lawful_stray ? order_of_growth(fitted().law_of(draw)) : "");
    return orders;
}

std::vector<double> TimingModel::judged_sizes() const {
    std::set<double> sizes;
    for (const Timing& timing : timings_) sizes.insert(timing.size);
    const auto timed = thinned(std::vector(sizes.begin(), sizes.end()), scanned_sizes);
    if (timed.size() == 1) return {};
    const double least =
        std::max(size_after_doublings(timed.front(), -reach_in_doublings), std::min(timed.front(), 1.0));
    auto all = geometric_grid(least, size_after_doublings(timed.back(), reach_in_doublings), scanned_sizes);
    all.insert(all.end(), timed.begin(), timed.end());
    std::ranges::sort(all);
    all.erase(std::unique(all.begin(), all.end()), all.end());
    return all;
}

std::vector<Timing> TimingModel::wild_timings() const {
    return fitted().wild;
}

}  // namespace isoscope
