#include "core/analysis/ranks/rank_model.hpp"

#include <algorithm>

#include <fmt/format.h>

#include "core/base/curves.hpp"
#include "core/base/text.hpp"
#include "core/study/simulated_network.hpp"
#include "core/workload/distributed.hpp"

namespace isoscope {
namespace {

/// From the nearest count of ranks, though another count can cost twice as much. Beyond the timed sizes the value goes
/// as that power of the size.
Estimate look_up(const RankModel::Curves& curves, double size, double p, double power_above) {
    const auto& [ranks, curve] =
        *std::ranges::min_element(curves, {}, [&](const auto& entry) { return std::abs(std::log(entry.first / p)); });
    const auto after = curve.lower_bound(size * (1 - 1e-9));
    Estimate result{.extrapolated = p != ranks};
    if (after == curve.end()) {
        result.value = curve.rbegin()->second.value * std::pow(size / curve.rbegin()->first, power_above);
        result.extrapolated = true;
    } else if (after == curve.begin()) {
        result.value = after->second.value;
        result.extrapolated |= size < after->first * (1 - 1e-9);
    } else {
        const auto& [from, low] = *std::prev(after);
        result.value = log_log_between(from, low.value, after->first, after->second.value, size);
    }
    return result;
}

MppKind kind_of(RankAlgorithm algorithm) {
    return algorithm == RankAlgorithm::binary_exchange ? MppKind::cube
           : algorithm == RankAlgorithm::transpose     ? MppKind::transpose
           : algorithm == RankAlgorithm::slab          ? MppKind::slab
           : algorithm == RankAlgorithm::pencil        ? MppKind::pencil
                                                       : MppKind::direct;
}

}  // namespace

RankCosts parse_rank_costs(std::string_view text) {
    return one_of(text, {"calibrated", "textbook"}, "costs") == "textbook" ? RankCosts::textbook
                                                                           : RankCosts::calibrated;
}

RankModel::RankModel(const Snapshot& snapshot, const Series& series, RankCosts costs)
    : problem_(series.problem),
      distribution_(series.workload().distribution.value()),
      grid_(Setup{"mpi", series.variants}.word(setting::grid)),
      costs_(costs) {
    if (muted_workload(distribution_.algorithm) == nullptr) {
        objection_ = "there is no model of " + series.problem.workload;
        return;
    }
    if (const auto network = SimulatedNetwork::of(snapshot.system(series.system))) {
        is_simulated_ = true;
        network_ = network->costs(problem_.precision);
        costs_ = RankCosts::textbook;
        const bool is_mesh = network->topology == "mesh";
        if (is_mesh && distribution_.algorithm != RankAlgorithm::binary_exchange) {
            objection_ = "only binary exchange has a model on a mesh";
            return;
        }
        textbook_.emplace(
            is_mesh ? MppKind::mesh : kind_of(distribution_.algorithm),
            MppCosts{series.work(2) / updates(2) / network->operations_a_second, network_->ts, network_->tw});
        return;
    }
    read_calibration(snapshot, series);
    if (update_seconds_.empty() && has_other_sizes_) {
        objection_ = unmeasured(size_kind(series.problem.n));
    } else if (update_seconds_.empty() || message_seconds_.empty()) {
        objection_ = "the ranks are not calibrated: use Calibrate on the Ranks page, or isoscope-cli ranks --calibrate";
    } else {
        textbook_.emplace(kind_of(distribution_.algorithm), constants());
    }
    // Until the series has runs of its own, the error is taken as that of the reference host's, which counts as three.
    constexpr double usual_error = 0.15;
    double runs = 3;
    double squares = runs * usual_error * usual_error;
    for (const double error : model_errors(*this, series)) {
        if (std::isnan(error)) continue;
        squares += std::pow(std::log1p(error), 2);
        ++runs;
    }
    spread_ = std::exp(normal_quantile(0.975) * std::sqrt(squares / runs));
}

Estimate RankModel::predict(std::span<const double> values) const {
    const Estimate time = at(values[0], values[1]).seconds;
    return Estimate::between(time.value, time.value / spread_, time.value * spread_,
                             static_cast<std::size_t>(values[1]))
        .flagged_like(time);
}

double RankModel::updates(double n) const {
    return n * (distribution_.algorithm == RankAlgorithm::allgather ? n : std::log2(n));
}

void RankModel::read_calibration(const Snapshot& snapshot, const Series& series) {
    for (const Point& point : snapshot.points) {
        if (!point.usable() || point.system != series.system || point.problem.precision != problem_.precision ||
            point.setup.ranks() == 0)
            continue;
        const auto n = static_cast<double>(point.problem.n);
        const int p = point.setup.ranks();
        const auto scaled = [&](double factor) {
            return Estimate{point.time.median * factor, point.time.low * factor, point.time.high * factor,
                            point.origin};
        };
        if (point.problem.workload == "exchange") message_seconds_[p][n] = scaled(1);
        if (point.problem.workload == "exchange-overlapped") unhidden_seconds_[p][n] = scaled(1);
        if (point.problem.workload == "exchange-cold") cold_message_seconds_[p][n] = scaled(1.0 / (p - 1));
        if (point.problem.workload != muted_workload(distribution_.algorithm)->name ||
            point.problem.transform != problem_.transform || point.problem.proportions != problem_.proportions ||
            series_of(point.system, {point.problem, point.setup}).variants != series.variants)
            continue;
        if (series.workload().uses_fft_library && size_kind(n) != size_kind(series.problem.n)) {
            has_other_sizes_ = true;
        } else {
            update_seconds_[p][n / p] = scaled(p / updates(n));
        }
    }
    // One size cannot tell a message's start from its words.
    std::erase_if(message_seconds_, [](const auto& entry) { return entry.second.size() < 2; });
}

MppCosts RankModel::constants() const {
    std::vector<double> updates;
    for (const auto& [ranks, curve] : update_seconds_) {
        for (const auto& [points, cost] : curve) updates.push_back(cost.value);
    }
    std::map<double, double> times;
    for (const auto& [points, seconds] : message_seconds_.rbegin()->second) times[points] = seconds.value;
    const auto [start, word] = straight_line(times);
    return {median(updates), start, word};
}

GridPlan RankModel::plan_at(double n, double p) const {
    Problem problem = problem_;
    problem.n =
        std::llround(points_at_scale(problem.proportions, std::max(1.0, std::round(scale_of(problem.proportions, n)))));
    // One rank is the baseline of any grid.
    return {problem, grid_of(problem, static_cast<int>(p), p > 1 ? grid_ : "", network_)};
}

std::string RankModel::objection_at(double n, double p) const {
    if (!textbook_) return objection_;
    if (!distribution_.has_grid()) return textbook_->objection(std::log2(n), p);
    const GridPlan plan = plan_at(n, p);

    return plan.grid().ranks() == p ? plan.objection() : "the grid " + grid_ + " has another count of ranks";
}

MppRun RankModel::textbook_run(double n, double p) const {
    if (!distribution_.has_grid()) return textbook_->run(std::log2(n), p);
    // The formula, for the grid and the boxes that really run.
    const auto [tc, ts, tw] = textbook_->costs();
    const GridPlan plan = plan_at(n, p);
    const double communication = plan.communication_seconds({ts, tw});
    return {tc * updates(n) / p * plan.imbalance() + communication, p * communication};
}

Estimate RankModel::exposed_seconds(double n, double p, double local_seconds) const {
    const auto messages = [&] {
        if (!distribution_.has_grid()) return messages_of(distribution_.algorithm, problem_.precision, n, p);
        return plan_at(n, p).messages(true);
    };
    Estimate exposed{0};
    double travelling = 0;
    double first_turn = 0;
    for (const auto [count, points, turns, is_cold] : messages()) {
        const Estimate warm = look_up(message_seconds_, points, p, 1);
        const Estimate whole =
            is_cold && !cold_message_seconds_.empty() ? look_up(cold_message_seconds_, points, p, 1) : warm;
        // What cold memory adds is spent in copying, so work cannot hide it.
        const double unhidden = turns > 1 && !unhidden_seconds_.empty()
                                    ? std::min(whole.value, look_up(unhidden_seconds_, points, p, 1).value +
                                                                std::max(whole.value - warm.value, 0.0))
                                    : whole.value;
        exposed.value += count * unhidden;
        exposed.extrapolated |= whole.extrapolated;
        travelling += count * (whole.value - unhidden);
        first_turn += count * (whole.value - unhidden) / turns;
    }
    exposed.value += std::max(first_turn, travelling - local_seconds);
    return exposed;
}

RankPrediction RankModel::at(double n, double p) const {
    if (std::string why = objection_at(n, p); !why.empty()) return {Estimate::none(why)};
    const MppRun run = textbook_run(n, p);
    if (is_simulated_) return {{.value = run.seconds, .origin = Origin::analytic}, run.overhead_seconds / p};

    const Estimate update = look_up(update_seconds_, n / p, p, 0);
    const double local_seconds = update.value * updates(n) / p;
    const Estimate exposed = exposed_seconds(n, p, local_seconds);
    const bool is_extrapolated = update.extrapolated || exposed.extrapolated;
    if (costs_ == RankCosts::textbook)
        return {{.value = run.seconds, .extrapolated = is_extrapolated}, run.overhead_seconds / p};
    return {{.value = local_seconds + exposed.value, .extrapolated = is_extrapolated}, exposed.value};
}

std::vector<TimePart> RankModel::parts(std::span<const double> values) const {
    if (textbook_ && costs_ == RankCosts::textbook && !distribution_.has_grid()) return textbook_->parts(values);
    const auto [seconds, communication] = at(values[0], values[1]);
    return {{"exchanges", communication}, {"slower local stages", seconds.value - communication}};
}

Formula RankModel::formula() const {
    if (costs_ == RankCosts::textbook && textbook_) return textbook_->formula();
    const bool is_direct = distribution_.algorithm == RankAlgorithm::allgather;
    return {fmt::format("T = t_c(n/p, p)·{}/p + ∑ τ(message, p), less what work hides", is_direct ? "n²" : "n·log n"),
            fmt::format(R"(T = t_c(n/p, p) \frac{{{}}}{{p}} + \sum_i \tau(m_i, p) - T_{{\mathrm{{hidden}}}})",
                        is_direct ? "n^2" : R"(n \log_2 n)")};
}

std::string RankModel::source() const {
    if (!textbook_) return fmt::format("There are no lines, since {}.", objection_);
    if (costs_ == RankCosts::calibrated)
        return "Lines are predicted from the local stages and from pairwise exchanges, each timed by size; no run of "
               "the transform goes into them.";
    const MppCosts& costs = textbook_->costs();
    return fmt::format("Lines are the textbook's formula with t_c = {}, t_s = {}, t_w = {}, {}.",
                       format_seconds(costs.tc), format_seconds(costs.ts), format_seconds(costs.tw),
                       is_simulated_
                           ? "as simulated. The formula counts t_s once a message, and the simulation once a link"
                           : "from calibration; no run of the transform goes into them");
}

std::vector<double> model_errors(const RankModel& model, const Series& series) {
    std::vector<double> errors;
    for (const Point* point : series.points)
        errors.push_back(model.at(static_cast<double>(point->problem.n), point->setup.ranks()).seconds.value /
                             point->time.median -
                         1);
    return errors;
}

}  // namespace isoscope
