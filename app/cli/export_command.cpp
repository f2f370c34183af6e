#include "app/cli/command.hpp"
#include "app/cli/options.hpp"
#include "core/query/export.hpp"

namespace isoscope {

Command export_command(CLI::App& app) {
    const auto options = std::make_shared<ExportQuery>();
    add_file_options(app, options->file);
    add_role_options(app, options->file.options);
    app.add_option("--inputs", options->inputs,
                   "The columns that are Extra-P's parameters; the counts that vary if not given");
    app.add_option("--out", options->out, "The file to write")->required();
    app.footer("Example:\n  isoscope-cli export my.isoscope --workload dft --where device=cpu --out dft.txt");
    return asking(options);
}

}  // namespace isoscope
