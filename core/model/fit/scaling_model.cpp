#include "core/model/fit/scaling_model.hpp"

#include <algorithm>
#include <array>
#include <map>
#include <optional>

#include <fmt/format.h>

#include "core/base/latex.hpp"
#include "core/base/size_kind.hpp"
#include "core/base/text.hpp"
#include "core/model/fit/beyond.hpp"
#include "core/model/fit/discrepancy.hpp"
#include "core/model/fit/law_search.hpp"

namespace isoscope {
namespace {

using Rows = LawSearch::Rows;
using Effort = LawSearch::Effort;

constexpr std::size_t most_law_points = 1000;
/// A split of the points, by a cut or by kind of size, is first tried on a sample of this many.
constexpr std::size_t most_cut_points = 160;
/// In the units of a law's score.
constexpr double cost_of_a_case = 10;

/// One law, or two of these on either side of a gap in one input.
struct Pieces {
    Law law;
    std::vector<Pieces> sides = {};
    std::size_t input = 0;
    double below = 0;
    double above = 0;

    double at(std::vector<double> values) const {
        if (sides.empty()) return law.at(values);
        const double x = values[input];
        if (x <= below || x >= above) return sides[x <= below ? 0 : 1].at(values);
        // Nobody knows where in the gap the change is.
        values[input] = below;
        const double left = sides[0].at(values);
        values[input] = above;
        return left * std::pow(sides[1].at(values) / left, below > 0 ? std::log(x / below) / std::log(above / below)
                                                                     : (x - below) / (above - below));
    }

    /// Each law, with the least and the most of each input for which it holds.
    using Bounds = std::map<std::size_t, std::pair<double, double>>;
    void list(const Bounds& bounds, std::vector<std::pair<const Law*, Bounds>>& cases) const {
        if (sides.empty()) cases.emplace_back(&law, bounds);
        for (std::size_t side = 0; side < sides.size(); ++side) {
            Bounds narrower = bounds;
            auto& [least, most] = narrower.try_emplace(input, -INFINITY, INFINITY).first->second;
            side == 0 ? most = below : least = above;
            sides[side].list(narrower, cases);
        }
    }
};

/// `law.score` is that of all the pieces together.
Pieces find_pieces(const LawSearch& search, const Observations& points, const Rows& rows, int depth = 0) {
    constexpr std::size_t least_levels = 4;
    constexpr std::size_t most_cuts = 16;

    Pieces whole{search.best(rows, Effort::full)};
    if (whole.law.is_exact || depth == 3) return whole;

    Pieces split;
    const auto side_of = [&](const Rows& all, std::size_t input, double below, bool is_low) {
        Rows side;
        std::ranges::copy_if(all, std::back_inserter(side),
                             [&](std::size_t row) { return (points.inputs[row][input] <= below) == is_low; });
        return side;
    };
    // A cut's place shows in a sample, which is far quicker to search in several inputs.
    Rows sample;
    for (const std::size_t index : shuffled(rows.size())) {
        if (points.names.size() == 1 || sample.size() < most_cut_points) sample.push_back(rows[index]);
    }
    std::ranges::sort(sample);
    const auto score_of = [&](std::size_t input, double below, bool is_low) {
        const Rows side = side_of(sample, input, below, is_low);
        return side.empty() ? INFINITY : search.best(side, Effort::quick).score;
    };
    for (std::size_t input = 0; input < points.names.size(); ++input) {
        const auto levels = points.rows(rows).levels(input);
        if (levels.size() < 2 * least_levels) continue;
        // Coarse cuts first, then finer ones around the best.
        std::size_t first = least_levels;
        std::size_t last = levels.size() - least_levels;
        for (std::size_t step = 0; step != 1;) {
            step = (last - first) / most_cuts + 1;
            std::pair best{double{INFINITY}, first};
            for (std::size_t cut = first; cut <= last; cut += step) {
                const double score = score_of(input, levels[cut - 1], true) + score_of(input, levels[cut - 1], false);
                best = std::min(best, {score, cut});
            }
            const auto [score, cut] = best;
            if (score < split.law.score)
                split = {.law = {.score = score}, .input = input, .below = levels[cut - 1], .above = levels[cut]};
            first = std::max(first, cut - std::min(cut, step));
            last = std::min(last, cut + step);
        }
    }
    // Most cuts gain nothing, and the search of both sides costs twice what the whole did.
    if (!(split.law.score < search.best(sample, Effort::quick).score)) return whole;
    for (const bool is_low : {true, false})
        split.sides.push_back(find_pieces(search, points, side_of(rows, split.input, split.below, is_low), depth + 1));
    split.law.score = split.sides[0].law.score + split.sides[1].law.score + 2 * std::log(rows.size()) + cost_of_a_case;
    split.law.is_exact = split.sides[0].law.is_exact && split.sides[1].law.is_exact;
    return split.law.score < whole.law.score ? split : whole;
}

/// A law for some points, times the discrepancy between the two.
class Curve : public TimeModel {
public:
    explicit Curve(const Observations& points)
        : names_(points.names), pieces_(find_pieces(LawSearch(points), points, points.all_rows())) {
        if (!pieces_.law.is_exact)
            discrepancy_.emplace(points, [this](const std::vector<double>& values) { return pieces_.at(values); });
    }

    std::vector<std::string> parameters() const override { return names_; }
    Formula formula() const override { return pieces_.law.formula(names_); }
    Estimate predict(std::span<const double> values) const override {
        return {pieces_.at({values.begin(), values.end()}) * (discrepancy_ ? discrepancy_->factor(values) : 1)};
    }

