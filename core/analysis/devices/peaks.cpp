#include "core/analysis/devices/peaks.hpp"

#include <algorithm>

#include "core/base/value_list.hpp"

namespace isoscope {

double DevicePeaks::best(std::string_view test) const {
    double value = NAN;
    for (const Peak* peak : peaks) {
        if (peak->test == test) value = std::fmax(value, peak->value.value_or(NAN));
    }
    return value;
}

std::vector<std::pair<std::string, double>> DevicePeaks::inputs() const {
    return {{"peak_f32", best("f32")},
            {"peak_f64", best("f64")},
            {"peak_int32", best("int32")},
            {"peak_bandwidth", bandwidth()},
            {"peak_upload_cost", shares_memory ? 0 : 1 / best("upload-pinned")},
            {"peak_download_cost", shares_memory ? 0 : 1 / best("download-pinned")},
            {"peak_launch_cost", device.starts_with("cpu") ? 0 : best("launch")}};
}

double DevicePeaks::least_seconds(const Series& series, double size) const {
    const Problem problem = series.problem_at(size);
    const auto [in, written, plans] = series.workload().footprint(problem);
    const double out = problem.placement == Placement::in_place ? in : written;
    const double computing = series.work(size) / best(to_string(problem.precision));
    if (series.workload().work_unit != "FLOP" || std::isnan(computing + bandwidth())) return NAN;
    const double kernel = std::max(computing, (in + out) / bandwidth());
    if (device.starts_with("cpu")) return kernel;
    if (shares_memory) return best("launch") + kernel;
    // A problem that divides can overlap its stages.
    const double upload = in / best("upload-pinned");
    const double download = out / best("download-pinned");
    const bool overlaps = series.units(size) > 1 && !std::isnan(upload + download);
    return best("launch") + (overlaps ? std::max({upload, kernel, download}) : upload + kernel + download);
}

std::vector<DevicePeaks> profiled_devices(const Snapshot& snapshot) {
    std::vector<DevicePeaks> devices;
    for (const Peak& peak : snapshot.peaks) {
        auto known = std::ranges::find(devices, peak.system + "/" + peak.device, &DevicePeaks::id);
        if (known == devices.end())
            known = devices.insert(
                known, {peak.system, peak.device, {}, snapshot.system(peak.system).kind_of(peak.device) != "discrete"});
        known->peaks.push_back(&peak);
    }
    return devices;
}

Table peak_table(std::span<const Peak> peaks) {
    Table table{
        .columns = {"system", "device", "test", "bytes", "width", "value", "unit", "status", "reason", "measured_at"},
        .summary = {{"origin", to_string(Origin::measured)}}};
    for (const Peak& peak : peaks)
        table.rows.push_back({text_cell(peak.system), peak.device, peak.test, count_cell(peak.bytes),
                              count_cell(peak.width), peak.value ? Cell{*peak.value} : Cell{}, peak.unit, peak.status,
                              text_cell(peak.reason), peak.measured_at});
    return table;
}

std::vector<BoundModel> bound_models(const Snapshot& snapshot, std::span<const SoloModels* const> catalogue) {
    const Series& series = catalogue.front()->series;
    const double least = series.size_of(series.points.front()->problem);
    const double most = std::max(2 * least, series.size_of(series.points.back()->problem));
    std::vector<BoundModel> models;
    for (const DevicePeaks& device : profiled_devices(snapshot)) {
        const auto has_run = [&](const SoloModels* measured) {
            return measured->series.system == device.system &&
                   std::ranges::any_of(measured->solos, [&](const SoloModel& solo) {
                       return solo.setup.device == device.device && solo.curve;
                   });
        };
        if (std::ranges::any_of(catalogue, has_run) || std::isnan(device.least_seconds(series, least))) continue;
        const DeviceName name = DeviceSet(device.device).front();
        const Hardware hardware(snapshot.system(device.system), name);
        SoloModel solo{.setup = solo_setup(device.device, name.is_cpu() ? hardware.whole_count : 0),
                       .least_size = least,
                       .most_size = most,
                       .is_extrapolated = true,
                       .is_from_peaks = true,
                       .hardware = hardware};
        std::vector<TimeCurve::Node> nodes{{0, name.is_cpu() ? 0 : device.best("launch")}};
        for (const double between : geometric_grid(least, most, 64)) {
            const double size = std::round(between);
            if (series.work(size) <= nodes.back().work) continue;
            nodes.push_back({series.work(size), device.least_seconds(series, size)});
            solo.marked_speed = solo.best_rate = std::max(solo.best_rate, nodes.back().work / nodes.back().seconds);
        }
        solo.curve.emplace(std::move(nodes));
        models.push_back({device.system, std::move(solo)});
    }
    return models;
}

}  // namespace isoscope
