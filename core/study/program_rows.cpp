#include "core/study/program_rows.hpp"

#include <nlohmann/json.hpp>

#include "core/base/error.hpp"
#include "core/study/statement.hpp"

namespace isoscope {

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE_WITH_DEFAULT(Program, words, environment, prepare, time_file, time_from, time_unit,
                                                match, phases, expect, accept, folder, build, work, before, input,
                                                sizes, size_names, inherited, generation)

NamedPrograms read_programs(SQLite::Database& db) {
    NamedPrograms all;
    for (SQLite::Statement query(db, "SELECT name, definition FROM programs"); query.executeStep();)
        all[query.getColumn(0).getString()] = nlohmann::json::parse(query.getColumn(1).getString()).get<Program>();
    return all;
}

std::string store_program(SQLite::Database& db, const std::string& name, const Program& program) try {
    NamedPrograms known = read_programs(db);
    std::string stored = add_program(known, name, program);
    execute(db, "REPLACE INTO programs VALUES (?,?)", stored, nlohmann::json(known.at(stored)).dump());
    return stored;
} catch (const nlohmann::json::type_error&) {
    throw InputError("a study can keep a command only if that is UTF-8 text");
}

}  // namespace isoscope
