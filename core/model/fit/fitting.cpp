#include "core/model/fit/fitting.hpp"

#include <fmt/format.h>

#include "core/base/error.hpp"
#include "core/base/text.hpp"
#include "core/model/fit/beyond.hpp"
#include "core/model/fit/polynomial.hpp"
#include "core/model/fit/scaling_model.hpp"
#include "core/model/fit/stepwise.hpp"
#include "core/model/fit/transfer.hpp"
#include "core/model/fit/trees.hpp"
#include "core/model/fit/validation.hpp"

namespace isoscope {
namespace {

/// Validation stops here: more points would tell it nothing new.
constexpr std::size_t most_points = 100'000;

constexpr double exact_error = 1e-6;
/// A less readable method must bring the error below this share of the best so far. The errors of a few points are
/// themselves uncertain, and a law also extrapolates best.
constexpr double margin_of_few_points = 0.5;
constexpr double margin_over_law = 0.8;
constexpr double margin_over_regression = 0.95;
/// Stepwise regression has more terms to choose from than fewer points could tell apart.
constexpr std::size_t least_stepwise_points = 10;

/// `auto` restrains the other methods beyond the data too, where the inputs are few numbers.
Fit fit_by(const Observations& points, const std::string& method, const FitProgress& advance, bool continues = false) {
    const auto finished = [&](const Observations& seen, const Model& model) {
        return with_transfer(seen, continues ? with_continuation(seen, model) : model);
    };
    if (method == "scaling")
        return cross_validate(
            points, [](const Observations& seen, bool) { return fit_scaling_law(seen); }, method, advance);
    if (method == "trees")
        return cross_validate(
            points, [&](const Observations& seen, bool) { return finished(seen, fit_trees(seen)); }, method, advance);
    if (method == "polynomial") {
        Fit whole = fit_polynomial(points);
        if (points.groups.empty()) return whole;
        Fit fit = cross_validate(
            points, [](const Observations& seen, bool) { return fit_polynomial(seen).model; }, method, advance);
        fit.degree = whole.degree;
        return fit;
    }
    decltype(Fit::reports) reports;
    const auto fitter = [&](const Observations& seen, bool is_whole) {
        StepwiseFit made = fit_stepwise(seen);
        if (is_whole) reports = std::move(made.reports);
        return finished(seen, made.model);
    };
    Fit fit = cross_validate(points, fitter, method, advance);
    fit.reports = std::move(reports);
    return fit;
}

Fit fit_best(const Observations& points, const FitProgress& advance) {
    const auto advance_a_third = [&](double share) {
        if (advance) advance(share / 3);
    };
    const bool has_law = scaling_objection(points).empty();
    Table compared{.columns = {"method", "cv_error", "chosen"}};
    Fit best;
    for (const std::string method : {"scaling", "stepwise", "trees"}) {
        const bool is_enough = points.size() >= least_tree_points;
        if (method == "scaling" ? !has_law
            : method == "trees" ? !is_enough
                                : has_law && points.size() < least_stepwise_points)
            continue;
        if (best.cv_error < exact_error) break;
        Fit fit = fit_by(points, method, advance_a_third, has_law);
        compared.rows.push_back({method, number_cell(fit.cv_error)});
        const double margin = !is_enough                 ? margin_of_few_points
                              : best.method == "scaling" ? margin_over_law
                                                         : margin_over_regression;
        if (!best.model || fit.cv_error < margin * best.cv_error) best = std::move(fit);
    }

    for (auto& row : compared.rows) row.emplace_back(row.front() == Cell{best.method});
    best.reports.emplace_back("methods", compared);
    return best;
}

}  // namespace

Fit fit_model(const Observations& data, const std::string& method, const FitProgress& advance) {
    const std::string name = one_of(method, fit_methods, "method");
    if (data.names.size() > max_fit_inputs)
        throw InputError(fmt::format("a fit takes at most {} inputs", max_fit_inputs));
    if (const std::string why = scaling_objection(data); name == "scaling" && !why.empty()) throw InputError(why);
    const Observations points = distinct_points(data).sample(most_points);
    return name == "auto" ? fit_best(points, advance) : fit_by(points, name, advance);
}

}  // namespace isoscope
