#include "app/cli/command.hpp"
#include "app/cli/options.hpp"
#include "core/query/explain.hpp"

namespace isoscope {

Command explain_command(CLI::App& app) {
    const auto options = std::make_shared<ExplainQuery>();
    app.add_option("study", options->file.path, "A study that was made with run --explain, or has transforms on ranks")
        ->required();
    app.add_option("--n", options->n, "LIST of sizes; those that were explained if not given");
    app.add_option("--p", options->p,
                   "LIST of counts of processors; likewise. The causes at any other point are predicted");
    app.add_option(
           "--by", options->by,
           "cause, place, pop (POP's metrics), traffic (the busiest rank's counts) or messages (those by place)")
        ->capture_default_str();
    app.add_option("--where", options->file.options.where, "A condition such as build=new; may be repeated")
        ->allow_extra_args(false);
    add_selection_options(app, options->file.selection);
    app.footer(R"(Examples:
  isoscope-cli explain my.isoscope --n 4096 --p 16
  isoscope-cli explain my.isoscope --by place)");
    return asking(options);
}

}  // namespace isoscope
