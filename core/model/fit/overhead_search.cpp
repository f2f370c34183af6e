#include "core/model/fit/overhead_search.hpp"

#include <algorithm>
#include <cmath>
#include <deque>
#include <map>
#include <optional>
#include <random>
#include <set>

#include <Eigen/Cholesky>

namespace isoscope {
namespace {

using Choice = std::vector<Eigen::Index>;

constexpr int most_overheads = 3;
/// So many of the best sums of each length are extended by another term.
constexpr std::size_t beam = 24;
/// No timing is more exact than this, so a closer fit earns a law nothing.
constexpr double least_error = 1e-4;

/// The work, then the terms that may go with it. Of terms that fit equally well the first is taken, so the usual ones
/// lead.
CostLaw terms_for(const CostTerm& work) {
    CostLaw terms{work, {CostTerm::Kind::start, 0, 0, 1}};
    for (const auto& [p_power, p_logs] :
         {std::pair{1.0, 1}, {1.0, 0}, {0.5, 0}, {0.5, 1}, {0.0, 1}, {1.0 / 3, 0}, {1.5, 0}, {2.0, 0}}) {
        for (const double share : {0.0, 1.0, 0.5, 2.0 / 3, 1.0 / 3})
            terms.push_back({CostTerm::Kind::overhead, share * work.size_power, 0, p_power, p_logs});
        if (work.size_logs > 0) terms.push_back({CostTerm::Kind::overhead, work.size_power, 1, p_power, p_logs});
    }
    return terms;
}

/// The least squares of relative errors for every sum of terms that goes with one kind of work.
class Sums {
public:
    Sums(std::span<const TimedRun> runs, const CostTerm& work, double penalty)
        : terms_(terms_for(work)), count_(static_cast<double>(runs.size())), penalty_(penalty) {
        Eigen::MatrixXd columns(std::ssize(runs), std::ssize(terms_));
        for (Eigen::Index t = 0; CostTerm & term : terms_) {
            for (Eigen::Index r = 0; const TimedRun& run : runs)
                columns(r++, t) = term.of_size(run.size) * term.of_processors(run.p) / (run.p * run.seconds);
            term.factor = 1 / columns.col(t).norm();
            columns.col(t++) *= term.factor;
        }
        products_ = columns.transpose().lazyProduct(columns);
        totals_ = columns.colwise().sum();
    }

    struct Fitted {
        const Sums* sums;
        Choice choice;
        Eigen::VectorXd factors;
        double squares;
        /// The Bayesian information criterion, with a charge for the number of terms to choose from.
        double score;
        bool is_positive;
    };

    /// Adds the sums of each length that leaves three runs over to show the error.
    void search(std::vector<Fitted>& found) const {
        std::set<Choice> level{{0}};
        for (int length = 0; length <= most_overheads && length + 3 < count_; ++length) {
            std::vector<Fitted> fits;
            for (const Choice& choice : level) {
                if (auto fitted = fit(choice); fitted && fitted->is_positive) fits.push_back(std::move(*fitted));
            }
            std::ranges::stable_sort(fits, {}, &Fitted::score);
            level.clear();
            for (const Fitted& fitted : std::span(fits).first(std::min(fits.size(), beam))) {
                for (Eigen::Index t = 1; t < std::ssize(terms_); ++t) {
                    std::set longer(fitted.choice.begin(), fitted.choice.end());
                    if (longer.insert(t).second) level.emplace(longer.begin(), longer.end());
                }
            }
            std::ranges::move(fits, std::back_inserter(found));
        }
    }

    CostLaw law(const Choice& choice, const Eigen::VectorXd& factors) const {
        CostLaw sum;
        for (Eigen::Index k = 0; const Eigen::Index t : choice)
            sum.emplace_back(terms_[t]).factor *= std::max(factors[k++], 0.0);
        return sum;
    }