    const Pieces& pieces() const { return pieces_; }

private:
    std::vector<std::string> names_;
    Pieces pieces_;
    std::optional<Discrepancy> discrepancy_;
};

/// A curve, and what predicts with it. An exact law holds beyond the data too.
struct Case {
    explicit Case(const Observations& points)
        : curve(std::make_shared<Curve>(points)),
          model(pieces().law.is_exact ? curve : with_continuation(points, curve)) {}

    const Pieces& pieces() const { return curve->pieces(); }

    std::shared_ptr<const Curve> curve;
    Model model;
};

bool kinds_may_differ(const Observations& sample, std::size_t input) {
    std::map<SizeKind, Rows> kinds;
    for (const std::size_t row : sample.all_rows()) kinds[size_kind(sample.inputs[row][input])].push_back(row);
    const LawSearch search(sample);
    double apart = 0;
    for (const auto& [kind, rows] : kinds) apart += rows.size() > 2 ? search.best(rows, Effort::quick).score : 0;
    return apart < search.best(sample.all_rows(), Effort::quick).score;
}

class ScalingModel : public TimeModel {
public:
    explicit ScalingModel(const Observations& points) : names_(points.names) {
        curves_.emplace(SizeKind{}, points);
        for (std::size_t input = 0; input < names_.size() && !curves_.begin()->second.pieces().law.is_exact; ++input)
            try_kinds(points, input);
    }

    std::vector<std::string> parameters() const override { return names_; }

    Estimate predict(std::span<const double> values) const override {
        const auto curve = curves_.find(size_input_ ? size_kind(values[*size_input_]) : SizeKind{});
        if (curve == curves_.end()) return Estimate::none(unmeasured(size_kind(values[size_input_.value_or(0)])));
        return curve->second.model->predict(values);
    }

    Formula formula() const override {
        std::vector<std::string> texts;
        std::vector<std::string> latex;
        for (const auto& [kind, curve] : curves_) {
            std::vector<std::pair<const Law*, Pieces::Bounds>> cases;
            curve.pieces().list({}, cases);
            for (const auto& [piece, bounds] : cases) {
                Formula law = piece->formula(names_);
                const Formula condition = condition_of(kind, bounds);
                if (!curve.pieces().law.is_exact) law = {"(" + law.text + ")·r", "\\left(" + law.latex + "\\right) r"};
                if (condition.text.empty()) return law;
                texts.push_back(law.text + " for " + condition.text);
                latex.push_back(law.latex + " & " + condition.latex);
            }
        }
        return {join(texts, "; "), "\\begin{cases} " + join(latex, " \\\\ ") + " \\end{cases}"};
    }

private:
    Formula condition_of(SizeKind kind, const Pieces::Bounds& bounds) const {
        std::vector<std::string> texts;
        std::vector<std::string> latex;
        if (size_input_) {
            texts.push_back(fmt::format("{} among the {}", names_[*size_input_], to_string(kind)));
            latex.push_back("\\text{" + latex_text(texts.back()) + "}");
        }
        for (const auto& [input, range] : bounds) {
            const auto written = [&, &ends = range](const std::string& name, const char* at_most, const auto& number) {
                const auto edge = [&](double value) { return number(fmt::format("{:.10g}", value)); };
                return (std::isinf(ends.first) ? "" : edge(ends.first) + at_most) + name +
                       (std::isinf(ends.second) ? "" : at_most + edge(ends.second));
            };
            texts.push_back(written(names_[input], " ≤ ", [](std::string digits) { return digits; }));
            latex.push_back(written(latex_name(names_[input]), " \\le ", latex_number));
        }
        return {join(texts, ", "), join(latex, ", ")};
    }

    double score() const {
        double sum = 0;
        for (const auto& [kind, curve] : curves_) sum += curve.pieces().law.score;
        return sum;
    }

    void try_kinds(const Observations& points, std::size_t input) {
        std::map<SizeKind, Rows> kinds;
        for (std::size_t row = 0; row < points.size(); ++row)
            kinds[size_kind(points.inputs[row][input])].push_back(row);
        const auto has_a_law = [&](const auto& kind) { return points.rows(kind.second).levels(input).size() >= 3; };
        if (std::ranges::count_if(kinds, has_a_law) < 2) return;
        if (names_.size() > 1 && points.size() > most_cut_points &&
            !kinds_may_differ(points.sample(most_cut_points), input))
            return;
        std::map<SizeKind, Case> apart;
        double sum = cost_of_a_case;
        for (const auto& kind : kinds) {
            // A size or two must not spoil the others' laws, and cannot have one of their own.
            if (has_a_law(kind))
                sum += apart.emplace(kind.first, points.rows(kind.second)).first->second.pieces().law.score;
        }
        if (!(sum < score())) return;
        curves_ = std::move(apart);
        size_input_ = input;
    }

    std::vector<std::string> names_;
    /// By the kind of that input's size, if kinds differ.
    std::optional<std::size_t> size_input_;
    std::map<SizeKind, Case> curves_;
};

}  // namespace

std::string scaling_objection(const Observations& data) {
    if (data.names.size() > max_law_inputs)
        return fmt::format("a scaling law takes at most {} inputs: use stepwise or trees", max_law_inputs);
    for (std::size_t input = 0; input < data.names.size(); ++input) {
        if (data.is_category(input))
            return fmt::format("a scaling law needs numbers, and {} is a category: move it to --by", data.names[input]);
    }
    return {};
}

Model fit_scaling_law(const Observations& points) {
    return std::make_shared<ScalingModel>(points.sample(most_law_points));
}

}  // namespace isoscope
