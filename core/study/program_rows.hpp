// The programs of a study's file.
#pragma once

#include "core/study/program.hpp"

namespace SQLite {
class Database;
}

namespace isoscope {

NamedPrograms read_programs(SQLite::Database& db);
/// Returns the name that it is stored under, as `add_program` does.
std::string store_program(SQLite::Database& db, const std::string& name, const Program& program);

}  // namespace isoscope
