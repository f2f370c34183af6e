#include "core/model/formula/typed_model.hpp"

#include <fmt/format.h>

#include "core/base/latex.hpp"

namespace isoscope {
namespace {

double value_of(const Expression& formula, double n, double p, const Constants& constants) {
    std::vector<double> values;
    for (const std::string& name : formula.names())
        values.push_back(name == "n" ? n : name == "p" ? p : constants.at(name));
    return formula.at(values);
}

}  // namespace

Names TypedModel::constants_in(const TypedFormula& typed) {
    Names names = Expression(typed.time).names();
    for (const std::string& name : typed.serial.empty() ? Names{} : Expression(typed.serial).names()) {
        if (std::ranges::count(names, name) == 0) names.push_back(name);
    }
    std::erase_if(names, [](const std::string& name) { return name == "n" || name == "p"; });
    return names;
}

TypedModel::TypedModel(const TypedFormula& typed, std::optional<ConstantDraws> fitted)
    : time_(typed.time), terms_(time_.terms()), constants_(typed.constants), fitted_(std::move(fitted)) {
    if (!typed.serial.empty()) serial_.emplace(typed.serial);
    Names missing = constants_in(typed);
    for (const auto& [name, value] : constants_) {
        if (std::erase(missing, name) == 0) throw InputError(name + " is set, but is no constant of the formula");
    }
    if (!missing.empty())
        throw InputError(
            fmt::format("the formula needs a value of {}: give --set {}=VALUE", join(missing, ", "), missing.front()));
}

Formula TypedModel::formula() const {
    const std::string text = time_.text();
    return {"T = " + text, "T = \\text{" + latex_text(text) + "}"};
}

std::string TypedModel::baseline() const {
    return serial_ ? "the serial time " + serial_->text() : "the same formula at p = 1";
}

Estimate TypedModel::seconds(const Expression& formula, double n, double p) const {
    const double best = value_of(formula, n, p, constants_);
    if (!(best > 0 && std::isfinite(best))) return Estimate::none("the formula gives no positive time");
    if (!fitted_) return {.value = best, .origin = Origin::analytic};
    Draws draws;
    for (const Constants& constants : fitted_->draws) {
        // Constants that give no time at all are as wrong as can be.
        const double value = value_of(formula, n, p, constants);
        draws.push_back(value > 0 ? value : std::numeric_limits<double>::min());
    }
    Estimate time = Estimate::of(draws.empty() ? Draws{best} : std::move(draws));
    time.extrapolated = !fitted_->is_within_data(n, p);
    return time;
}

std::vector<TimePart> TypedModel::parts(std::span<const double> values) const {
    std::vector<TimePart> all;
    for (const Expression& term : terms_)
        all.push_back({term.text(), value_of(term, values[0], values[1], constants_), "the term " + term.text()});
    return all;
}

}  // namespace isoscope
