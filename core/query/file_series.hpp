// The series of a file that `scale` reads, with the columns that the user chose as its size, processors and time.
#pragma once

#include "core/analysis/scaling/timed_series.hpp"
#include "core/query/input_file.hpp"
#include "core/space/dataset.hpp"

namespace isoscope {

/// With no size, all points have the size 1.
struct TimingColumns {
    std::string size;
    std::string procs;
    std::string time;
};

class FileSeries {
public:
    /// With `keeps_kinds_apart`, each kind of an FFT's size is a series of its own.
    FileSeries(const InputFile& file, bool keeps_kinds_apart, Warnings& warnings);
    FileSeries(const FileSeries&) = delete;

    struct One {
        TimedSeries timed;
        std::optional<SizeKind> size_kind;
        /// The series' value in each of the columns `by`.
        std::vector<Cell> key;
        /// The row of `data` for each timing.
        std::vector<std::size_t> rows;
    };

    /// The file's own point in a row of `data`.
    const Point& point_at(std::size_t row) const;

    InputPoints input;
    Dataset data;
    TimingColumns columns;
    /// The columns that tell the series apart.
    Names by;
    /// In order of first appearance.
    std::vector<One> all;

private:
    void choose_columns(const TableOptions& given, Warnings& warnings);
    void cast_points(Warnings& warnings);

    /// The points as the series see them, each with the id of the one that it was made from.
    Snapshot cast_;
};

/// Adds a series' rows, each after its key. A column that only some series have is null in the others.
void add_series_rows(Table& all, const Names& by, const std::vector<Cell>& key, const Table& part);

}  // namespace isoscope
