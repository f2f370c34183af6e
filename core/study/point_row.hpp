// A Point as a row of the `points` table.
#pragma once

#include "core/study/point.hpp"

namespace SQLite {
class Database;
class Statement;
}  // namespace SQLite

namespace isoscope {

/// The row that `SELECT * FROM points` has stepped to.
Point read_point(SQLite::Statement& query);

std::optional<Point> find_point(SQLite::Database& db, const std::string& system, const Problem& problem,
                                const Setup& setup);

/// Writes over the row with the point's id, or adds a row if the id is 0. Returns the id.
std::int64_t write_point(SQLite::Database& db, const Point& point);

/// The same, for the table of predictions.
Prediction read_prediction(SQLite::Statement& query);
std::int64_t write_prediction(SQLite::Database& db, const Prediction& prediction);

}  // namespace isoscope
