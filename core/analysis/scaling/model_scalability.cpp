#include "core/analysis/scaling/model_scalability.hpp"

#include <set>

#include <fmt/format.h>

#include "core/base/error.hpp"
#include "core/base/typeset.hpp"

namespace isoscope {
namespace {

class ModelScalability : public Scalability {
public:
    ModelScalability(std::shared_ptr<const TimeModel> model, About about, const ModelAxes& axes, Runs runs)
        : model_(std::move(model)), baseline_(axes.baseline), runs_(std::move(runs)) {
        about_ = std::move(about);
        for (const std::string& name : model_->parameters()) {
            const bool is_axis = name == axes.size || name == axes.p;
            if (!is_axis && !axes.fixed.contains(name)) throw InputError("the model needs a value of " + name);
            if (is_axis) (name == axes.size ? size_place_ : p_place_) = values_.size();
            values_.push_back(is_axis ? NAN : axes.fixed.at(name));
        }
    }

    Performance predict(double size, std::size_t machine) const override {
        const double p = about_.machines[machine].p;
        return relative_to(baseline_ ? baseline_(size) : seconds(size, about_.baseline_p), size, seconds(size, p),
                           p / about_.baseline_p);
    }

    std::vector<Performance> observations(std::size_t machine) const override {
        const double p = about_.machines[machine].p;
        const double base = about_.baseline_p;
        std::vector<Performance> found;
        if (!runs_.contains(p)) return found;
        for (const auto& [size, time] : runs_.at(p)) {
            const bool has_baseline = runs_.contains(base) && runs_.at(base).contains(size);
            found.push_back(relative_to(
                has_baseline ? runs_.at(base).at(size)
                             : Estimate::none(fmt::format("the baseline p = {:g} was not timed at this size", base)),
                size, time, p / base));
        }
        return found;
    }

    std::vector<RequiredSize> required_sizes(std::span<const double> efficiencies, std::size_t machine) const override {
        const double p = about_.machines[machine].p;
        const char* objection = !about_.has_own_baseline()    ? nullptr
                                : p == about_.baseline_p      ? "the baseline's efficiency is 1 at every size"
                                : about_.judged_sizes.empty() ? "only one size was timed"
                                                              : nullptr;
        if (objection != nullptr) return {efficiencies.size(), RequiredSize{Estimate::none(objection)}};
        std::vector<RequiredSize> sizes;
        for (const double target : efficiencies) {
            const auto exact = about_.baseline_p == 1 ? model_->required_size(target, p) : std::nullopt;
            if (!exact) return Scalability::required_sizes(efficiencies, machine);
            sizes.push_back({*exact, exact->exists() ? 1.0 : 0.0});
        }
        return sizes;
    }

    std::vector<std::string> orders_of_growth(double efficiency) const override {
        return about_.baseline_p == 1 || about_.timing_model ? model_->orders_of_growth(efficiency) : Names{};
    }

    std::vector<TimePart> overhead_terms(double size, std::size_t machine) const override {
        const double p = about_.machines[machine].p;
        auto terms = model_->parts(values_at(size, p));
        const auto bases = model_->parts(values_at(size, about_.baseline_p));
        for (std::size_t k = 0; k < std::min(terms.size(), bases.size()); ++k)
            terms[k].seconds = p * terms[k].seconds - about_.baseline_p * bases[k].seconds;
        return terms;
    }

private:
    Estimate seconds(double size, double p) const { return model_->predict(values_at(size, p)); }

    std::vector<double> values_at(double size, double p) const {
        std::vector<double> values = values_;
        if (size_place_) values[*size_place_] = size;
        if (p_place_) values[*p_place_] = p;
        return values;
    }

    std::shared_ptr<const TimeModel> model_;
    std::function<Estimate(double)> baseline_;
    Runs runs_;
    std::vector<double> values_;
    std::optional<std::size_t> size_place_;
    std::optional<std::size_t> p_place_;
};

}  // namespace

std::shared_ptr<const Scalability> model_scalability(std::shared_ptr<const TimeModel> model, Scalability::About about,
                                                     const ModelAxes& axes, Runs runs) {
    return std::make_shared<ModelScalability>(std::move(model), std::move(about), axes, std::move(runs));
}

std::shared_ptr<const Scalability> typed_scalability(const std::string& title, const TypedModel& model, double most_n,
                                                     const std::vector<double>& counts) {
    const auto shared = std::make_shared<TypedModel>(model);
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
        .work = [shared](double n) { return shared->serial_seconds(n).value; },
        .judged_sizes = formula_sizes()};
    for (const double p : std::set(counts.begin(), counts.end()))
        about.machines.push_back({p, "p = " + format_size(p)});
    return model_scalability(shared, std::move(about),
                             {.baseline = [shared](double n) { return shared->serial_seconds(n); }});
}

std::vector<double> doublings_up_to(double most) {
    std::vector<double> counts;
    for (int k = 0; std::exp2(k) <= most; ++k) counts.push_back(std::exp2(k));
    return counts;
}

}  // namespace isoscope
