#include "core/model/fit/trees.hpp"

#include <numeric>

#include <Eigen/Cholesky>
#include <fmt/format.h>
#include <xgboost/c_api.h>

#include "core/base/error.hpp"
#include "core/model/fit/input_space.hpp"

namespace isoscope {
namespace {

using FloatRows = Eigen::Matrix<float, Eigen::Dynamic, Eigen::Dynamic, Eigen::RowMajor>;
using Handle = std::unique_ptr<void, int (*)(void*)>;

constexpr std::size_t most_tree_points = 100'000;

void check(int result) {
    if (result != 0) throw RunError(fmt::format("XGBoost failed: {:.300}", XGBGetLastError()));
}

/// A column for each number, as InputSpace places it, and for each name of a category.
class Features {
public:
    explicit Features(const Observations& points) : space_(points, {}) {
        for (std::size_t input = 0; input < points.names.size(); ++input) {
            for (const double level : points.is_category(input) ? points.levels(input) : std::vector<double>{NAN})
                columns_.emplace_back(input, level);
        }
    }

    Eigen::RowVectorXf of(std::span<const double> values) const {
        Eigen::RowVectorXf row(std::ssize(columns_));
        for (Eigen::Index k = 0; k < row.size(); ++k) {
            const auto [input, level] = columns_[k];
            row[k] = static_cast<float>(std::isnan(level)        ? space_.position(input, values[input])
                                        : values[input] == level ? 1
                                                                 : 0);
        }
        return row;
    }

    FloatRows of(const Observations& points) const {
        FloatRows rows(std::ssize(points.inputs), std::ssize(columns_));
        for (Eigen::Index i = 0; i < rows.rows(); ++i) rows.row(i) = of(points.inputs[i]);
        return rows;
    }

    std::size_t input_of(std::size_t column) const { return columns_.at(column).first; }

private:
    InputSpace space_;
    std::vector<std::pair<std::size_t, double>> columns_;
};

Eigen::VectorXd log_targets(const Observations& points) {
    return Eigen::VectorXd::Map(points.targets.data(), std::ssize(points.targets)).array().log();
}

/// On one thread, so that the result is the same on every machine; the folds run side by side.
Handle boost(const FloatRows& rows, const Eigen::VectorXf& target, int trees, int depth, double rate) {
    DMatrixHandle made = nullptr;
    check(XGDMatrixCreateFromMat_omp(rows.data(), rows.rows(), rows.cols(), NAN, &made, 1));
    const Handle matrix(made, XGDMatrixFree);
    check(XGDMatrixSetFloatInfo(made, "label", target.data(), target.size()));
    BoosterHandle booster = nullptr;
    check(XGBoosterCreate(&made, 1, &booster));
    Handle owner(booster, XGBoosterFree);
    for (const auto& [name, value] : {std::pair<const char*, std::string>{"nthread", "1"},
                                      {"verbosity", "0"},
                                      {"base_score", "0"},
                                      {"tree_method", rows.rows() > 5000 ? "hist" : "exact"},
                                      {"max_depth", std::to_string(depth)},
                                      {"min_child_weight", "2"},
                                      {"subsample", "0.8"},
                                      {"eta", fmt::format("{}", rate)}})
        check(XGBoosterSetParam(booster, name, value.c_str()));
    for (int tree = 0; tree < trees; ++tree) check(XGBoosterUpdateOneIter(booster, tree, made));
    return owner;
}

class Trees : public TimeModel {
public:
    explicit Trees(const Observations& points) : names_(points.names), features_(points) {
        const FloatRows rows = features_.of(points);
        Eigen::VectorXd target = log_targets(points);
        Eigen::MatrixXd centred = rows.cast<double>();
        const Eigen::RowVectorXd means = centred.colwise().mean();
        centred.rowwise() -= means;
        // The ridge shares an effect among inputs that move together, such as a GPU's cores and its bandwidth.
        const Eigen::MatrixXd squares = centred.transpose() * centred;
        const Eigen::MatrixXd ridge = (0.03 * squares.diagonal().array() + 1e-9).matrix().asDiagonal();
        slopes_ = (squares + ridge).llt().solve(centred.transpose() * target);
        intercept_ = target.mean() - means.dot(slopes_);
        target.array() -= (centred * slopes_).array() + target.mean();
        booster_ = boost(rows, target.cast<float>(), trees, 7, 0.08);
    }

    std::vector<std::string> parameters() const override { return names_; }
    Formula formula() const override {
        const std::string words = fmt::format("a power law, times {} boosted trees", trees);
        return {words, "\\text{" + words + "}"};
    }

    Estimate predict(std::span<const double> values) const override {
        const Eigen::RowVectorXf row = features_.of(values);
        const std::string array =
            fmt::format(R"({{"data": [{}, true], "shape": [1, {}], "typestr": "<f4", "version": 3}})",
                        reinterpret_cast<std::uintptr_t>(row.data()), row.size());
        const bst_ulong* shape = nullptr;
        bst_ulong dimensions = 0;
        const float* result = nullptr;
        check(XGBoosterPredictFromDense(
            booster_.get(), array.c_str(),
            R"({"type": 0, "training": false, "iteration_begin": 0, "iteration_end": 0, "strict_shape": false, "missing": NaN, "cache_id": 0})",
            nullptr, &shape, &dimensions, &result));
        return {std::exp(intercept_ + row.cast<double>().dot(slopes_) + *result)};
    }

private:
    static constexpr int trees = 400;

    std::vector<std::string> names_;
    Features features_;
    Eigen::VectorXd slopes_;
    double intercept_ = 0;
    Handle booster_{nullptr, XGBoosterFree};
};

}  // namespace

Model fit_trees(const Observations& points) {
    return std::make_shared<Trees>(points.sample(most_tree_points));
}

std::vector<double> tree_importances(const Observations& points) {
    const Features features(points);
    const Eigen::VectorXd target = log_targets(points);
    const Handle booster = boost(features.of(points), (target.array() - target.mean()).cast<float>(), 40, 4, 0.3);
    bst_ulong count = 0;
    const char** names = nullptr;
    bst_ulong dimensions = 0;
    const bst_ulong* shape = nullptr;
    const float* gains = nullptr;
    check(XGBoosterFeatureScore(booster.get(), R"({"importance_type": "total_gain", "feature_map": ""})", &count,
                                &names, &dimensions, &shape, &gains));
    std::vector<double> shares(points.names.size());
    const double total = std::reduce(gains, gains + count, 0.0);
    // It calls the columns f0, f1 and so on.
    for (bst_ulong k = 0; k < count; ++k) shares[features.input_of(std::stoul(names[k] + 1))] += gains[k] / total;
    return shares;
}

}  // namespace isoscope
