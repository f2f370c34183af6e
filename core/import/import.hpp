// Any file that holds points: a study, the lines of isoscope-mpi, another program's results, or a user's table.
#pragma once

#include "core/import/table_points.hpp"
#include "core/study/study.hpp"

namespace isoscope {

/// Of any file but a study. Throws InputError for all that is wrong, before it hands over a point.
TablePoints text_points(std::string_view text, const std::string& source, const TableOptions& options);

/// The points as a study would hold them, with each one's samples by its id. Those that have no id are numbered from 1.
struct LoosePoints {
    Snapshot snapshot;
    std::map<std::int64_t, std::vector<Sample>> samples;
};
LoosePoints collect(const RecordingSource& source, bool with_samples = false);

/// Tables with the same headings and unit become one, so that one plan sees all their rows.
void join_table(std::vector<DataTable>& tables, DataTable table);

struct ImportedFile {
    /// Files that were joined have commas between their names.
    std::string name;
    /// The points that were added or gained samples.
    int points = 0;
    /// The options that state its import plan.
    std::string plan;
    Warnings warnings;
    Names reproduced = {};
};

/// Tables of one layout are one system. All are read first, so that a bad one changes nothing. `open` gives the study
/// once that is so.
std::vector<ImportedFile> import_files(const std::vector<std::filesystem::path>& files, const TableOptions& options,
                                       const std::function<Study&()>& open);

}  // namespace isoscope
