#include "core/model/fit/by_size_kind.hpp"

#include <map>

#include <fmt/format.h>

#include "core/base/error.hpp"
#include "core/base/latex.hpp"
#include "core/base/size_kind.hpp"
#include "core/base/text.hpp"

namespace isoscope {
namespace {

class BySizeKind : public TimeModel {
public:
    explicit BySizeKind(std::size_t input) : input_(input) {}

    std::vector<std::string> parameters() const override { return models.begin()->second->parameters(); }

    Formula formula() const override {
        if (models.size() == 1) return models.begin()->second->formula();
        Names texts;
        Names latex;
        for (const auto& [kind, model] : models) {
            const Formula one = model->formula();
            texts.push_back(fmt::format("{} for {}", one.text, to_string(kind)));
            latex.push_back(fmt::format("{} & \\text{{{}}}", one.latex, latex_text(to_string(kind))));
        }
        return {join(texts, "; "), "\\begin{cases} " + join(latex, " \\\\ ") + " \\end{cases}"};
    }

    Estimate predict(std::span<const double> values) const override {
        const SizeKind kind = size_kind(values[input_]);
        if (models.contains(kind)) return models.at(kind)->predict(values);
        return Estimate::none(objections.contains(kind) ? objections.at(kind) : unmeasured(kind));
    }

    std::map<SizeKind, Model> models;
    std::map<SizeKind, std::string> objections;

private:
    std::size_t input_;
};

/// Adds one kind's points and errors to the whole. The method and the reports are those of the kind with most points.
void pool(Fit& whole, Fit part) {
    if (part.data.size() > whole.data.size()) std::swap(whole, part);
    const auto append = [](auto& to, const auto& from) { to.insert(to.end(), from.begin(), from.end()); };
    whole.held_out.resize(whole.data.size(), NAN);
    part.held_out.resize(part.data.size(), NAN);
    append(whole.held_out, part.held_out);
    append(whole.data.inputs, part.data.inputs);
    append(whole.data.targets, part.data.targets);
    append(whole.data.groups, part.data.groups);
    if (!std::isnan(part.cv_error))
        whole.cv_error = std::lerp(whole.cv_error, part.cv_error, 1.0 * part.data.size() / whole.data.size());
}

}  // namespace

Fit fit_by_size_kind(const Observations& data, std::size_t input, const std::function<Fit(const Observations&)>& fit) {
    std::map<SizeKind, std::vector<std::size_t>> rows;
    for (std::size_t row = 0; row < data.size(); ++row) rows[size_kind(data.inputs[row][input])].push_back(row);
    const auto model = std::make_shared<BySizeKind>(input);
    Fit whole;
    for (const auto& [kind, chosen] : rows) {
        try {
            Fit part = fit(data.rows(chosen));
            model->models[kind] = part.model;
            pool(whole, std::move(part));
        } catch (const InputError& error) {
            model->objections[kind] = fmt::format("among sizes that are {}, {}", to_string(kind), error.what());
        }
    }
    if (model->models.empty()) throw InputError(model->objections.begin()->second);
    whole.model = model;
    whole.fft_size_input = input;
    return whole;
}

}  // namespace isoscope
