#include <algorithm>

#include <fmt/format.h>

#include "app/cli/command.hpp"
#include "core/base/error.hpp"
#include "core/base/text.hpp"

namespace isoscope {
namespace {

struct Options {
    InputFile file;
    std::string target = "seconds";
    std::string inputs = "n";
    std::string by;
    std::string method = "auto";
    std::string predict;
};

struct GroupFit {
    std::vector<std::string> key;
    Fit fit;
    /// Why there is no model.
    std::string reason;
};

Table formula_table(const std::vector<std::string>& by, const std::vector<GroupFit>& fits) {
    Table table{.columns = by};
    table.columns.insert(table.columns.end(), {"formula", "cv_error", "method", "degree", "points", "latex", "reason"});
    for (const auto& [key, fit, reason] : fits) {
        auto& row = table.rows.emplace_back();
        for (const std::string& value : key)
            row.push_back(to_number(value) ? number_cell(to_number(value)) : text_cell(value));
        if (fit.model) {
            const Formula formula = fit.model->formula();
            row.insert(row.end(), {formula.text, number_cell(fit.cv_error), fit.method, std::int64_t{fit.degree},
                                   static_cast<std::int64_t>(fit.points), formula.latex,
                                   text_cell(std::isnan(fit.cv_error) ? "too few points to cross-validate" : "")});
        } else {
            row.insert(row.end(), {{}, {}, {}, {}, {}, {}, reason});
        }
    }
    return table;
}

Table prediction_table(const DataTable& asked, const std::vector<std::string>& inputs,
                       const std::vector<std::string>& by, const std::vector<GroupFit>& fits) {
    std::vector<std::vector<double>> values;
    for (const std::string& name : inputs) values.push_back(asked.numbers(asked.require({name}, "an input")));
    std::vector<std::size_t> key_columns;
    for (const std::string& name : by) key_columns.push_back(asked.require({name}, "choosing each row's model"));
    std::map<std::vector<std::string>, const GroupFit*> by_key;
    for (const GroupFit& fit : fits) by_key[fit.key] = &fit;

    const std::vector<std::string> added{"predicted", "low", "high", "extrapolated", "reason"};
    Table table = as_read(asked);
    for (std::string& column : table.columns) {
        if (std::ranges::count(added, column) > 0) column = "given_" + column;
    }
    table.columns.insert(table.columns.end(), added.begin(), added.end());
    for (std::size_t r = 0; r < table.rows.size(); ++r) {
        std::vector<std::string> key;
        for (const std::size_t column : key_columns) key.push_back(asked.columns[column].cells[r]);
        std::vector<double> point;
        for (const auto& column : values) point.push_back(column[r]);
        const auto group = by_key.find(key);
        const Estimate estimate = group == by_key.end()       ? Estimate::none("the data has no such group")
                                  : !group->second->fit.model ? Estimate::none(group->second->reason)
                                  : std::ranges::any_of(point, [](double x) { return std::isnan(x); })
                                      ? Estimate::none("an input is missing")
                                      : group->second->fit.model->predict(point);
        const std::string reason =
            estimate.exists() && std::isnan(estimate.low) ? "too few points for an interval" : estimate.note;
        table.rows[r].insert(table.rows[r].end(),
                             {number_cell(estimate.value), number_cell(estimate.low), number_cell(estimate.high),
                              estimate.extrapolated, text_cell(reason)});
    }
    return table;
}

Outcome fit(const Options& options) {
    const bool plain = one_of(options.method, {"auto", "polynomial"}, "method") == "polynomial";
    Warnings warnings;
    DataTable data = options.file.table();
    drop_failed_rows(data, warnings);
    const auto inputs = split(options.inputs, ',');
    auto by = options.by.empty() ? std::vector<std::string>{} : split(options.by, ',');
    if (options.file.is_study()) {
        // A study knows what tells its points apart.
        auto used = inputs;
        used.insert(used.end(), by.begin(), by.end());
        std::ranges::copy(varying_settings(data, used), std::back_inserter(by));
    }

    std::vector<GroupFit> fits;
    for (const FitGroup& group : read_groups(data, options.target, inputs, by, warnings)) {
        try {
            fits.push_back({group.key, plain ? fit_polynomial(group.data) : fit_best_polynomial(group.data)});
        } catch (const InputError& error) {
            fits.push_back({group.key, {}, error.what()});
        }
    }
    warn(warnings);
    if (std::ranges::none_of(fits, [](const GroupFit& group) { return group.reason.empty(); }))
        throw InputError(fits.front().reason);

    Outcome outcome{options.predict.empty()
                        ? formula_table(by, fits)
                        : prediction_table(options.file.read_beside(options.predict), inputs, by, fits)};
    outcome.table.summary = {{"target", data.columns[data.require({options.target}, "the target")].heading},
                             {"origin", to_string(Origin::predicted)},
                             {"fitted_to", to_string(data.origin)}};
    std::ranges::remove_copy(outcome.table.columns, std::back_inserter(outcome.brief), "latex");
    return outcome;
}

}  // namespace

Command fit_command(CLI::App& app) {
    const auto options = std::make_shared<Options>();
    options->file.add_options(app);
    app.add_option("--target", options->target, "The column to model")->capture_default_str();
    app.add_option("--inputs", options->inputs, "The columns that it depends on")->capture_default_str();
    app.add_option("--by", options->by, "Columns whose values each get a model; a study's settings always do");
    app.add_option("--method", options->method,
                   "polynomial, or auto for the better of that and a polynomial in logarithms")
        ->capture_default_str();
    app.add_option("--predict", options->predict, "A table of inputs to predict, with 95% intervals");
    app.footer(R"(cv_error is the mean relative error at points that were left out, one at a time: 0.05 is 5%.

Examples:
  isoscope-cli fit my.isoscope --workload dft --inputs n --method polynomial
  isoscope-cli fit times.csv --target seconds --inputs n,p --by machine --predict planned.csv)");
    return [options] { return fit(*options); };
}

}  // namespace isoscope
