// Speedup, efficiency and isoefficiency from times at several sizes and counts of processors.
#pragma once

#include "core/analysis/tables/table_input.hpp"
#include "core/query/input_file.hpp"
#include "core/query/query.hpp"

namespace isoscope {

struct ScaleQuery {
    InputFile file;
    std::string efficiency;
    double baseline = 0;
    /// Weak scaling, with work as a formula over n, p and the columns.
    bool weak = false;
    std::string work = {};
    /// A LIST of the counts of processors to find the required size at.
    std::string p = {};
    /// The model to solve on, in place of the one that is searched for, and the constants in it that are known.
    std::string formula = {};
    Names set = {};
};

/// A file's times by size and processors.
struct FileTimings {
    InputPoints input;
    Dataset data = {};
    TimingColumns columns = {};
    /// The columns that tell the series apart.
    Names by = {};
    std::vector<TimedSeries> all_series = {};
};
FileTimings timings_of(const InputFile& file, Warnings& warnings);

/// Adds a series' rows, each after its key. A column that only some series have is null in the others.
void add_series_rows(Table& all, const Names& by, const std::vector<Cell>& key, const Table& part);

Answer answer(const ScaleQuery& query, const Asker& asker = {});

}  // namespace isoscope
