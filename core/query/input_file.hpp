// A file that a command reads: a study, another program's results, or a user's table. Each gives points, by the path
// that `import` takes.
#pragma once

#include "core/analysis/ranks/link_costs.hpp"
#include "core/import/import.hpp"
#include "core/study/selection.hpp"

namespace isoscope {

/// A file's points, one at a time, since there may be a million.
struct OpenFile {
    RecordingSource points;
    /// A study's profiles, and its systems.
    Snapshot rest = {};
    /// Of a table.
    std::optional<TableOptions> plan = {};
    /// The conditions that are on the columns of points, and so are still to be applied.
    Filter filter = {};
    /// As `TablePoints` has it.
    Names reproduced = {};
};

struct InputPoints : LoosePoints {
    std::optional<TableOptions> plan;
    Names reproduced = {};
};

struct InputFile {
    std::string path;
    Selection selection;
    TableOptions options;

    /// A study's samples are read only if they are wanted.
    OpenFile open(Warnings& warnings, bool with_samples = false) const;
    /// Narrowed by the options.
    InputPoints read(Warnings& warnings, bool with_samples = false) const;
    /// Throws InputError if the options name columns, and there was no table to plan for.
    void refuse_roles(const std::optional<TableOptions>& plan) const;
};

Snapshot read_study(const std::string& path, const Selection& selection);
/// From OSU results, or from studies that have those or exchanges. `system` chooses among a study's.
LinkCosts read_link_costs(const std::vector<std::string>& paths, const std::string& system, Precision precision);

}  // namespace isoscope
