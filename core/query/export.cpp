#include "core/query/export.hpp"

#include "core/analysis/tables/point_dataset.hpp"
#include "core/base/error.hpp"
#include "core/base/files.hpp"
#include "core/base/text.hpp"
#include "core/import/formats/extrap_writer.hpp"

namespace isoscope {

Answer answer(const ExportQuery& query, const Asker& asker) {
    const auto& [file, inputs, out] = query;
    if (std::error_code missing; std::filesystem::equivalent(file.path, out, missing))
        throw InputError(out + " is the file that is read: give --out another name");
    Warnings warnings;
    const InputPoints input = file.read(warnings, true);
    file.refuse_roles(input.plan);
    const Dataset table = dataset_of(input.snapshot, file.path);
    if (table.lines.empty()) throw InputError(file.path + " has no usable points");
    const auto parameters = inputs.empty() ? usual_inputs(table) : split(inputs, ',');
    if (parameters.empty()) throw InputError("name the parameters with --inputs");
    const Variation rest = variation_of(table, parameters);
    auto regions = rest.settings;
    regions.insert(regions.end(), rest.separating.begin(), rest.separating.end());
    std::vector<std::vector<double>> samples;
    for (const std::size_t id : table.lines) {
        auto& seconds = samples.emplace_back();
        for (const Sample& sample : input.samples.at(static_cast<std::int64_t>(id))) seconds.push_back(sample.value);
    }
    replace_file(out, to_extrap_text(table, samples, parameters, regions));
    asker.warn_of(warnings);
    return {{{"file", "points", "parameters"}, {{out, std::ssize(samples), join(parameters, ",")}}}};
}

}  // namespace isoscope
