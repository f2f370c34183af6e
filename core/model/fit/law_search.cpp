#include "core/model/fit/law_search.hpp"

#include <algorithm>
#include <set>
#include <utility>

#include <Eigen/Core>

#include "core/base/text.hpp"

namespace isoscope {
namespace {

using Term = Law::Term;
using Terms = std::vector<Term>;
using Vector = Eigen::VectorXd;
using Matrix = Eigen::MatrixXd;

/// A variance below this is the rounding of a file's digits.
constexpr double exact_variance = 1e-13;
/// Of a unit column, after those before it are taken out.
constexpr double least_new_square = 1e-11;

bool counts_processors(const std::string& name) {
    const Names counts{"p",       "np",    "procs", "nprocs", "processors", "processes",
                       "threads", "ranks", "cores", "nodes",  "sms"};
    return std::ranges::count(counts, lower(name)) > 0;
}

/// Least squares for a target of all ones, by Gram and Schmidt, one column at a time.
struct Projection {
    explicit Projection(Eigen::Index rows) : basis(rows, 0), residual(Vector::Ones(rows)) {}

    /// Returns false, and changes nothing, if the column is nothing new.
    bool add(Vector column) {
        const double whole = column.squaredNorm();
        Vector shares = Vector::Zero(basis.cols() + 1);
        // Twice, since nearly equal columns lose their digits the first time.
        for (int pass = 0; pass < 2; ++pass) {
            for (Eigen::Index k = 0; k < basis.cols(); ++k) {
                const double share = basis.col(k).dot(column);
                shares[k] += share;
                column -= share * basis.col(k);
            }
        }
        const double left = column.squaredNorm();
        if (!(left > least_new_square * whole) || !std::isfinite(whole)) return false;
        shares[basis.cols()] = std::sqrt(left);
        column /= std::sqrt(left);
        basis.conservativeResize(Eigen::NoChange, basis.cols() + 1);
        basis.rightCols<1>() = column;
        steps.push_back(column.dot(residual));
        residual -= steps.back() * column;
        triangle.push_back(std::move(shares));
        return true;
    }

    std::vector<double> coefficients() const {
        std::vector<double> result = steps;
        for (auto k = std::ssize(result); k-- > 0;) {
            result[k] /= triangle[k][k];
            for (Eigen::Index before = 0; before < k; ++before) result[before] -= result[k] * triangle[k][before];
        }
        return result;
    }

    Matrix basis;
    Vector residual;
    std::vector<Vector> triangle;
    std::vector<double> steps;
};

class Search {
public:
    Search(const std::vector<std::vector<std::vector<double>>>& values, const Observations& data,
           const LawSearch::Rows& rows)
        : count_(std::ssize(rows)), weights_(count_) {
        // Against the first, so that no unit can overflow a square.
        unit_ = data.targets[rows.front()];
        for (Eigen::Index i = 0; i < count_; ++i) weights_[i] = unit_ / data.targets[rows[i]];
        for (std::size_t input = 0; input < values.size(); ++input) {
            const auto differs = [&](std::size_t row) {
                return data.inputs[row][input] != data.inputs[rows.front()][input];
            };
            const std::size_t usable = std::ranges::any_of(rows, differs) ? law_factors().size() : 1;
            is_count_.push_back(counts_processors(data.names[input]));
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
        Projection projection(count_);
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
            const double against_physics = terms[k] == Term{} ? 5 : 12 + static_cast<double>(count_);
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
    struct State {
        Terms terms;
        Projection projection;
        /// For each offered term, the square of the part of it that is new, and its product with the residual.
        Vector new_squares;
        Vector products;
        double cost = 0;
    };
    const Terms offered = usual_terms();
    Matrix columns(count_, std::ssize(offered));
    std::vector<double> costs;
    for (Eigen::Index t = 0; t < columns.cols(); ++t) {
        columns.col(t) = column(offered[t]).normalized();
        costs.push_back(cost_of(offered[t]));
    }
    std::vector<State> states{{{}, Projection(count_), columns.colwise().squaredNorm(), columns.colwise().sum()}};
    std::vector<Law> bests;
    for (std::size_t length = 1; length <= most_terms && std::cmp_less(length, count_); ++length) {
        // The score's order, without a logarithm for each.
        const double freedom = static_cast<double>(count_) - static_cast<double>(length);
        std::vector<double> handicaps;
        for (const double cost : costs) handicaps.push_back(std::exp(cost / freedom));
        std::vector<std::tuple<double, std::size_t, Eigen::Index>> steps;
        for (std::size_t s = 0; s < states.size(); ++s) {
            const State& state = states[s];
            const double squares = state.projection.residual.squaredNorm();
            const double handicap = std::exp(state.cost / freedom);
            for (Eigen::Index t = 0; t < columns.cols(); ++t) {
                if (!(state.new_squares[t] > least_new_square)) continue;
                const double left =
                    std::max(0.0, squares - state.products[t] * state.products[t] / state.new_squares[t]);
                steps.emplace_back((left + exact_variance * freedom) * handicap * handicaps[t], s, t);
            }
        }
        const auto end = steps.begin() + static_cast<std::ptrdiff_t>(std::min(steps.size(), width * length));
        std::nth_element(steps.begin(), end, steps.end());
        std::sort(steps.begin(), end);

        std::vector<State> next;
        std::set<Terms> seen;
        Law best;
        for (auto step = steps.begin(); step != end && next.size() < width; ++step) {
            const auto [rank, s, t] = *step;
            Terms sorted = states[s].terms;
            sorted.push_back(offered[t]);
            std::ranges::sort(sorted);
            if (!seen.insert(sorted).second) continue;
            State state = states[s];
            if (!state.projection.add(column(offered[t]))) continue;
            state.terms.push_back(offered[t]);
            state.cost += costs[t];
            if (Law law = law_of(state.terms, state.projection); law.score < best.score) best = std::move(law);
            if (length < most_terms) {
                const Vector shares = columns.transpose() * state.projection.basis.rightCols<1>();
                state.new_squares -= shares.cwiseAbs2();
                state.products -= state.projection.steps.back() * shares;
            }
            next.push_back(std::move(state));
        }
        if (best.terms.empty()) break;
        const bool is_no_better = length > 2 && best.score > bests.back().score;
        bests.push_back(best);
        if (best.is_exact || is_no_better) break;
        states = std::move(next);
    }
    return bests;
}

Law Search::with_best_factor(const Terms& terms, std::size_t changed) const {
    Projection others(count_);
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
    const Search search(factor_values_, data_, rows);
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
