// Which figures an export holds, and what their files are called.
#pragma once

#include <filesystem>
#include <stop_token>

#include "core/figure/figure_types.hpp"

namespace isoscope {

/// With no subject named, an export or a report covers this many of a study's series, the largest.
inline constexpr std::size_t most_exported_series = 12;

struct ExportItem {
    /// Relative, and with no extension: "efficiency-surface", in a folder named for its subject if there are several.
    std::filesystem::path stem;
    Figure figure;
};

/// The view's subject, or else all of them.
std::vector<const Subject*> exported_subjects(const Catalogue& catalogue, const View& view);
/// The view of one of those. Where all are exported, each gets the overlays that can share its chart.
View view_of(const Subject& subject, const Catalogue& catalogue, const View& view);
/// What the limit on series leaves out; empty if nothing.
std::string left_out_of_export(const Catalogue& catalogue, const View& view);

/// The view's figure, or else all that have something to show. Throws InputError, with the reason, if none has.
std::vector<ExportItem> plan_export(const Catalogue& catalogue, const View& view, const std::stop_token& stop = {});

/// About the entries that the view hides or renames, and that no item's legend has.
Warnings unknown_legend_entries(std::span<const ExportItem> items, const View& view);

/// The `isoscope export` command that writes one figure as the view has it.
std::string export_command(const std::filesystem::path& study, const Scene& scene, const std::string& figure);

}  // namespace isoscope
