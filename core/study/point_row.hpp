// A Point as a row of the `points` table.
#pragma once

#include <memory>

#include "core/study/point.hpp"

namespace SQLite {
class Database;
class Statement;
}  // namespace SQLite

namespace isoscope {

/// The row that `SELECT * FROM points` has stepped to.
Point read_point(SQLite::Statement& query);

/// The statements are prepared once, for a million points.
class PointRows {
public:
    explicit PointRows(SQLite::Database& db);
    ~PointRows();

    std::optional<Point> find(const std::string& system, const Problem& problem, const Setup& setup);
    /// Writes over the row with the point's id, or adds a row if the id is 0. Returns the id.
    std::int64_t write(const Point& point);
    std::vector<Sample> samples(std::int64_t point_id);
    void add_samples(std::int64_t point_id, std::int64_t position, const std::vector<Sample>& added);

private:
    struct Statements;

    SQLite::Database& db_;
    std::unique_ptr<Statements> statements_;
};

/// A row of the table of predictions, likewise.
Prediction read_prediction(SQLite::Statement& query);
std::int64_t write_prediction(SQLite::Database& db, const Prediction& prediction);

std::vector<Peak> read_peaks(SQLite::Database& db);
/// A peak takes the place of the same test's, unless that is newer, or has a value where this has none.
void write_peak(SQLite::Database& db, const Peak& peak);

}  // namespace isoscope