    /// The factors follow Student's distribution around the fitted ones.
    CostLaw draw(const Fitted& fitted, std::mt19937& random) const {
        Eigen::VectorXd noise(fitted.factors.size());
        for (double& value : noise) value = std::normal_distribution<>()(random);
        const double freedom = count_ - static_cast<double>(noise.size());
        noise *= std::sqrt(fitted.squares / std::chi_squared_distribution<>(freedom)(random));
        const Eigen::LLT<Eigen::MatrixXd> root(products_(fitted.choice, fitted.choice));
        return law(fitted.choice, fitted.factors + root.matrixU().solve(noise));
    }

private:
    /// Empty if the runs cannot tell the terms apart.
    std::optional<Fitted> fit(const Choice& choice) const {
        const Eigen::LLT<Eigen::MatrixXd> root(products_(choice, choice));
        if (root.info() != Eigen::Success || !(root.matrixLLT().diagonal().array() > 1e-5).all()) return std::nullopt;
        const Eigen::VectorXd totals = totals_(choice);
        const Eigen::VectorXd factors = root.solve(totals);
        const double squares = std::max(count_ - factors.dot(totals), 0.0) + count_ * least_error * least_error;
        const auto length = static_cast<double>(choice.size());
        const double score = (count_ - 1) * std::log(squares / count_) +
                             length * (std::log(count_) + 2 * std::log(terms_.size() / 4.0)) + penalty_;
        return Fitted{this, choice, factors, squares, score, factors.minCoeff() > 0};
    }

    /// Their factors give every column the length 1.
    CostLaw terms_;
    double count_;
    double penalty_;
    Eigen::MatrixXd products_;
    Eigen::VectorXd totals_;
};

/// How the least cost grows between the middle size and the largest, where overhead matters least.
double observed_power(std::span<const TimedRun> runs) {
    std::map<double, double> least;
    for (const TimedRun& run : runs) {
        double& cost = least.try_emplace(run.size, INFINITY).first->second;
        cost = std::min(cost, run.p * run.seconds);
    }
    const auto middle = std::next(least.begin(), (std::ssize(least) - 1) / 2);
    return std::log(least.rbegin()->second / middle->second) / std::log(least.rbegin()->first / middle->first);
}

}  // namespace

double CostTerm::of_size(double size) const {
    return std::pow(size, size_power) * (size_logs > 0 ? std::log2(std::max(size, 2.0)) : 1);
}

double CostTerm::of_processors(double p) const {
    if (kind != Kind::overhead) return kind == Kind::work ? 1 : p;
    return p_logs > 0 ? std::pow(p, p_power) * std::log2(p) : std::pow(p, p_power) - 1;
}

double cost_of(const CostLaw& law, double size, double p) {
    double cost = 0;
    for (const CostTerm& term : law) cost += term.factor * term.of_size(size) * term.of_processors(p);
    return cost;
}

OverheadSearch search_overhead(std::span<const TimedRun> runs) {
    std::deque<Sums> kinds;
    for (const int logs : {0, 1}) {
        for (const double power : {1.0, 2.0, 3.0, 1.5, 4.0})
            kinds.emplace_back(runs, CostTerm{CostTerm::Kind::work, power, logs}, 0);
    }
    // A power that was taken from the data is one more parameter.
    if (const double power = observed_power(runs); power > 0.1 && power < 10)
        kinds.emplace_back(runs, CostTerm{CostTerm::Kind::work, power}, 2 + std::log(runs.size()));
    std::vector<Sums::Fitted> found;
    for (const Sums& sums : kinds) sums.search(found);
    if (found.empty()) return {};

    const Sums::Fitted* best = &found.front();
    for (const Sums::Fitted& fitted : found) best = fitted.score < best->score - 1e-3 ? &fitted : best;
    std::vector<double> weights;
    for (const Sums::Fitted& fitted : found) weights.push_back(std::exp((best->score - fitted.score) / 2));
    OverheadSearch result{best->sums->law(best->choice, best->factors), std::vector<CostLaw>(240)};
    std::mt19937 random(1);
    std::discrete_distribution<std::size_t> pick(weights.begin(), weights.end());
    for (CostLaw& law : result.draws) {
        const Sums::Fitted& fitted = found[pick(random)];
        law = fitted.sums->draw(fitted, random);
    }
    return result;
}

}  // namespace isoscope
