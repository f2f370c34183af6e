// The window's pages, grouped into the five places of a researcher's work.
#pragma once

#include <span>

#include "ui/state/workbench.hpp"

namespace isoscope {

enum class Place { data, explore, models, compare, publish };
inline constexpr std::array place_names{"Get data", "Explore scaling", "Models", "Compare and design", "Publish"};

/// In the order in which they are offered.
enum class Tab {
    start,
    measure,
    program,
    points,
    explore,
    causes,
    hybrid,
    ranks,
    model,
    fit,
    side_by_side,
    compare,
    design,
    devices,
    gather,
    figures
};

struct TabEntry {
    Tab tab;
    Place place;
    const char* label;
    /// The manual's page and heading that Help opens.
    const char* topic;
    /// Whether the page has anything to show for the open study and the chosen subject. Null means always.
    bool (*applies)(const Workbench&) = nullptr;
};

std::span<const TabEntry> tab_entries();
const TabEntry& entry_of(Tab tab);

}  // namespace isoscope
