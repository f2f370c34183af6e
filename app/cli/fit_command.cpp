#include "app/cli/command.hpp"
#include "app/cli/options.hpp"
#include "core/query/fit.hpp"

namespace isoscope {

Command fit_command(CLI::App& app) {
    const auto options = std::make_shared<FitQuery>();
    add_file_options(app, options->file);
    add_role_options(app, options->file.options, "--target,--time");
    app.get_option("--target")->description("The column or formula to model, in its own unit; the time if not given");
    app.add_option("--inputs", options->inputs,
                   "The columns, or formulas such as ranks*threads, that it depends on; the sizes and counts that vary "
                   "if not given");
    app.add_option("--by", options->by,
                   "Columns whose values each get a model; other settings that tell rows apart always do");
    app.add_option("--categories", options->categories, "Inputs whose numbers are only names");
    app.add_option("--method", options->method, "auto, polynomial, scaling, stepwise or trees")->capture_default_str();
    auto* formula =
        app.add_option("--formula", options->formula, "Your own model; its names that are no column are fitted")
            ->excludes("--method");
    add_constant_option(app, options->set)->needs(formula);
    app.add_option("--statistic", options->statistic, "Which of a point's runs to fit: median, min, mean or max")
        ->capture_default_str();
    app.add_option("--hold-out", options->hold_out,
                   "A column, such as the GPU's name, whose groups validation holds out whole");
    auto* predict = app.add_option("--predict", options->predict, "A table of inputs to predict, with 95% intervals");
    auto* report =
        app.add_option("--report", options->report, "constants, coefficients, anova, screening, methods or residuals")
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
  isoscope-cli fit times.csv --formula 'tc*n^3/p + ts*log2(p)' --report constants
  isoscope-cli fit gpus.csv --target ipc --inputs kernel,size,cores,clock --hold-out gpu --method stepwise --report anova)");
    return asking(options);
}

}  // namespace isoscope
