#include "core/analysis/table_fit.hpp"

#include <algorithm>

#include <fmt/format.h>

#include "core/base/error.hpp"
#include "core/base/parallel.hpp"
#include "core/base/text.hpp"
#include "core/model/fitting.hpp"
#include "core/model/lockstep.hpp"
#include "core/model/suggestion.hpp"

namespace isoscope {
namespace {

std::vector<Cell> input_cells(const Observations& data, const std::vector<double>& values) {
    std::vector<Cell> cells;
    for (std::size_t input = 0; input < values.size(); ++input) cells.push_back(input_cell(data, input, values[input]));
    return cells;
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

std::vector<GroupFit> fit_groups(const DataTable& table, const FitRequest& request, Warnings& warnings) {
    one_of(request.method, fit_methods, "method");
    const auto groups = read_groups(table, request, warnings);
    std::vector<GroupFit> fits(groups.size());
    in_parallel(groups.size(), [&](std::size_t g) {
        fits[g].key = groups[g].key;
        try {
            Fit& fit = fits[g].fit = fit_model(groups[g].data, request.method);
            fit.model = with_lockstep(fit.data, fit.model);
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
                                     name == "methods" ? "auto" : "stepwise", fit.method));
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
    const auto found = std::ranges::find(names, lower(name), lower);
    return found == names.end() ? NAN : static_cast<double>(found - names.begin());
}

}  // namespace isoscope
