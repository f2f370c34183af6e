#include "core/model/fit/screening.hpp"

#include <algorithm>
#include <map>

#include <Eigen/QR>

#include "core/base/statistics.hpp"
#include "core/model/fit/input_space.hpp"
#include "core/model/fit/trees.hpp"

namespace isoscope {
namespace {

using Vector = Eigen::VectorXd;
constexpr double most_inflation = 1000;
constexpr double least_importance = 1e-4;
constexpr std::size_t most_kept = 24;

/// Centred. Ties share their mean rank.
Vector ranks_of(const std::vector<double>& values) {
    std::vector<double> sorted = values;
    std::ranges::sort(sorted);
    Vector ranks(std::ssize(values));
    for (Eigen::Index i = 0; i < ranks.size(); ++i) {
        const auto [first, end] = std::equal_range(sorted.begin(), sorted.end(), values[i]);
        ranks[i] = static_cast<double>((first - sorted.begin()) + (end - sorted.begin()) - ranks.size()) / 2;
    }
    return ranks;
}

double correlation(const Observations& points, std::size_t input, const Vector& target) {
    std::vector<double> values;
    for (const auto& row : points.inputs) values.push_back(row[input]);
    if (!points.is_category(input)) return ranks_of(values).normalized().dot(target.normalized());
    std::map<double, std::pair<double, double>> sums;
    for (Eigen::Index i = 0; i < target.size(); ++i) {
        sums[values[i]].first += target[i];
        ++sums[values[i]].second;
    }
    double between = 0;
    for (const auto& [category, sum] : sums) between += sum.first * sum.first / sum.second;
    return std::sqrt(between) / target.norm();
}

/// Of each of those inputs, against the others among them.
std::vector<double> inflations(const Observations& points, const std::vector<std::size_t>& inputs) {
    const InputSpace space(points, {});
    Eigen::MatrixXd columns(std::ssize(points.targets), std::ssize(inputs));
    for (Eigen::Index k = 0; k < columns.cols(); ++k) {
        for (Eigen::Index i = 0; i < columns.rows(); ++i)
            columns(i, k) = space.position(inputs[k], points.inputs[i][inputs[k]]);
        columns.col(k) = (columns.col(k).array() - columns.col(k).mean()).matrix().normalized();
    }
    // The ridge keeps the factor of an exact copy finite.
    const Eigen::MatrixXd identity = Eigen::MatrixXd::Identity(columns.cols(), columns.cols());
    const Vector diagonal = Eigen::HouseholderQR<Eigen::MatrixXd>(columns.transpose() * columns + 1e-12 * identity)
                                .solve(identity)
                                .diagonal();
    return {diagonal.begin(), diagonal.end()};
}

void drop_collinear(const Observations& points, Screening& screening) {
    auto& all = screening.inputs;
    for (bool is_first = true;; is_first = false) {
        std::vector<std::size_t> numeric;
        for (std::size_t input = 0; input < all.size(); ++input) {
            if (all[input].dropped_because.empty() && !points.is_category(input)) numeric.push_back(input);
        }
        const auto factors = numeric.empty() ? std::vector<double>{} : inflations(points, numeric);
        Screening::Input* weakest = nullptr;
        for (std::size_t k = 0; k < numeric.size(); ++k) {
            Screening::Input& input = all[numeric[k]];
            if (is_first) input.inflation = factors[k];
            if (factors[k] > most_inflation &&
                (weakest == nullptr || std::abs(input.correlation) <= std::abs(weakest->correlation)))
                weakest = &input;
        }
        if (weakest == nullptr) return;
        weakest->dropped_because = "the other inputs determine it";
    }
}

}  // namespace

Screening screen_inputs(const Observations& points) {
    Screening screening;
    screening.inputs.resize(points.names.size());
    const Vector target = ranks_of(points.targets);
    const auto importances =
        points.size() >= least_tree_points ? tree_importances(points) : std::vector<double>(points.names.size(), NAN);
    for (std::size_t input = 0; input < points.names.size(); ++input) {
        Screening::Input& one = screening.inputs[input];
        if (points.levels(input).size() < 2) {
            one.dropped_because = "it never varies";
            continue;
        }
        one.correlation = correlation(points, input, target);
        one.importance = importances[input];
    }
    drop_collinear(points, screening);

    const auto freedom = static_cast<double>(points.size()) - 2;
    std::vector<Screening::Input*> kept;
    for (Screening::Input& one : screening.inputs) {
        const double square = one.correlation * one.correlation;
        if (one.dropped_because.empty() && one.importance < least_importance &&
            f_test(freedom * square / (1 - square), 1, freedom) > 0.05)
            one.dropped_because = "it is uncorrelated and unimportant";
        if (one.dropped_because.empty()) kept.push_back(&one);
    }
    std::ranges::stable_sort(kept, std::greater{}, [](const Screening::Input* one) {
        return std::isnan(one->importance) ? std::abs(one->correlation) : one->importance;
    });
    for (std::size_t k = most_kept; k < kept.size(); ++k) kept[k]->dropped_because = "too many others matter more";
    return screening;
}

Table Screening::table(const std::vector<std::string>& names) const {
    Table result{.columns = {"input", "correlation", "variance_inflation", "importance", "kept", "reason"}};
    for (std::size_t k = 0; k < inputs.size(); ++k) {
        const auto& [correlation, inflation, importance, why] = inputs[k];
        result.rows.push_back({names[k], number_cell(correlation), number_cell(inflation), number_cell(importance),
                               why.empty(), text_cell(why)});
    }
    return result;
}

}  // namespace isoscope
