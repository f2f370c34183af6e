#include "app/cli/command.hpp"
#include "app/cli/options.hpp"
#include "core/query/show.hpp"

namespace isoscope {

Command show_command(CLI::App& app) {
    const auto options = std::make_shared<ShowQuery>();
    add_file_options(app, options->file);
    add_role_options(app, options->file.options);
    app.add_option("--filter", options->filter, "Words and comparisons that must all hold, such as 'dft n>=2^10'");
    auto* systems = app.add_flag("--systems", options->systems, "The machines and their software, not the points");
    auto* peaks = app.add_flag("--peaks", options->peaks, "The devices' profiles")->excludes(systems);
    app.add_flag("--samples", options->samples, "Every raw sample")->excludes(systems, peaks);
    app.add_flag("--raw", options->raw, "A file's rows as they are read, not its points")->excludes("--where");
    app.footer(R"(Examples:
  isoscope-cli show my.isoscope --workload dft
  isoscope-cli show my.isoscope --where device=cuda:0 --samples --format csv
  isoscope-cli show times.csv --procs ranks*threads --time wall)");
    return asking(options);
}

}  // namespace isoscope
