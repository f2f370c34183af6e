// What a profile says of a device, and the least time that it allows for a problem.
#pragma once

#include "core/analysis/hybrid/solo_models.hpp"
#include "core/base/table.hpp"

namespace isoscope {

struct DevicePeaks {
    std::string system;
    std::string device;
    /// They point into the snapshot.
    std::vector<const Peak*> peaks;
    /// It works in the host's memory, and so transfers nothing.
    bool shares_memory = false;

    /// "system/device"
    std::string id() const { return system + "/" + device; }
    /// Over all sizes and widths; NaN if it was not measured.
    double best(std::string_view test) const;
    double bandwidth() const { return std::fmax(best("read"), std::fmax(best("write"), best("copy"))); }
    /// The columns that a fit can take as inputs.
    std::vector<std::pair<std::string, double>> inputs() const;
    /// The roofline: a launch, the pinned transfers, and the longer of the work at its peak and the buffers at the
    /// bandwidth. NaN if the work is not counted in FLOP, or a peak is missing.
    double least_seconds(const Series& series, double size) const;
};

std::vector<DevicePeaks> profiled_devices(const Snapshot& snapshot);
Table peak_table(std::span<const Peak> peaks);

/// A device that has a profile and no runs, at the best that its peaks allow.
struct BoundModel {
    std::string system;
    SoloModel solo;
};
std::vector<BoundModel> bound_models(const Snapshot& snapshot, std::span<const SoloModels* const> catalogue);

}  // namespace isoscope
