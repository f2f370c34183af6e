#include "core/model/fit/law_search.hpp"

#include <algorithm>
#include <map>
#include <set>
#include <utility>

#include <Eigen/Core>

#include "core/model/fit/term_search.hpp"

namespace isoscope {
namespace {

using Term = Law::Term;
using Terms = std::vector<Term>;
using Vector = Eigen::VectorXd;
using Matrix = Eigen::MatrixXd;

/// In the units of a law's score: beforehand, about one law in ten has a negative constant, and one in 400 another
/// negative term.
constexpr double cost_of_negative_constant = 5;
constexpr double cost_of_negative_term = 12;

/// Whether the times mostly fall as an input rises, as they do with a count of processors.
bool shortens_times(const Observations& data, std::size_t input) {
    std::map<double, std::pair<double, double>> at_levels;
    for (std::size_t row = 0; row < data.size(); ++row) {
        auto& [sum, count] = at_levels[data.inputs[row][input]];
        sum += std::log(data.targets[row]);
        ++count;
    }
    const auto mean = [](const auto& level) { return level.second.first / level.second.second; };
    return mean(*at_levels.rbegin()) < mean(*at_levels.begin());
}

class Search {
public:
    Search(const std::vector<std::vector<std::vector<double>>>& values, const Observations& data,
           const LawSearch::Rows& rows, std::vector<bool> is_count)
        : count_(std::ssize(rows)), weights_(count_), is_count_(std::move(is_count)) {
        // Against the first, so that no unit can overflow a square.
        unit_ = data.targets[rows.front()];
        for (Eigen::Index i = 0; i < count_; ++i) weights_[i] = unit_ / data.targets[rows[i]];
        for (std::size_t input = 0; input < values.size(); ++input) {
            const auto differs = [&](std::size_t row) {
                return data.inputs[row][input] != data.inputs[rows.front()][input];
            };
            const std::size_t usable = std::ranges::any_of(rows, differs) ? law_factors().size() : 1;

            Matrix& table = tables_.emplace_back(Matrix::Zero(count_, static_cast<Eigen::Index>(usable)));
            for (std::size_t factor = 0; factor < usable; ++factor) {
                const auto& all = values[input][factor];
                for (Eigen::Index i = 0; i < count_ && !all.empty(); ++i)
                    table(i, static_cast<Eigen::Index>(factor)) = all[rows[i]];
            }
            squared_tables_.emplace_back(table.cwiseAbs2());
        }
    }

    Law fit(Terms terms) const {
        std::ranges::sort(terms, {}, [this](const Term& term) { return std::pair(cost_of(term), term); });
        Projection projection(Vector::Ones(count_));
        for (const Term& term : terms) {
            if (!projection.add(column(term))) return {};
        }
        return law_of(terms, projection);
    }

    /// The best law of each length.
    std::vector<Law> beam(std::size_t width, std::size_t most_terms) const;
    /// Drops a term, adds a constant or changes one factor, for as long as that helps.
    Law refine(Law law) const;

private:
    double cost_of(const Term& term) const {
        double cost = 1;
        for (std::size_t input = 0; input < is_count_.size(); ++input) {
            const Factor& factor = law_factors()[term[input]];
            // Speedup is seldom more than linear, and neither is the time to reach all other processors.
            cost += factor.cost +
                    (is_count_[input] && std::abs(factor.top) > factor.bottom ? static_cast<double>(count_) : 0);
        }
        return cost;
    }

    Vector column(const Term& term) const {
        Vector values = weights_;
        for (std::size_t input = 0; input < tables_.size(); ++input) {
            if (term[input] > 0) values.array() *= tables_[input].col(term[input]).array();
        }
        return values;
    }

    double misfit(double squares, std::size_t terms) const {
        const auto freedom = static_cast<double>(count_) - static_cast<double>(terms);
        return freedom > 0 ? freedom * std::log(std::max(squares, 0.0) / freedom + exact_variance) : INFINITY;
    }

    Law law_of(const Terms& terms, const Projection& projection) const {
        const double squares = projection.residual.squaredNorm();
        Law law{terms, projection.coefficients(), misfit(squares, terms.size()),
                squares < 100 * exact_variance * static_cast<double>(count_)};
        for (std::size_t k = 0; k < terms.size(); ++k) {
            // No work takes negative time. The cost grows with the points, or enough of them would always outweigh it.
            const double against_physics =
                terms[k] == Term{} ? cost_of_negative_constant : cost_of_negative_term + static_cast<double>(count_);
            law.score += cost_of(terms[k]) + (law.coefficients[k] >= 0 ? 0 : against_physics);
            law.coefficients[k] *= unit_;
        }
        return law;
    }

    Terms usual_terms() const;
    Law with_best_factor(const Terms& terms, std::size_t changed) const;

