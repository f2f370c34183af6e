#include "core/figure/causes/cause_sections.hpp"

#include <fmt/format.h>

#include "core/analysis/causes/cause_tables.hpp"
#include "core/analysis/causes/causes_text.hpp"
#include "core/figure/causes/cause_figures.hpp"

namespace isoscope {
namespace {

constexpr std::size_t most_listed_places = 12;

Table ranked_places(std::span<const Breakdown> run) {
    const Table all = place_table(run);
    Table table{.columns = {"share", "seconds", "cause", "place", "source"}};
    for (const auto& row : std::span(all.rows).first(std::min(all.rows.size(), most_listed_places))) {
        const auto cell = [&](const char* name) { return row[all.column(name)]; };
        const std::string where = exact_text(cell("where"));
        table.rows.push_back({fmt::format("{:.1f}%", 100 * number_in(cell("share")).value_or(0)), cell("seconds"),
                              cell("cause"), (where == "in" ? "" : where + " ") + exact_text(cell("place")),
                              cell("source")});
    }
    return table;
}

std::vector<Section> describe_counts(const Scene& scene) {
    const CountedSeries& series = *scene.entry.counted;
    Section formula{"Cost formula", {scene.about().source}, scene.about().formulas};
    return {formula,
            {"Counts of the busiest rank",
             {"Messages and bytes are those sent point to point. A collective is counted by its hypercube algorithm."},
             {},
             traffic_table(series, {}, {}, false)}};
}

}  // namespace

std::vector<Section> describe_causes(const Scene& scene) {
    if (scene.entry.counted != nullptr) return describe_counts(scene);
    if (!scene.entry.has_causes) return {};
    const auto subject = timings_of(scene);
    const auto found = find_causes(*subject, scene.size, scene.about().machines[scene.machine].p);
    if (!found) return {};
    std::vector<Section> sections{{"Where the time goes", {to_text(*found, subject->about())}}};
    if (Table places = ranked_places(breakdowns_at(*subject, {found->size}, {found->p})); !places.rows.empty())
        sections.push_back({.heading = "Places, by lost time", .table = std::move(places)});
    sections.push_back({.heading = "POP metrics", .table = pop_table(breakdowns_at(*subject, {found->size}, {}))});
    if (found->explanation) sections.push_back({"", {probe_remarks(*found->explanation)}});
    return sections;
}

}  // namespace isoscope
