#include "app/parameter_options.hpp"

namespace isoscope {
namespace {

std::string with_choices(const Parameter& parameter) {
    return parameter.choices.empty() ? parameter.help : parameter.help + ": " + join(parameter.choices, ", ");
}

}  // namespace

CLI::Option* add_sweep_option(CLI::App& app, const Parameter& parameter, SweepRequest& request) {
    std::string& list = request.try_emplace(parameter.name, parameter.usual).first->second;
    return app.add_option("--" + parameter.option, list, with_choices(parameter))
        ->capture_default_str()
        ->type_name(parameter.most > 0 ? "LIST" : "WORD,...");
}

std::vector<CLI::Option*> add_sweep_options(CLI::App& app, SweepRequest& request) {
    std::vector<CLI::Option*> options;
    for (const Parameter& parameter : parameters()) {
        if (parameter.is_swept()) options.push_back(add_sweep_option(app, parameter, request));
    }
    return options;
}

void add_selection_options(CLI::App& app, Selection& selection) {
    for (const PointColumn& column : selection_columns()) {
        const Parameter* declared = find_parameter(column.name);
        app.add_option("--" + (declared != nullptr ? declared->option : column.name), selection[column.name],
                       declared != nullptr ? with_choices(*declared) : column.meaning)
            ->group("Choosing among a study's points");
    }
}

}  // namespace isoscope
