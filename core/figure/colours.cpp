#include "core/figure/colours.hpp"

#include <fmt/format.h>

#include "core/figure/devices/compared_devices.hpp"
#include "core/model/timing/causes.hpp"

namespace isoscope {
namespace {

using Colours = std::map<std::string, int>;

Colours own_colours(const Scene& scene, bool has_devices) {
    Colours colours;
    const auto& about = scene.about();
    // The largest machine and size are drawn most often, so they get the first colour.
    for (auto colour = static_cast<int>(scene.curve_machines.size()); const std::size_t machine : scene.curve_machines)
        colours.try_emplace(about.machines[machine].label, --colour);
    for (int colour = 0; const Machine& machine : about.machines) colours.try_emplace(machine.label, colour++);
    for (auto colour = static_cast<int>(scene.curve_sizes.size()); const double size : scene.curve_sizes)
        colours.try_emplace(about.size_label(size), --colour);
    colours.try_emplace(about.size_label(scene.size), static_cast<int>(scene.curve_sizes.size()));
    for (int colour = 0; const double target : usual_efficiencies)
        colours.try_emplace(efficiency_label(target), colour++);
    colours.try_emplace(efficiency_label(scene.target), static_cast<int>(usual_efficiencies.size()));
    for (int colour = 0; const char* cause : cause_names) colours.try_emplace(cause, colour++);
    if (!has_devices) return colours;
    for (int colour = 0; const ComparedDevice& device : compared_devices(scene))
        colours.try_emplace(device.label, colour++);
    return colours;
}

}  // namespace

std::string efficiency_label(double efficiency) {
    return fmt::format("E = {:g}", efficiency);
}

void keep_colours(Figure& figure, const Scene& scene, bool has_devices) {
    constexpr int count = palette_size;
    const Colours own = own_colours(scene, has_devices);
    if (std::ranges::none_of(figure.traces, [&](const Trace& trace) { return own.contains(trace.name); })) return;
    Colours given;
    std::set<int> taken;
    for (const bool has_own : {true, false}) {
        for (const Trace& trace : figure.traces) {
            if (trace.style == Trace::Style::guide || own.contains(trace.name) != has_own || given.contains(trace.name))
                continue;
            int colour = has_own ? own.at(trace.name) : trace.colour;
            while (std::ssize(taken) < count && taken.contains(colour % count)) ++colour;
            taken.insert(colour % count);
            given[trace.name] = colour;
        }
    }
    for (Trace& trace : figure.traces) {
        if (given.contains(trace.name)) trace.colour = given.at(trace.name);
    }
}

}  // namespace isoscope
