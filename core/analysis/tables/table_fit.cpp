#include "core/analysis/tables/table_fit.hpp"

#include <algorithm>
#include <mutex>

#include <fmt/format.h>

#include "core/analysis/tables/point_dataset.hpp"
#include "core/base/error.hpp"
#include "core/base/parallel.hpp"
#include "core/base/text.hpp"
#include "core/model/fit/by_size_kind.hpp"
#include "core/model/fit/fitting.hpp"
#include "core/model/fit/formula_fit.hpp"
#include "core/model/fit/lockstep.hpp"
#include "core/model/fit/suggestion.hpp"
#include "core/workload/workload.hpp"

namespace isoscope {
namespace {

std::vector<Cell> input_cells(const Observations& data, const std::vector<double>& values) {
    std::vector<Cell> cells;
    for (std::size_t input = 0; input < values.size(); ++input) cells.push_back(input_cell(data, input, values[input]));
    return cells;
}

/// The input that is the size of a group's fast Fourier transforms, if that is what it timed.
std::optional<std::size_t> fft_size_input(const FitRequest& request, const FitGroup& group, bool is_all_fft) {
    const auto workload = std::ranges::find(request.by, "workload", lower);
    // A cube is of the same kind as its side.
    const auto is_size = [](const std::string& name) { return lower(name) == "n" || lower(name) == "side"; };
    const auto input = static_cast<std::size_t>(std::ranges::find_if(request.inputs, is_size) - request.inputs.begin());
    const bool applies =
        workload == request.by.end() ? is_all_fft : is_fft(display(group.key[workload - request.by.begin()]));
    return applies && input < request.inputs.size() && !group.data.is_category(input) ? std::optional(input)
                                                                                      : std::nullopt;
}

/// The formula's names that are columns of numbers. n and p are never constants, and p stands for any one count.
Names formula_inputs(const std::string& formula, Dataset& points) {
    const auto has = [&](const std::string& name) {
        return points.find(name) != nullptr && points.at(name).is_numeric();
    };
    Names inputs;
    const Expression arithmetic(formula);
    for (const std::string& name : arithmetic.names()) {
        if (name == "p" && !has(name)) {
            const Names counts{"threads", "ranks", "sms"};
            if (const auto count = std::ranges::find_if(counts, has); count != counts.end()) {
                Dataset::Column column = points.at(*count);
                std::erase_if(points.columns, [&](const Dataset::Column& other) { return other.name == name; });
                points.columns.emplace_back(std::move(column)).name = name;
            }
        }
        if (has(name) || name == "n" || name == "p") inputs.push_back(name);
    }
    if (inputs.empty()) throw InputError("the formula names no column of " + points.source);
    return inputs;
}

Table residual_table(const Fit& fit) {
    Table table{.columns = fit.data.names};
    table.columns.insert(table.columns.end(), {"actual", "held_out", "relative_error"});
    for (std::size_t row = 0; row < fit.held_out.size(); ++row) {
        auto& cells = table.rows.emplace_back(input_cells(fit.data, fit.data.inputs[row]));
        cells.insert(cells.end(), {fit.data.targets[row], number_cell(fit.held_out[row]),
                                   number_cell(fit.held_out[row] / fit.data.targets[row] - 1)});
    }
    return table;
}

}  // namespace

FitRequest completed(FitRequest request, Dataset& points) {
    if (request.target.empty()) request.target = usual_target(points);
    if (!request.formula.empty()) request.inputs = formula_inputs(request.formula, points);
    if (request.inputs.empty()) {
        request.inputs = usual_inputs(points);
        std::erase_if(request.inputs,
                      [&](const std::string& name) { return std::ranges::count(request.by, name) > 0; });
    }
    for (const std::string& name : request.inputs) points.add_formula(name, "an input (--inputs)");
    Names used = request.inputs;
    used.insert(used.end(), request.by.begin(), request.by.end());
    used.push_back(request.hold_out);
    const Variation rest = variation_of(points, used);
    for (const Names* names : {&rest.settings, &rest.separating})
        request.by.insert(request.by.end(), names->begin(), names->end());
    return request;
}

std::vector<GroupFit> fit_groups(const Dataset& table, const FitRequest& request, Warnings& warnings,
                                 const FitProgress& progress) {
    one_of(request.method, fit_methods, "method");
    if (request.inputs.empty())
        throw InputError("no size or count varies: name what the target depends on with --inputs");
    const auto groups = read_groups(table, request, warnings);
    const bool is_all_fft = holds_only_ffts(table);
    double rows = 0;
    for (const FitGroup& group : groups) rows += static_cast<double>(group.data.size());
    std::mutex mutex;
    double done = 0;
    const auto fit_one = [&](const Observations& data) {
        const auto advance = [&](double share) {
            const std::scoped_lock lock(mutex);
            if (progress) progress(done += share * static_cast<double>(data.size()) / rows);
        };
        if (!request.formula.empty())
            return fit_formula(data, Expression(request.formula), parse_constants(request.set));
        Fit fit = fit_model(data, request.method, advance);
        fit.model = with_lockstep(fit.data, fit.model);
        return fit;
    };
    std::vector<GroupFit> fits(groups.size());
    in_parallel(groups.size(), [&](std::size_t g) {
        fits[g].key = groups[g].key;
        try {
            const Observations& data = groups[g].data;
            const auto size_input = fft_size_input(request, groups[g], is_all_fft);
            fits[g].fit = size_input ? fit_by_size_kind(data, *size_input, fit_one) : fit_one(data);
        } catch (const InputError& error) {
            fits[g].reason = error.what();
        }
    });
    if (std::ranges::none_of(fits, [](const GroupFit& group) { return group.reason.empty(); }))
        throw InputError(fits.front().reason);
    return fits;
}

Table fit_report(const Fit& fit, const std::string& name) {
    if (name == "residuals") return residual_table(fit);
    const auto found = std::ranges::find(fit.reports, name, [](const auto& report) { return report.first; });
    if (found == fit.reports.end())
        throw InputError(fmt::format("the report '{}' needs the method {}, and this model's is {}", name,
                                     name == "methods"     ? "auto"
                                     : name == "constants" ? "formula (--formula)"
                                                           : "stepwise",
                                     fit.method));
    return found->second;
}

Table suggestion_table(const Fit& fit, std::size_t count) {
    Table table{.columns = fit.data.names};
    table.columns.insert(table.columns.end(), {"predicted", "low", "high", "extrapolated"});
    Candidates candidates = candidates_near(fit.data);
    // A machine that does not exist cannot be measured. Its value is carried over, with a note and an interval.
    std::erase_if(candidates, [&](const auto& values) {
        const Estimate value = fit.model->predict(values);
        return !value.exists() || (!value.note.empty() && value.low < value.high);
    });
    for (const Suggestion& one : suggest(fit.model.get(), fit.data, candidates, count)) {
        const Estimate value = fit.model->predict(candidates[one.candidate]);
        auto& cells = table.rows.emplace_back(input_cells(fit.data, candidates[one.candidate]));
        cells.insert(cells.end(),
                     {number_cell(value.value), number_cell(value.low), number_cell(value.high), value.extrapolated});
    }
    return table;
}

Cell input_cell(const Observations& data, std::size_t input, double value) {
    return data.is_category(input) ? Cell{data.categories[input].at(static_cast<std::size_t>(value))}
                                   : number_cell(value);
}

double category_index(const Observations& data, std::size_t input, const std::string& name) {
    const auto& names = data.categories.at(input);
    const auto number = to_number(name);
    const auto found = std::ranges::find_if(names, [&](const std::string& known) {
        return number ? to_number(known) == number : lower(known) == lower(name);
    });
    return found == names.end() ? NAN : static_cast<double>(found - names.begin());
}

}  // namespace isoscope
