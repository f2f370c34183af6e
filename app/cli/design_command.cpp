#include "app/cli/command.hpp"
#include "app/cli/options.hpp"
#include "core/query/design.hpp"

namespace isoscope {

Command design_command(CLI::App& app) {
    const auto options = std::make_shared<DesignQuery>();
    app.add_option("study", options->study,
                   "A study in which each device has run alone; all its systems are the catalogue")
        ->required();
    app.add_option("--overlay", options->others, "Another study, whose devices join the catalogue")
        ->allow_extra_args(false);
    app.add_option("--efficiency", options->efficiency, "The efficiency to hold")->required();
    add_size_options(app, options->sizes, "The problem's size; for fft, the size of each transform");
    app.add_option("--batch", options->batch, "For fft, the problem's size");
    app.add_option("--deadline", options->request.deadline_seconds, "Seconds to finish within")
        ->check(seconds_from(1e-9, 1e9));
    app.add_option("--most-gpus", options->request.most_gpus, "The most GPUs to use")
        ->capture_default_str()
        ->check(CLI::Range(0, 64));
    app.add_option("--price", options->prices, "[SYSTEM/]DEVICE=NUMBER, for a whole device; once for each")
        ->allow_extra_args(false);
    app.add_option("--power", options->watts, "The same, in watts")->allow_extra_args(false);
    app.add_option("--from", options->request.from, "The id of the configuration that growth is counted from");
    app.add_option("--to", options->to, "List only this id, and that one");
    app.add_flag("--whole-devices", options->request.whole_devices, "Use each device whole, or not at all");
    app.add_flag("--all", options->all, "Also list the configurations that do not hold");
    app.add_flag("--with-peaks", options->with_peaks,
                 "Add devices that have only a profile, at the best that it allows");
    add_model_options(app, options->kind, options->model);
    add_verify_options(app, options->sweep);
    add_selection_options(app, options->selection);
    app.footer(R"(Examples:
  isoscope-cli design my.isoscope --workload dft --efficiency 0.8 --n 2^16 --most-gpus 4
  isoscope-cli design my.isoscope --workload dft --efficiency 0.8 --deadline 0.001 --price cpu=2000 --price cuda:0=30000
  isoscope-cli design my.isoscope --workload dft --efficiency 0.8 --from cpu-4 --to cpu-16+cuda:0-132 --verify)");
    return asking(options, [](const DesignQuery& query) { return query.sweep.verify; });
}

}  // namespace isoscope
