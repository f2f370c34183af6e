#include "core/model/fit/lockstep.hpp"

#include <algorithm>

#include <fmt/format.h>

#include "core/model/fit/input_space.hpp"

namespace isoscope {
namespace {

/// Of an input's range.
constexpr double slack = 0.03;

struct Tie {
    std::size_t first;
    std::size_t second;
    /// One falls as the other rises.
    bool is_opposed;

    double strain(const InputSpace& space, std::span<const double> values) const {
        const double other = space.position(second, values[second]);
        return std::abs(space.position(first, values[first]) - (is_opposed ? 1 - other : other));
    }
};

class Lockstep : public TimeModel {
public:
    Lockstep(const Observations& points, Model model)
        : model_(std::move(model)), names_(points.names), space_(points, {}) {
        std::vector<std::size_t> varied;
        for (std::size_t input = 0; input < names_.size(); ++input) {
            if (!points.is_category(input) && points.levels(input).size() > 1) varied.push_back(input);
        }
        for (auto first = varied.begin(); first != varied.end(); ++first) {
            for (auto second = first + 1; second != varied.end(); ++second) {
                for (const Tie tie : {Tie{*first, *second, false}, Tie{*first, *second, true}}) {
                    if (std::ranges::all_of(points.inputs,
                                            [&](const auto& row) { return tie.strain(space_, row) <= slack; }))
                        ties_.push_back(tie);
                }
            }
        }
    }

    std::vector<std::string> parameters() const override { return model_->parameters(); }
    Formula formula() const override { return model_->formula(); }

    Estimate predict(std::span<const double> values) const override {
        Estimate result = model_->predict(values);
        const auto broken =
            std::ranges::find_if(ties_, [&](const Tie& tie) { return tie.strain(space_, values) > 2 * slack; });
        // A model with a note has dealt with this point in its own way.
        if (broken == ties_.end() || !result.note.empty()) return result;
        return {
            .value = result.value,
            .extrapolated = true,
            .note = fmt::format("{} and {} only changed together in the data, which cannot tell their effects apart",
                                names_[broken->first], names_[broken->second])};
    }

private:
    Model model_;
    std::vector<std::string> names_;
    InputSpace space_;
    std::vector<Tie> ties_;
};

}  // namespace

Model with_lockstep(const Observations& points, Model model) {
    return std::make_shared<Lockstep>(points, std::move(model));
}

}  // namespace isoscope
