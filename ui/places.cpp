#include "ui/places.hpp"

namespace isoscope {
namespace {

bool has_points(const Workbench& bench) {
    return !bench.document.own_points().empty();
}

bool has_hybrid(const Workbench& bench) {
    return bench.subject().has_several_devices;
}

bool has_messages(const Workbench& bench) {
    return bench.subject().has_rank_model || bench.subject().built_in;
}

bool has_explanation(const Workbench& bench) {
    return bench.subject().has_causes || bench.subject().counted != nullptr;
}

bool has_runs(const Workbench& bench) {
    return !bench.subject().is_analytic();
}

bool has_scaling(const Workbench& bench) {
    return bench.subject().has_curves;
}

bool has_designs(const Workbench& bench) {
    return bench.subject().has_device_models;
}

bool has_devices(const Workbench& bench) {
    return has_hybrid(bench) || !bench.document.catalogue()->snapshot().peaks.empty();
}

bool has_gather(const Workbench& bench) {
    return has_hybrid(bench) || bench.subject().built_in;
}

constexpr std::array<TabEntry, 16> all_tabs{
    {{Tab::start, Place::data, "Start", "tutorial.md"},
     {Tab::measure, Place::data, "Measure", "measuring.md"},
     {Tab::program, Place::data, "Run my program", "programs.md"},
     {Tab::points, Place::data, "Points", "window.md#get-data", has_points},
     {Tab::explore, Place::explore, "Scaling", "window.md#explore-scaling"},
     {Tab::causes, Place::explore, "Causes", "causes.md", has_explanation},
     {Tab::hybrid, Place::explore, "Hybrid", "hybrids.md#predicting-a-hybrid", has_hybrid},
     {Tab::ranks, Place::explore, "Ranks", "ranks.md", has_messages},
     {Tab::model, Place::models, "Formulas", "models.md"},
     {Tab::fit, Place::models, "Fit", "fitting.md", has_runs},
     {Tab::side_by_side, Place::compare, "Side by side", "window.md#compare-and-design", has_scaling},
     {Tab::compare, Place::compare, "Before and after", "models.md#comparing-runs"},
     {Tab::design, Place::compare, "Design", "hybrids.md#design", has_designs},
     {Tab::devices, Place::compare, "Devices", "devices.md", has_devices},
     {Tab::gather, Place::compare, "Gather", "gather.md", has_gather},
     {Tab::figures, Place::publish, "Figures", "window.md#publish"}}};

}  // namespace

std::span<const TabEntry> tab_entries() {
    return all_tabs;
}

const TabEntry& entry_of(Tab tab) {
    return all_tabs.at(static_cast<std::size_t>(tab));
}

}  // namespace isoscope
