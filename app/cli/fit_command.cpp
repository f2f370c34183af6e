#include <algorithm>

#include <fmt/format.h>

#include "app/cli/command.hpp"
#include "core/analysis/study_table.hpp"
#include "core/analysis/table_prediction.hpp"
#include "core/base/error.hpp"
#include "core/base/text.hpp"
#include "core/study/formats/formats.hpp"

namespace isoscope {
namespace {

struct Options {
    InputFile file;
    std::string inputs;
    std::string by;
    std::string categories;
    std::string hold_out;
    std::string method = "auto";
    std::string predict;
    std::string report;
    int suggest = 0;
};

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
            auto& row = table.rows.emplace_back();
            for (const std::string& value : group.key)
                row.push_back(to_number(value) ? number_cell(to_number(value)) : text_cell(value));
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

/// Fills in what the user left out.
FitRequest request_for(const Options& options, const Input& input, DataTable& table) {
    FitRequest request{options.file.options.time,    names_in(options.inputs), names_in(options.by),
                       names_in(options.categories), options.hold_out,         options.method};
    if (!input.points) {
        request.target =
            table.columns[input.roles.time ? *input.roles.time : table.require({"seconds"}, "the target (--target)")]
                .heading;
        for (const auto role : {input.roles.size, input.roles.procs}) {
            if (options.inputs.empty() && role && table.varies(*role) &&
                std::ranges::count(request.by, table.columns[*role].heading) == 0)
                request.inputs.push_back(table.columns[*role].heading);
        }
    } else {
        if (request.target.empty()) request.target = usual_target(table);
        const bool is_plain = std::ranges::any_of(input.points->snapshot.points,
                                                  [](const Point& point) { return point.setup.is_plain(); });
        if (request.inputs.empty()) request.inputs = is_plain ? Names{"n"} : usual_inputs(table);
        std::erase_if(request.inputs, [&](const std::string& name) {
            return options.inputs.empty() && std::ranges::count(request.by, name) > 0;
        });
    }
    if (request.inputs.empty()) throw InputError("name the columns that the target depends on with --inputs");
    for (const std::string& name : request.inputs) column_or_product(table, name, "an input (--inputs)");
    if (input.points) {
        // Points know what tells them apart.
        Names used = request.inputs;
        used.insert(used.end(), request.by.begin(), request.by.end());
        used.push_back(request.hold_out);
        const Variation rest = variation_of(table, used);
        for (const Names* names : {&rest.settings, &rest.separating})
            request.by.insert(request.by.end(), names->begin(), names->end());
    }
    return request;
}

Outcome fit(const Options& options) {
    Warnings warnings;
    Input input = options.file.read_for_analysis(warnings);
    DataTable& data = input.table;
    const FitRequest request = request_for(options, input, data);
    const auto fits = fit_groups(data, request, warnings);

    Outcome outcome;
    if (!options.predict.empty()) {
        DataTable asked = read_table(options.predict);
        asked.set_decimal_mark(options.file.options.decimal);
        outcome.table = prediction_table(std::move(asked), data, request, fits, warnings);
    } else if (!options.report.empty() || options.suggest > 0) {
        outcome.table = by_group(request.by, fits, [&](const GroupFit& group) {
            return !group.fit.model      ? Table{}
                   : options.suggest > 0 ? suggestion_table(group.fit, options.suggest)
                                         : fit_report(group.fit, one_of(options.report, fit_report_names, "report"));
        });
    } else {
        outcome.table = by_group(request.by, fits, formula_row);
    }
    warn(warnings);
    outcome.table.summary.insert(outcome.table.summary.end(),
                                 {{"target", data.columns[data.require({request.target}, "the target")].heading},
                                  {"inputs", join(request.inputs, ",")},
                                  {"origin", to_string(Origin::predicted)},
                                  {"fitted_to", to_string(data.origin)}});
    std::ranges::remove_copy(outcome.table.columns, std::back_inserter(outcome.brief), "latex");
    return outcome;
}

}  // namespace

Command fit_command(CLI::App& app) {
    const auto options = std::make_shared<Options>();
    options->file.add_options(app);
    app.add_option("--target", options->file.options.time,
                   "The column to model, or a wide table's columns; the time if not given");
    app.add_option("--across", options->file.options.across,
                   "What a wide table's headings are: p, n, repeats or series");
    app.add_option("--time-unit", options->file.options.time_unit,
                   "Of times that lack one, to make seconds of them; a column of plain numbers is modelled as it is");
    app.add_option("--inputs", options->inputs, "The columns, or products such as ranks*threads, that it depends on");
    app.add_option("--by", options->by, "Columns whose values each get a model; a study's other settings always do");
    app.add_option("--categories", options->categories, "Inputs whose numbers are only names");
    app.add_option("--method", options->method, "auto, polynomial, scaling, stepwise or trees")->capture_default_str();
    app.add_option("--hold-out", options->hold_out,
                   "A column, such as the GPU's name, whose groups validation holds out whole");
    auto* predict = app.add_option("--predict", options->predict, "A table of inputs to predict, with 95% intervals");
    auto* report = app.add_option("--report", options->report, "coefficients, anova, screening, methods or residuals")
                       ->excludes(predict);
    app.add_option("--suggest", options->suggest, "List this many points to measure next")
        ->check(CLI::Range(1, 100))
        ->excludes(predict)
        ->excludes(report);
    app.footer(R"(cv_error is the mean relative error at points that the model never saw: 0.05 is 5%.
In a scaling law, r is the factor by which the nearest points lie off the law.

Examples:
  isoscope-cli fit my.isoscope --workload dft --inputs n,threads --method scaling
  isoscope-cli fit times.csv --target seconds --inputs n,p --by machine --predict planned.csv
  isoscope-cli fit gpus.csv --target ipc --inputs kernel,size,cores,clock --hold-out gpu --method stepwise --report anova)");
    return [options] { return fit(*options); };
}

}  // namespace isoscope
