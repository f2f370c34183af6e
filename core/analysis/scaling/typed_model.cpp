#include "core/analysis/scaling/typed_model.hpp"

#include <algorithm>

#include <fmt/format.h>

#include "core/base/latex.hpp"
#include "core/base/typeset.hpp"
#include "core/base/value_list.hpp"

namespace isoscope {
namespace {

class TypedScalability : public Scalability {
public:
    TypedScalability(TypedModel model, About about) : model_(std::move(model)) { about_ = std::move(about); }

    Performance at(double size, std::size_t machine) const override {
        return model_.at(size, about_.machines[machine].p);
    }
    std::vector<Estimate> required_sizes(std::span<const double> efficiencies, std::size_t machine) const override {
        return model_.required_sizes(efficiencies, about_.machines[machine].p);
    }
    std::vector<TimePart> overhead_terms(double size, std::size_t machine) const override {
        return model_.overhead_terms(size, about_.machines[machine].p);
    }

private:
    TypedModel model_;
};

}  // namespace

Names TypedModel::constants_in(const TypedFormula& typed) {
    Names names = Expression(typed.time).names();
    for (const std::string& name : typed.serial.empty() ? Names{} : Expression(typed.serial).names()) {
        if (std::ranges::count(names, name) == 0) names.push_back(name);
    }
    std::erase_if(names, [](const std::string& name) { return name == "n" || name == "p"; });
    return names;
}

TypedModel::TypedModel(const TypedFormula& typed, double baseline_p)
    : time_(typed.time), terms_(time_.terms()), constants_(typed.constants), baseline_p_(baseline_p) {
    if (!typed.serial.empty()) serial_.emplace(typed.serial);
    Names missing = constants_in(typed);
    for (const auto& [name, value] : constants_) {
        if (std::erase(missing, name) == 0) throw InputError(name + " is set, but is no constant of the formula");
    }
    if (!missing.empty())
        throw InputError(
            fmt::format("the formula needs a value of {}: give --set {}=VALUE", join(missing, ", "), missing.front()));
}

TypedModel TypedModel::with(Constants constants) const {
    TypedModel other = *this;
    other.constants_ = std::move(constants);
    return other;
}

Formula TypedModel::formula() const {
    const std::string text = time_.text();
    return {"T = " + text, "T = \\text{" + latex_text(text) + "}"};
}

std::string TypedModel::baseline() const {
    return serial_ ? "the serial time " + serial_->text() : fmt::format("the same formula at p = {:g}", baseline_p_);
}

double TypedModel::value_of(const Expression& formula, double n, double p) const {
    std::vector<double> values;
    for (const std::string& name : formula.names())
        values.push_back(name == "n" ? n : name == "p" ? p : constants_.at(name));
    return formula.at(values);
}

double TypedModel::work(double n) const {
    return serial_ ? value_of(*serial_, n, 1) : baseline_p_ * value_of(time_, n, baseline_p_);
}

Performance TypedModel::at(double n, double p) const {
    const auto estimate = [](double value, const char* what) {
        return value > 0 && std::isfinite(value)
                   ? Estimate{.value = value, .origin = Origin::analytic}
                   : Estimate::none(fmt::format("the formula gives no positive {}", what));
    };
    return relative_to(estimate(work(n) / baseline_p_, "serial time"), n, estimate(value_of(time_, n, p), "time"),
                       p / baseline_p_);
}

std::vector<TimePart> TypedModel::overhead_terms(double n, double p) const {
    std::vector<TimePart> parts;
    for (const Expression& term : terms_)
        parts.push_back({term.text(), p * value_of(term, n, p) - baseline_p_ * value_of(term, n, baseline_p_)});
    return parts;
}

std::vector<Estimate> TypedModel::required_sizes(std::span<const double> efficiencies, double p) const {
    static const std::vector<double> sizes = geometric_grid(1, 0x1p64, 129);
    return solve_isoefficiency([&](double n) { return at(n, p).efficiency; }, sizes, efficiencies);
}

std::string TypedModel::growth(double efficiency, double p) const {
    const Estimate here = required_sizes({&efficiency, 1}, p).front();
    const Estimate doubled = required_sizes({&efficiency, 1}, 2 * p).front();
    if (!here.exists() || here.is_bound || !doubled.exists() || doubled.is_bound) return {};
    return fmt::format("p^{:.3g} from p = {:g} to {:g}", std::log2(work(doubled.value) / work(here.value)), p, 2 * p);
}

std::shared_ptr<const Scalability> typed_scalability(const std::string& title, TypedModel model, double most_n,
                                                     double most_p) {
    Scalability::About about{
        .title = title,
        .size_name = "n",
        .counts = "",
        .p_name = "processors",
        .source = fmt::format("Typed formula {}{}{}.", typeset(model.formula().text),
                              model.constants().empty() ? "" : ", with ", typeset(constants_text(model.constants()))),
        .baseline = fmt::format("Baseline: {}.", typeset(model.baseline())),
        .origin = Origin::analytic,
        .formulas = {model.formula()},
        .sizes = analytic_sizes(most_n),
        .work = [model](double n) { return model.work(n); }};
    for (int k = 0; std::exp2(k) <= most_p; ++k)
        about.machines.push_back({std::exp2(k), "p = " + format_size(std::exp2(k))});
    return std::make_shared<TypedScalability>(std::move(model), std::move(about));
}

}  // namespace isoscope
