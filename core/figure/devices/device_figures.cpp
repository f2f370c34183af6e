#include "core/figure/devices/device_figures.hpp"

#include <algorithm>

#include <fmt/format.h>

#include "core/analysis/design/design.hpp"
#include "core/base/text.hpp"
#include "core/figure/devices/compared_devices.hpp"

namespace isoscope {
namespace {

using Style = Trace::Style;

constexpr const char* peak_caption = "Measured: each is the best of five samples.";

Estimate giga(double value) {
    return std::isnan(value) ? Estimate::none("it is unsupported, or was not measured")
                             : Estimate{.value = value / 1e9, .origin = Origin::measured};
}

/// Those of the two that have a profile. With none, the figure says so.
std::vector<ComparedDevice> profiled(const Scene& scene, Figure& figure) {
    auto devices = compared_devices(scene);
    std::erase_if(devices, [](const ComparedDevice& device) { return device.peaks.empty(); });
    if (devices.empty())
        figure.why_empty =
            "Neither device has a profile yet. Press Profile on the Devices page, or run isoscope-cli profile.";
    return devices;
}

Figure peak_bars(const Scene& scene, const std::string& title, const Axis& axis, const Names& tests) {
    Figure figure{.kind = Figure::Kind::bars,
                  .title = title,
                  .caption = peak_caption + std::string(" The best width or size is shown."),
                  .x = {"", "row"},
                  .y = axis};
    for (const ComparedDevice& device : profiled(scene, figure)) {
        Trace& bars =
            figure.traces.emplace_back(Trace{device.label, Style::bars, static_cast<int>(figure.traces.size())});
        for (const std::string& test : tests)
            bars.data.push_back({static_cast<double>(bars.data.size()), giga(device.best(test)), test});
    }
    return figure;
}

Figure peak_curves(const Scene& scene, Figure figure, const Names& tests) {
    figure.caption = peak_caption;
    const auto devices = profiled(scene, figure);
    for (const ComparedDevice& device : devices) {
        for (const std::string& test : tests) {
            Trace curve{(devices.size() > 1 ? device.id() + " " : "") + test, Style::joined,
                        static_cast<int>(figure.traces.size())};
            for (const Peak* peak : device.peaks) {
                if (peak->test == test && peak->value)
                    curve.data.push_back(
                        {static_cast<double>(peak->bytes + peak->width), giga(*peak->value), device.label});
            }
            if (!curve.data.empty()) figure.traces.push_back(std::move(curve));
        }
    }
    return figure;
}

/// Of each workload that counts FLOP, the run that moves the most bytes, with the most threads or multiprocessors.
std::map<std::string, Datum> largest_runs(const Snapshot& snapshot, const DevicePeaks& device, Precision precision) {
    std::map<std::string, std::tuple<int, double, double>> ranks;
    std::map<std::string, Datum> runs;
    for (const Point& point : snapshot.points) {
        if (!point.usable() || point.system != device.system || point.setup.device != device.device ||
            point.problem.precision != precision || !point.readings[reading::kernel_seconds])
            continue;
        const Workload& workload = find_workload(point.problem.workload);
        if (workload.work_unit != "FLOP") continue;
        const auto [in, out, plans] = workload.footprint(point.problem);
        const double bytes = in + (point.problem.placement == Placement::in_place ? in : out);
        const double work = work_of(point.problem);
        const std::tuple rank{point.setup.count(), bytes, work / *point.readings[reading::kernel_seconds]};
        if (rank < ranks[workload.name]) continue;
        ranks[workload.name] = rank;
        runs[workload.name] = {
            work / bytes,
            {.value = work / *point.readings[reading::kernel_seconds] / 1e9, .origin = point.origin},
            fmt::format("{}, n = {}", workload.name, format_size(static_cast<double>(point.problem.n))),
            workload.name};
    }
    return runs;
}

Figure value_figure(const Scene& scene, const Option<Names>& entered, const char* unit) {
    const std::string& option = entered.name;
    const DeviceCosts costs = parse_device_costs(scene.view[entered], option);
    const auto devices = compared_devices(scene);
    const Series& series = *scene.entry.series;
    const std::string& work = series.workload().work_unit;
    Figure figure{
        .kind = Figure::Kind::bars,
        .title = fmt::format("Performance per {}", unit),
        .caption = fmt::format(
            "Rates over the {} that you entered for each whole device. A workload's is from host memory to host "
            "memory, and predicted where it lies between two runs.",
            option),
        .x = {"", "row"},
        .y = {fmt::format("M{}/s per {}", work, unit), fmt::format("mega_per_{}", unit)}};
    for (const ComparedDevice& device : devices) {
        const auto cost = costs.find(costs.contains(device.id()) ? device.id() : device.device);
        if (cost == costs.end() || cost->second == 0) {
            figure.why_empty = fmt::format("Enter each device's {}, as in {}=300.", option, device.id());
            return figure;
        }
        Trace& bars =
            figure.traces.emplace_back(Trace{device.label, Style::bars, static_cast<int>(figure.traces.size())});
        Estimate rate = giga(1e3 * series.work(scene.size) / seconds_between(device.times, scene.size) /
                             (device.fraction * cost->second));
        if (device.fraction < 1)
            figure.caption += fmt::format(" The workload ran on {}, and is charged {:.3g} of that device's {}.",
                                          label(device.runs.front()->setup), device.fraction, option);
        if (!rate.exists()) rate.note = "it has not run at sizes on both sides of that";
        if (rate.exists())
            rate.origin = device.times.contains(scene.size) ? device.runs.front()->origin : Origin::predicted;
        bars.data.push_back({0, rate, fmt::format("{}, {}", series.problem.workload, series.size_label(scene.size))});
        const std::string precision = to_string(series.problem.precision);
        if (work == "FLOP")
            bars.data.push_back({static_cast<double>(bars.data.size()),
                                 giga(1e3 * device.best(precision) / cost->second), precision + " peak"});
    }
    return figure;
}

}  // namespace

Figure peak_rates_figure(const Scene& scene) {
    return peak_bars(scene, "Peak rates",
                     {"10⁹ operations or calls a second", "giga_per_second", Axis::Unit::number, true},
                     {"f32", "f64", "int24", "int32", "sqrt", "exp", "log", "sin", "cos", "pow"});
}

Figure peak_bandwidths_figure(const Scene& scene) {
    return peak_bars(
        scene, "Peak bandwidths", {"GB/s", "gigabytes_per_second", Axis::Unit::number, true},
        {"read", "write", "copy", "upload-pinned", "upload-pageable", "download-pinned", "download-pageable"});
}

Figure transfers_figure(const Scene& scene) {
    return peak_curves(scene,
                       {.title = "Transfers",
                        .x = {"Bytes", "bytes", Axis::Unit::count, true},
                        .y = {"GB/s", "gigabytes_per_second", Axis::Unit::number, true}},
                       {"upload-pinned", "upload-pageable", "download-pinned", "download-pageable"});
}

Figure widths_figure(const Scene& scene) {
    return peak_curves(scene,
                       {.title = "Rates by vector width",
                        .x = {"Values in a vector", "width", Axis::Unit::count, true},
                        .y = {"10⁹ operations a second", "giga_per_second", Axis::Unit::number, true}},
                       {"f32", "f64", "int24", "int32"});
}

Figure roofline_figure(const Scene& scene) {
    const Precision precision = scene.entry.has_device_models ? scene.entry.series->problem.precision : Precision::f32;
    Figure figure{
        .title = "Roofline, " + to_string(precision),
        .caption =
            "A roof is the lesser of the measured peak, and the measured bandwidth times the intensity. A point is a "
            "workload's kernel alone, at its largest size, and counts each byte of its input and output once. A run "
            "that fits the caches, or had a quieter moment than the profile, can lie above its roof.",
        .x = {"Intensity (FLOP/B)", "flop_per_byte", Axis::Unit::number, true},
        .y = {"GFLOP/s", "gigaflops", Axis::Unit::number, true}};
    const auto devices = profiled(scene, figure);
    Span intensities{0.1, 100};
    std::vector<Trace> runs;
    for (const ComparedDevice& device : devices) {
        Trace& points = runs.emplace_back(Trace{device.label, Style::points, static_cast<int>(runs.size())});
        for (const auto& [workload, run] : largest_runs(scene.catalogue.snapshot(), device, precision)) {
            points.data.push_back(run);
            intensities.include(run.x);
        }
    }
    for (const ComparedDevice& device : devices) {
        const double peak = device.best(to_string(precision));
        if (std::isnan(peak + device.bandwidth())) continue;
        Trace& roof =
            figure.traces.emplace_back(Trace{device.label, Style::line, static_cast<int>(&device - devices.data())});
        const double ridge = peak / device.bandwidth();
        for (const double x : {std::min(intensities.low, ridge) / 2, ridge, std::max(intensities.high, ridge) * 4})
            roof.data.push_back(
                {x, {.value = std::min(peak, x * device.bandwidth()) / 1e9, .origin = Origin::analytic}, "roof"});
    }
    figure.traces.insert(figure.traces.end(), runs.begin(), runs.end());
    return figure;
}

Figure overtaking_figure(const Scene& scene) {
    const auto devices = compared_devices(scene);
    Figure figure{.title = "Which device is faster",
                  .x = argument_axis(scene.about(), Quantity::time),
                  .y = quantity_axis(scene.about(), Quantity::time)};
    const auto found = devices.size() == 2 ? find_overtaking(devices[0].times, devices[1].times) : std::nullopt;
    if (!found) {
        figure.why_empty = "This needs two devices that have each run the subject alone, over sizes that overlap.";
        return figure;
    }
    Span seconds;
    for (const ComparedDevice& device : devices) {
        Trace& trace =
            figure.traces.emplace_back(Trace{device.label, Style::joined, static_cast<int>(figure.traces.size())});
        for (const Point* run : device.runs) {
            trace.data.push_back(
                {scene.entry.series->size_of(run->problem), measured_seconds(*run), label(run->setup)});
            seconds.include(run->time.median);
        }
    }
    const auto name = [&](bool second) {
        return fmt::format("{} of {}", label(devices[second ? 1 : 0].runs.front()->setup),
                           devices[second ? 1 : 0].system);
    };
    const std::string& size = scene.about().size_name;
    figure.caption = name(found->second_is_faster);
    if (const auto at = found->size) {
        const double third_digit = std::pow(10, std::floor(std::log10(*at)) - 2);
        const std::string where =
            fmt::format("{} ≈ {}", size, format_size(std::round(*at / third_digit) * third_digit));
        figure.caption += fmt::format(
            " overtakes {} at {}, on straight lines between their runs{}", name(!found->second_is_faster), where,
            found->changes > 1 ? fmt::format(" (the last of {} changes of lead)", found->changes) : "");
        figure.traces.push_back({where, Style::guide, 0, {{*at, {seconds.low}}, {*at, {seconds.high}}}});
    } else {
        figure.caption += fmt::format(" is faster than {} all the way from {} = {}", name(!found->second_is_faster),
                                      size, scene.about().size_text(found->least_size));
    }
    figure.caption += fmt::format(". At {} = {} it is {:.3g} times as fast. Transfers are included.", size,
                                  scene.about().size_text(found->most_size), found->ratio);
    return figure;
}

Figure per_dollar_figure(const Scene& scene) {
    return value_figure(scene, option::price, "dollar");
}

Figure per_watt_figure(const Scene& scene) {
    return value_figure(scene, option::power, "watt");
}

}  // namespace isoscope
