#include "core/model/fit/transfer.hpp"

#include <algorithm>
#include <set>

#include <Eigen/Cholesky>
#include <fmt/format.h>

#include "core/base/statistics.hpp"
#include "core/base/text.hpp"
#include "core/model/fit/input_space.hpp"

namespace isoscope {
namespace {

using Inputs = std::vector<std::size_t>;
using Machine = std::vector<double>;
using Vector = Eigen::VectorXd;
using Matrix = Eigen::MatrixXd;
constexpr std::size_t most_machines = 64;

Machine part_of(std::span<const double> values, const Inputs& inputs) {
    Machine part;
    for (const std::size_t input : inputs) part.push_back(values[input]);
    return part;
}

std::vector<Machine> combinations(const Observations& points, const Inputs& inputs) {
    std::set<Machine> found;
    for (auto row = points.inputs.begin(); row != points.inputs.end() && found.size() <= most_machines; ++row)
        found.insert(part_of(*row, inputs));
    return {found.begin(), found.end()};
}

/// Two inputs that only rise or fall together are one input in two forms, and no sign of machines.
Inputs tied_inputs(const Observations& points) {
    std::vector<std::size_t> levels;
    for (std::size_t input = 0; input < points.names.size(); ++input)
        levels.push_back(points.is_category(input) ? 0 : combinations(points, {input}).size());
    Inputs largest;
    for (std::size_t first = 0; first < levels.size(); ++first) {
        if (levels[first] < 3 || levels[first] > most_machines) continue;
        Inputs tied{first};
        bool wanders = false;
        for (std::size_t other = 0; other < levels.size(); ++other) {
            if (other == first || levels[other] < 2 || levels[other] > most_machines) continue;
            const auto pairs = combinations(points, {first, other});
            if (pairs.size() > most_machines || 2 * pairs.size() > 3 * std::max(levels[first], levels[other])) continue;
            tied.push_back(other);
            const auto second = [](const Machine& pair) { return pair[1]; };
            wanders |=
                !std::ranges::is_sorted(pairs, {}, second) && !std::ranges::is_sorted(pairs, std::greater{}, second);
        }
        if (wanders && tied.size() > largest.size()) largest = tied;
    }
    std::ranges::sort(largest);
    return largest;
}

/// `places` has a row for each machine.
double carried_over(Matrix places, const Vector& values, Eigen::RowVectorXd place) {
    constexpr double ridge = 0.2;
    const Eigen::RowVectorXd centre = places.colwise().mean();
    places.rowwise() -= centre;
    const Eigen::RowVectorXd scales = (places.colwise().norm().array() + 1e-9).inverse();
    places *= scales.asDiagonal();
    place = (place - centre).cwiseProduct(scales);
    const Vector centred = values.array() - values.mean();
    const Vector slopes = (places.transpose() * places + ridge * Matrix::Identity(places.cols(), places.cols()))
                              .llt()
                              .solve(places.transpose() * centred);
    const Vector weights = ((places.rowwise() - place).rowwise().squaredNorm().array() + 1e-12).inverse();
    return values.mean() + place.dot(slopes) + weights.dot(centred - places * slopes) / weights.sum();
}

class Transfer : public TimeModel {
public:
    Transfer(const Observations& points, Model model, Inputs tied, std::vector<Machine> machines)
        : model_(std::move(model)),
          space_(points, {}),
          tied_(std::move(tied)),
          machines_(std::move(machines)),
          places_(std::ssize(machines_), std::ssize(tied_)) {
        for (Eigen::Index m = 0; m < places_.rows(); ++m) places_.row(m) = place_of(machines_[m]);
        std::vector<std::string> names;
        for (const std::size_t input : tied_) names.push_back(points.names[input]);
        note_ = fmt::format("the data has no such combination of {}: it is carried over from the {} that it has",
                            join(names, ", "), machines_.size());
    }

    std::vector<std::string> parameters() const override { return model_->parameters(); }
    Formula formula() const override { return model_->formula(); }

    Estimate predict(std::span<const double> values) const override {
        const Machine asked = part_of(values, tied_);
        if (std::ranges::binary_search(machines_, asked)) return model_->predict(values);
        const Eigen::Index count = places_.rows();
        Vector logs(count);
        std::vector<double> moved(values.begin(), values.end());
        for (Eigen::Index m = 0; m < count; ++m) {
            for (std::size_t k = 0; k < tied_.size(); ++k) moved[tied_[k]] = machines_[m][k];
            logs[m] = std::log(model_->predict(moved).value);
        }
        double squares = 0;
        for (Eigen::Index m = 0; m < count; ++m) {
            std::vector<Eigen::Index> others;
            for (Eigen::Index other = 1; other < count; ++other) others.push_back((m + other) % count);
            squares += std::pow(carried_over(places_(others, Eigen::all), logs(others), places_.row(m)) - logs[m], 2);
        }
        const double value = std::exp(carried_over(places_, logs, place_of(asked)));
        const double factor =
            std::exp(student_t_95(static_cast<double>(count) - 1) * std::sqrt(squares / static_cast<double>(count)));
        return {value, value / factor, value * factor, Origin::predicted, true, std::isnan(value) ? "" : note_};
    }

private:
    Eigen::RowVectorXd place_of(const Machine& machine) const {
        Eigen::RowVectorXd place(std::ssize(tied_));
        for (Eigen::Index k = 0; k < place.size(); ++k) place[k] = space_.position(tied_[k], machine[k]);
        return place;
    }

    Model model_;
    InputSpace space_;
    Inputs tied_;
    std::vector<Machine> machines_;
    Matrix places_;
    std::string note_;
};

}  // namespace

Model with_transfer(const Observations& points, Model model) {
    Inputs tied = tied_inputs(points.sample(5000));
    auto machines = combinations(points, tied);
    if (machines.size() < 3 || machines.size() > std::min(most_machines, points.size() / 4)) return model;
    return std::make_shared<Transfer>(points, std::move(model), std::move(tied), std::move(machines));
}

}  // namespace isoscope
