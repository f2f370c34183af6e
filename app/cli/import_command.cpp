#include "app/cli/command.hpp"

namespace isoscope {

Command import_command(CLI::App& app) {
    struct ImportArguments {
        std::vector<std::string> files;
        std::string study;
        TableOptions table;
    };
    const auto options = std::make_shared<ImportArguments>();
    app.add_option("files", options->files, "Tables, other programs' results, what isoscope-mpi wrote, or studies")
        ->required();
    app.add_option("--study", options->study, "The study to add to; it is created if need be")->required();
    app.add_option("--system", options->table.system,
                   "A name for the machine; the file's own, or its name, if not given");
    add_row_options(app, options->table);
    add_role_options(app, options->table);
    app.footer(R"(Examples:
  isoscope-cli import times.csv --size nx*ny --procs ranks*threads --time wall --where 'plan=measure' --study my.isoscope
  isoscope-cli import latency.txt bandwidth.txt --system cluster --study my.isoscope)");
    return {[options](const Asker& asker) {
        std::optional<Study> study;
        Table table{.columns = {"file", "points_added", "columns", "reproduces"}};
        for (const ImportedFile& file :
             import_files({options->files.begin(), options->files.end()}, options->table,
                          [&]() -> Study& { return study.emplace(Study::open_or_create(options->study)); })) {
            asker.warn_of(file.warnings);
            table.rows.push_back(
                {file.name, std::int64_t{file.points}, text_cell(file.plan), text_cell(join(file.reproduced, ", "))});
        }
        return Answer{table};
    }};
}

}  // namespace isoscope
