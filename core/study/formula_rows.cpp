#include "core/study/formula_rows.hpp"

#include <cmath>

#include <SQLiteCpp/SQLiteCpp.h>

#include "core/study/statement.hpp"
#include "core/study/stored_values.hpp"

namespace isoscope {

NamedFormulas read_formulas(SQLite::Database& db) {
    NamedFormulas all;
    for (SQLite::Statement query(db, "SELECT name, time, serial, constants FROM formulas"); query.executeStep();) {
        TypedFormula& formula = all[query.getColumn(0).getString()];
        formula = {query.getColumn(1).getString(), query.getColumn(2).getString()};
        for (const auto& [name, value] : stored_settings(query.getColumn(3).getString()))
            formula.constants[name] = number_in(value).value_or(NAN);
    }
    return all;
}

void write_formula(SQLite::Database& db, const std::string& name, const TypedFormula& formula) {
    Settings constants;
    for (const auto& [constant, value] : formula.constants) constants.set(constant, number_cell(value));
    execute(db, "REPLACE INTO formulas VALUES (?,?,?,?)", name, formula.time, formula.serial, to_stored(constants));
}

void erase_formula(SQLite::Database& db, const std::string& name) {
    execute(db, "DELETE FROM formulas WHERE name = ?", name);
}

void add_formulas(NamedFormulas& ours, const NamedFormulas& theirs, const std::string& source) {
    for (const auto& [name, formula] : theirs) {
        std::string free = name;
        while (ours.try_emplace(free, formula).first->second != formula) free += " (" + source + ")";
    }
}

}  // namespace isoscope
