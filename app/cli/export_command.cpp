#include "app/cli/command.hpp"
#include "core/analysis/study_table.hpp"
#include "core/base/error.hpp"
#include "core/base/files.hpp"
#include "core/base/text.hpp"
#include "core/study/formats/extrap_writer.hpp"

namespace isoscope {
namespace {

Outcome export_points(const InputFile& file, const std::string& inputs, const std::string& out) {
    if (std::error_code missing; std::filesystem::equivalent(file.path, out, missing))
        throw InputError(out + " is the file that is read: give --out another name");
    Warnings warnings;
    const Input input = file.read_points(warnings);
    const DataTable table = study_table(input.points.value().snapshot, file.path);
    if (table.lines.empty()) throw InputError(file.path + " has no usable points");
    const auto parameters = inputs.empty() ? usual_inputs(table) : split(inputs, ',');
    if (parameters.empty()) throw InputError("name the parameters with --inputs");
    const Variation rest = variation_of(table, parameters);
    auto regions = rest.settings;
    regions.insert(regions.end(), rest.separating.begin(), rest.separating.end());
    std::vector<std::vector<double>> samples;
    for (const std::size_t id : table.lines) {
        auto& seconds = samples.emplace_back();
        for (const Sample& sample : input.points->samples(static_cast<std::int64_t>(id)))
            seconds.push_back(sample.seconds);
    }
    replace_file(out, to_extrap_text(table, samples, parameters, regions));
    warn(warnings);
    return {{{"file", "points", "parameters"}, {{out, std::ssize(samples), join(parameters, ",")}}}};
}

}  // namespace

Command export_command(CLI::App& app) {
    struct Options {
        InputFile file;
        std::string inputs;
        std::string out;
    };
    const auto options = std::make_shared<Options>();
    options->file.add_options(app);
    add_role_options(app, options->file.options, true);
    app.add_option("--inputs", options->inputs,
                   "The columns that are Extra-P's parameters; the counts that vary if not given");
    app.add_option("--out", options->out, "The file to write")->required();
    app.footer("Example:\n  isoscope-cli export my.isoscope --workload dft --where device=cpu --out dft.txt");
    return [options] { return export_points(options->file, options->inputs, options->out); };
}

}  // namespace isoscope
