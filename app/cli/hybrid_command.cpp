#include "app/cli/command.hpp"
#include "app/cli/options.hpp"
#include "core/query/hybrid.hpp"

namespace isoscope {

Command hybrid_command(CLI::App& app) {
    const auto options = std::make_shared<HybridQuery>();
    app.add_option("study", options->study, "A study in which each device has run alone")->required();
    app.add_option("--devices", options->devices, "Such as cpu+cuda:0; all of the study's if not given");
    app.add_option("--threads", options->threads,
                   "LIST of the CPU's threads; the most that were measured if not given");
    app.add_option("--sms", options->sms,
                   "LIST of the GPU's multiprocessors; the most that were measured if not given");
    app.add_option("--split", options->split,
                   "stealing, model, or fixed shares such as 30:70; several, with commas between")
        ->capture_default_str();
    add_size_options(app, options->sizes, "LIST of sizes");
    app.add_option("--batch", options->batch, "LIST of batches")->capture_default_str();
    auto* efficiency =
        app.add_option("--efficiency", options->efficiency, "LIST of efficiencies, to find the smallest problem for");
    add_model_options(app, options->kind, options->model);
    auto* verify = add_verify_options(app, options->sweep);
    app.add_flag("--calibrate", options->calibrate,
                 "Make up to eight short runs of the hybrid, from which the model learns its contention")
        ->excludes(efficiency, verify);
    add_selection_options(app, options->selection);
    app.footer(R"(Examples:
  isoscope-cli hybrid my.isoscope --workload fft --n 1024 --calibrate
  isoscope-cli hybrid my.isoscope --workload fft --n 1024 --batch 3000,50000 --threads 6,12 --verify
  isoscope-cli hybrid my.isoscope --workload dft --devices cpu+cuda:0 --sms 16,64 --efficiency 0.5,0.8)");
    return asking(options, [](const HybridQuery& query) { return query.calibrate || query.sweep.verify; });
}

}  // namespace isoscope
