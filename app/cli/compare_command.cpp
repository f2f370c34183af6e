#include "app/cli/command.hpp"
#include "app/cli/options.hpp"
#include "core/query/compare.hpp"

namespace isoscope {

Command compare_command(CLI::App& app) {
    const auto options = std::make_shared<CompareQuery>();
    app.add_option("before", options->before, "A study or a file of times; with --study, a system")->required();
    app.add_option("after", options->after, "The same, after the change");
    app.add_option("--vary", options->vary,
                   "NAME=A,B: compare two values of a parameter, or two workloads, of one file");
    app.add_option("--study", options->file.path, "The study that holds both systems");
    app.add_option("--fail-if-slower", options->fail_if_slower,
                   "End with status 1 if a point is surely slower by more than this fraction")
        ->check(CLI::Range(0.0, 1e6));
    add_row_options(app, options->file.options);
    add_role_options(app, options->file.options);
    add_selection_options(app, options->file.selection);
    app.add_option("--before-system", options->before_system, "The one system of the first file to compare")
        ->excludes("--study");
    app.add_option("--after-system", options->after_system, "The one system of the second")->excludes("--study");
    app.footer(R"(The ratio is the time after over the time before, with a 95% interval.

Examples:
  isoscope-cli compare builds.isoscope --vary build=old,new
  isoscope-cli compare main.csv branch.csv --fail-if-slower 0.05
  isoscope-cli compare gcc clang --study compilers.isoscope)");
    return asking(options);
}

}  // namespace isoscope
