#include "core/figure/export_plan.hpp"

#include <fmt/format.h>

#include "core/base/error.hpp"
#include "core/base/text.hpp"

namespace isoscope {

std::vector<const Subject*> exported_subjects(const Catalogue& catalogue, const View& view) {
    if (view.has(option::subject)) return {&catalogue.find(view[option::subject])};
    std::vector<const Subject*> subjects;
    for (const Subject& subject : catalogue.subjects()) {
        if (subject.series_rank < most_exported_series) subjects.push_back(&subject);
    }
    return subjects;
}

View view_of(const Subject& subject, const Catalogue& catalogue, const View& view) {
    View own = view;
    own.set(option::subject, subject.id);
    if (view.has(option::subject)) return own;
    Names overlays = view[option::with];
    std::erase_if(overlays, [&](const std::string& id) { return !catalogue.find(id).can_share_chart_with(subject); });
    own.set_list(option::with, overlays);
    return own;
}

std::string left_out_of_export(const Catalogue& catalogue, const View& view) {
    const bool is_general = view.has(option::figure) && find_figure_type(view[option::figure]).is_general;
    if (view.has(option::subject) || is_general || catalogue.all_series().size() <= most_exported_series) return {};
    return fmt::format("Only the {} largest of the study's {} series of points are drawn; name a subject for another.",
                       most_exported_series, catalogue.all_series().size());
}

std::vector<ExportItem> plan_export(const Catalogue& catalogue, const View& view, const std::stop_token& stop) {
    const FigureType* only = view.has(option::figure) ? &find_figure_type(view[option::figure]) : nullptr;
    std::vector<ExportItem> items;
    std::string why_none;
    const auto subjects = exported_subjects(catalogue, view);
    for (const Subject* subject : subjects) {
        const Scene scene(catalogue, view_of(*subject, catalogue, view));
        for (const FigureType& type : figure_types()) {
            if (only != nullptr ? &type != only : type.is_slice && scene.overlays.empty()) continue;
            if (type.is_general && subject != subjects.front()) continue;
            const bool wants_fits = !subject->has_curves || (subject->is_only_points() && subject->device.empty());
            if (only == nullptr && type.is_fit && !wants_fits) continue;
            if (stop.stop_requested()) throw Cancelled();
            Figure figure = build_figure(scene, type.name);
            if (figure.why_empty.empty()) {
                items.push_back(
                    {std::filesystem::path(view.has(option::subject) || type.is_general ? "" : subject->id) / type.name,
                     std::move(figure)});
            } else {
                why_none = fmt::format("{} of {}: {}", type.name, subject->id, figure.why_empty);
            }
        }
    }
    if (items.empty()) throw InputError(why_none);
    return items;
}

Warnings unknown_legend_entries(std::span<const ExportItem> items, const View& view) {
    std::set<std::string> hideable;
    Names renamings = view[option::legend];
    for (const ExportItem& item : items) {
        for (const LegendEntry& entry : legend(item.figure)) {
            if (entry.can_hide) hideable.insert(entry.name);
            std::erase_if(renamings,
                          [&](const std::string& renaming) { return renaming.starts_with(entry.name + "="); });
        }
    }
    auto unknown = view[option::hide];
    std::erase_if(unknown, [&](const std::string& name) { return hideable.contains(name); });
    const std::string known =
        hideable.empty() ? "none" : join(thinned(Names(hideable.begin(), hideable.end()), 20), "; ");
    Warnings warnings;
    if (!unknown.empty())
        warnings.push_back(fmt::format("there is no '{}' to hide: the entries that can be hidden are {}",
                                       join(unknown, "' or '"), known));
    if (!renamings.empty())
        warnings.push_back(fmt::format("'{}' renames nothing: write ENTRY=WORDS, where the entries are {}",
                                       join(renamings, "' or '"), known));
    return warnings;
}

std::string export_command(const std::filesystem::path& study, const Scene& scene, const std::string& figure) {
    View view = scene.view.of_figure(figure);
    view.set(option::subject, scene.entry.id);
    if (!figure.starts_with("gather") && view[option::gather] != GatherMode::network) view.set(option::network, "");
    return fmt::format("isoscope export{} --out figures --format pdf{}",
                       study.empty() ? "" : " " + shell_quote(study.string()), view.arguments());
}

}  // namespace isoscope
