#include "core/query/fit.hpp"

#include <algorithm>

#include <fmt/format.h>

#include "core/analysis/tables/point_dataset.hpp"
#include "core/analysis/tables/statistic.hpp"
#include "core/analysis/tables/table_prediction.hpp"
#include "core/base/error.hpp"
#include "core/base/stopwatch.hpp"
#include "core/base/text.hpp"
#include "core/import/formats/formats.hpp"

namespace isoscope {
namespace {

Names names_in(const std::string& list) {
    return list.empty() ? Names{} : split(list, ',');
}

/// Each group's rows, after its key.
Table by_group(const Names& by, const std::vector<GroupFit>& fits,
               const std::function<Table(const GroupFit&)>& rows_of) {
    Table table;
    for (const GroupFit& group : fits) {
        Table part = rows_of(group);
        if (!part.columns.empty()) table.columns = part.columns;
        if (fits.size() == 1) table.summary = part.summary;
        for (const auto& cells : part.rows) {
            auto& row = table.rows.emplace_back(group.key);

            row.insert(row.end(), cells.begin(), cells.end());
        }
    }
    table.columns.insert(table.columns.begin(), by.begin(), by.end());
    return table;
}

Table formula_row(const GroupFit& group) {
    const Fit& fit = group.fit;
    Table table{.columns = {"formula", "cv_error", "method", "degree", "points", "latex", "reason"},
                .rows = {{{}, {}, {}, {}, {}, {}, group.reason}}};
    if (!fit.model) return table;
    const Formula formula = fit.model->formula();
    table.rows = {{formula.text, number_cell(fit.cv_error), fit.method,
                   fit.method == "polynomial" ? Cell{std::int64_t{fit.degree}} : Cell{}, std::ssize(fit.data.targets),
                   formula.latex, text_cell(std::isnan(fit.cv_error) ? "too few points to cross-validate" : "")}};
    return table;
}

/// The file's points, with a column for the target and for each of the table's columns that the request names.
Dataset data_for(const FitQuery& query, FitRequest& request, Warnings& warnings,
                 decltype(InputPoints::samples)& samples) {
    InputFile file = query.file;
    Names named = request.inputs;
    named.insert(named.end(), request.by.begin(), request.by.end());
    if (!request.hold_out.empty()) named.push_back(request.hold_out);
    file.options.fitted = named;
    file.options.has_inputs = !request.inputs.empty();
    InputPoints input = file.read(warnings, request.statistic != "median");
    samples = std::move(input.samples);
    Dataset data = dataset_of(input.snapshot, file.path);
    if (!input.plan) {
        if (!file.options.rate.empty()) file.refuse_roles(input.plan);
        data.add_formula(request.target, "the target (--target)");
        return data;
    }
    const auto put = [&](const std::string& name, Dataset::Column column) {
        column.name = name;
        const auto old =
            std::ranges::find(data.columns, lower(name), [](const auto& other) { return lower(other.name); });
        (old == data.columns.end() ? data.columns.emplace_back() : *old) = std::move(column);
    };
    // A format has its times in columns of ours, as a study has.
    if (input.plan->fitted && !input.plan->time.empty()) {
        request.target = input.plan->time;
        put(request.target, data.at(usual_target(data)));
    }
    for (const std::string& name : named) {
        if (const auto* stored = data.find("file_" + name)) {
            put(name, *stored);
            std::erase_if(data.columns,
                          [&](const auto& column) { return lower(column.name) == "file_" + lower(name); });
        }
    }
    return data;
}

}  // namespace

Answer answer(const FitQuery& query, const Asker& asker) {
    Warnings warnings;
    FitRequest request{query.file.options.time, names_in(query.inputs), names_in(query.by), names_in(query.categories),
                       query.hold_out,          query.method,           query.formula,      query.set,
                       query.statistic};
    decltype(InputPoints::samples) samples;
    Dataset data = data_for(query, request, warnings, samples);
    request = completed(request, data);
    if (!request.formula.empty() && lower(request.target) != "seconds")
        warnings.push_back(
            fmt::format("the constants give {} in its own unit; `mpp` and `scale` take seconds", request.target));
    apply_statistic(data, request.target, request.statistic, [&](std::int64_t id) { return samples[id]; });
    const Stopwatch watch;
    const auto fits = fit_groups(data, request, warnings, [&](double done) {
        if (watch.seconds() > 0.5) asker.progress(done, "fitting");
    });

    Answer result;
    if (!query.predict.empty()) {
        DataTable asked = read_table(query.predict);
        asked.set_decimal_mark(query.file.options.decimal);
        result.table = prediction_table(asked, data, request, fits);
    } else if (!query.report.empty() || query.suggest > 0) {
        result.table = by_group(request.by, fits, [&](const GroupFit& group) {
            return !group.fit.model    ? Table{}
                   : query.suggest > 0 ? suggestion_table(group.fit, query.suggest)
                                       : fit_report(group.fit, one_of(query.report, fit_report_names, "report"));
        });
    } else {
        result.table = by_group(request.by, fits, formula_row);
    }
    asker.warn_of(warnings);
    result.table.summary.insert(result.table.summary.end(), {{"target", data.at(request.target, "the target").name},
                                                             {"inputs", join(request.inputs, ",")},
                                                             {"statistic", lower(request.statistic)},
                                                             {"origin", to_string(Origin::predicted)},
                                                             {"fitted_to", to_string(data.origin)}});
    std::ranges::remove_copy(result.table.columns, std::back_inserter(result.brief), "latex");
    return result;
}

}  // namespace isoscope
