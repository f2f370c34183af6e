// The typed formulas of a study's file.
#pragma once

#include "core/base/typed_formula.hpp"

namespace SQLite {
class Database;
}

namespace isoscope {

using NamedFormulas = std::map<std::string, TypedFormula>;

NamedFormulas read_formulas(SQLite::Database& db);
void write_formula(SQLite::Database& db, const std::string& name, const TypedFormula& formula);
void erase_formula(SQLite::Database& db, const std::string& name);

/// A formula whose name another one has gets the name of its `source` as well.
void add_formulas(NamedFormulas& ours, const NamedFormulas& theirs, const std::string& source);

}  // namespace isoscope