    Eigen::Index count_;
    double unit_;
    Vector weights_;
    /// For each input, a column for each factor.
    std::vector<Matrix> tables_;
    std::vector<Matrix> squared_tables_;
    std::vector<bool> is_count_;
};

Terms Search::usual_terms() const {
    const bool is_alone = std::ranges::count_if(tables_, [](const Matrix& table) { return table.cols() > 1; }) == 1;
    Terms terms{Term{}};
    for (std::size_t input = 0; input < tables_.size(); ++input) {
        const auto offered =
            std::min<std::size_t>(tables_[input].cols(), is_alone ? law_factors().size() : usual_factors);
        for (std::size_t before = terms.size(), factor = 1; factor < offered; ++factor) {
            for (std::size_t t = 0; t < before; ++t) terms.emplace_back(terms[t])[input] = factor;
        }
    }
    return terms;
}

std::vector<Law> Search::beam(std::size_t width, std::size_t most_terms) const {
    const Terms offered = usual_terms();
    Matrix columns(count_, std::ssize(offered));
    std::vector<double> costs;
    for (Eigen::Index t = 0; t < columns.cols(); ++t) {
        columns.col(t) = column(offered[t]);
        costs.push_back(cost_of(offered[t]));
    }
    std::vector<Law> bests;
    TermSearch{width, most_terms}.run(columns, Vector::Ones(count_), costs, [&](std::span<const TermSum> sums) {
        Law best;
        for (const auto& [indices, projection] : sums) {
            Terms terms;
            for (const Eigen::Index t : indices) terms.push_back(offered[t]);
            if (Law law = law_of(terms, projection); law.score < best.score) best = std::move(law);
        }
        if (best.terms.empty()) return false;
        const bool is_no_better = bests.size() >= 2 && best.score > bests.back().score;
        return !bests.emplace_back(std::move(best)).is_exact && !is_no_better;
    });
    return bests;
}

Law Search::with_best_factor(const Terms& terms, std::size_t changed) const {
    Projection others(Vector::Ones(count_));
    for (std::size_t k = 0; k < terms.size(); ++k) {
        if (k != changed) others.add(column(terms[k]));
    }
    const double squares = others.residual.squaredNorm();
    Terms best = terms;
    const double freedom = static_cast<double>(count_) - static_cast<double>(terms.size());
    double least = INFINITY;
    double most_left = INFINITY;
    for (std::size_t input = 0; input < tables_.size(); ++input) {
        Term term = terms[changed];
        term[input] = 0;
        const Vector rest = column(term);
        const Matrix& table = tables_[input];
        const Vector wholes = squared_tables_[input].transpose() * rest.cwiseAbs2();
        const Vector products = table.transpose() * rest.cwiseProduct(others.residual);
        Vector fresh = wholes;
        for (Eigen::Index k = 0; k < others.basis.cols(); ++k)
            fresh -= (table.transpose() * rest.cwiseProduct(others.basis.col(k))).cwiseAbs2();
        for (Eigen::Index factor = 0; factor < table.cols(); ++factor) {
            if (!(fresh[factor] > least_new_square * wholes[factor])) continue;
            const double left = squares - products[factor] * products[factor] / fresh[factor];
            // Most are so much worse that no lower cost could make up for it.
            if (left > most_left) continue;
            term[input] = factor;
            const double score = misfit(left, terms.size()) + cost_of(term);
            if (score >= least) continue;
            least = score;
            most_left = freedom * std::exp((least - 1) / freedom);
            best[changed] = term;
        }
    }
    return best == terms ? Law{} : fit(best);
}

Law Search::refine(Law law) const {
    for (bool improved = true; improved;) {
        improved = false;
        const auto consider = [&](Law other) {
            if (!(other.score < law.score - 1e-6)) return;
            law = std::move(other);
            improved = true;
        };
        for (std::size_t k = 0; k < law.terms.size(); ++k) {
            consider(with_best_factor(law.terms, k));
            Terms fewer = law.terms;
            fewer.erase(fewer.begin() + static_cast<std::ptrdiff_t>(k));
            if (!fewer.empty()) consider(fit(fewer));
        }
        Terms more = law.terms;
        more.emplace_back();
        consider(fit(more));
    }
    return law;
}

}  // namespace

LawSearch::LawSearch(const Observations& data) : data_(data), factor_values_(data.names.size()) {
    for (std::size_t input = 0; input < data.names.size(); ++input) {
        is_count_.push_back(shortens_times(data, input));
        const auto levels = data.levels(input);
        std::vector<std::size_t> level_of;
        for (const auto& row : data.inputs)
            level_of.push_back(std::ranges::lower_bound(levels, row[input]) - levels.begin());
        for (const Factor& factor : law_factors()) {
            std::vector<double> at_levels;
            for (const double level : levels) at_levels.push_back(factor.at(level));
            auto& values = factor_values_[input].emplace_back();
            if (!std::ranges::all_of(at_levels, [](double value) { return std::abs(value) < 1e60; })) continue;
            for (const std::size_t level : level_of) values.push_back(at_levels[level]);
        }
    }
}

Law LawSearch::best(const Rows& rows, Effort effort) const {
    const Search search(factor_values_, data_, rows, is_count_);
    const std::size_t inputs = data_.names.size();
    const bool is_full = effort == Effort::full;
    const auto candidates = search.beam(!is_full     ? 4
                                        : inputs < 4 ? 24
                                                     : 10,
                                        std::min<std::size_t>(inputs + (is_full ? 3 : 2), 6));
    Law best = search.fit({Term{}});
    for (const Law& law : candidates) {
        // With one input the beam has already tried every factor.
        if (Law tried = is_full || inputs > 1 ? search.refine(law) : law; tried.score < best.score)
            best = std::move(tried);
    }
    // A single point has no score, but is its own constant.
    return rows.size() == 1 ? best : search.fit(best.terms);
}

}  // namespace isoscope
