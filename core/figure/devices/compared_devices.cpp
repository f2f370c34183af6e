#include "core/figure/devices/compared_devices.hpp"

#include <algorithm>
#include <array>

#include <fmt/format.h>

#include "core/base/error.hpp"
#include "core/base/text.hpp"
#include "core/figure/design/design_figures.hpp"

namespace isoscope {

std::vector<ComparedDevice> comparable_devices(const Scene& scene) {
    const Catalogue& catalogue = scene.catalogue;
    std::vector<ComparedDevice> devices;
    const auto entry = [&](const std::string& system, const std::string& device) -> ComparedDevice& {
        const auto known = std::ranges::find(devices, system + "/" + device, &DevicePeaks::id);
        return known != devices.end() ? *known : devices.emplace_back(ComparedDevice{{system, device}, device});
    };
    const bool has_runs = scene.entry.has_device_models;
    for (const Series* series : has_runs ? design_series(catalogue, scene.entry) : std::vector<const Series*>{}) {
        const auto models = catalogue.models(*series, scene.view);
        for (const SoloModel& solo : models->solos) {
            ComparedDevice& device = entry(models->series.system, solo.setup.device.name());
            device.runs = solo.points;
            device.fraction = models->fraction_of(solo);
            device.times.clear();
            for (const Point* run : solo.points) device.times[models->series.size_of(run->problem)] = run->time.median;
        }
    }
    for (const DevicePeaks& profiled : profiled_devices(catalogue.snapshot()))
        entry(profiled.system, profiled.device).peaks = profiled.peaks;
    const bool are_apart = !devices.empty() && std::ranges::count(devices, devices.front().system,
                                                                  &DevicePeaks::system) < std::ssize(devices);
    for (ComparedDevice& device : devices) {
        const Facts& facts = catalogue.snapshot().system(device.system).facts;
        const auto name = facts.find(device.device.starts_with("cpu") ? "cpu" : device.device);
        device.label = (are_apart ? device.id() : device.device) + (name == facts.end() ? "" : ", " + name->second);
    }
    return devices;
}

std::vector<ComparedDevice> compared_devices(const Scene& scene) {
    const auto all = comparable_devices(scene);
    const std::array wanted{scene.view[option::first_device], scene.view[option::second_device]};
    std::vector<ComparedDevice> two;
    for (const std::string& id : wanted) {
        const auto found = std::ranges::find_if(all, [&](const ComparedDevice& device) {
            if (!id.empty())
                return device.id() == id ||
                       (device.device == id && std::ranges::count(all, id, &DevicePeaks::device) == 1);
            return std::ranges::count(wanted, device.id()) + std::ranges::count(wanted, device.device) +
                       std::ranges::count(two, device.id(), &DevicePeaks::id) ==
                   0;
        });
        if (found != all.end()) two.push_back(*found);
        if (found != all.end() || id.empty()) continue;
        std::vector<std::string> ids;
        for (const ComparedDevice& device : all) ids.push_back(device.id());
        throw InputError(
            fmt::format("'{}' is none of the devices that have a profile or ran this: {}", id, join(ids, ", ")));
    }
    if (two.size() == 2 && two[0].id() == two[1].id()) throw InputError("choose two different devices");
    return two;
}

}  // namespace isoscope
