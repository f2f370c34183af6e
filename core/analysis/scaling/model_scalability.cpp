#include "core/analysis/scaling/model_scalability.hpp"

#include <fmt/format.h>

#include "core/base/error.hpp"

namespace isoscope {
namespace {

class ModelScalability : public Scalability {
public:
    ModelScalability(std::shared_ptr<const TimeModel> model, About about, const ModelAxes& axes, Runs runs)
        : model_(std::move(model)), runs_(std::move(runs)) {
        about_ = std::move(about);
        for (const std::string& name : model_->parameters()) {
            const bool is_axis = name == axes.size || name == axes.p;
            if (!is_axis && !axes.fixed.contains(name)) throw InputError("the model needs a value of " + name);
            if (is_axis) (name == axes.size ? size_place_ : p_place_) = values_.size();
            values_.push_back(is_axis ? NAN : axes.fixed.at(name));
        }
    }

    Performance at(double size, std::size_t machine) const override {
        const double p = about_.machines[machine].p;
        return relative_to(seconds(size, about_.baseline_p), size, seconds(size, p), p / about_.baseline_p);
    }

    std::vector<Performance> observations(std::size_t machine) const override {
        const double p = about_.machines[machine].p;
        const double base = about_.baseline_p;
        std::vector<Performance> found;
        if (!runs_.contains(p)) return found;
        for (const auto& [size, time] : runs_.at(p)) {
            const bool has_baseline = runs_.contains(base) && runs_.at(base).contains(size);
            found.push_back(relative_to(has_baseline
                                            ? runs_.at(base).at(size)
                                            : Estimate::none(fmt::format("p = {:g} was not timed at this size", base)),
                                        size, time, p / base));
        }
        return found;
    }

    std::vector<Estimate> required_sizes(std::span<const double> efficiencies, std::size_t machine) const override {
        std::vector<Estimate> sizes;
        for (const double target : efficiencies) {
            const auto exact =
                about_.baseline_p == 1 ? model_->required_size(target, about_.machines[machine].p) : std::nullopt;
            if (!exact) return Scalability::required_sizes(efficiencies, machine);
            sizes.push_back(*exact);
        }
        return sizes;
    }

    std::string growth_sentence(double efficiency, std::size_t machine) const override {
        const std::string order = about_.baseline_p == 1 ? model_->growth(efficiency) : "";
        if (order.empty()) return Scalability::growth_sentence(efficiency, machine);
        return fmt::format("Work must grow as {}{}.", order, cause_clause(efficiency, machine));
    }

    std::vector<TimePart> overhead_terms(double size, std::size_t machine) const override {
        const double p = about_.machines[machine].p;
        auto terms = model_->parts(values_at(size, p));
        const auto bases = model_->parts(values_at(size, about_.baseline_p));
        for (std::size_t k = 0; k < terms.size(); ++k)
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

}  // namespace isoscope
