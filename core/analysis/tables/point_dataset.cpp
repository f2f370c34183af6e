#include "core/analysis/tables/point_dataset.hpp"

#include <algorithm>
#include <utility>

#include "core/analysis/devices/peaks.hpp"

namespace isoscope {
namespace {

using Column = Dataset::Column;

/// Rows that are alike so far share a number.
class Partition {
public:
    explicit Partition(std::size_t rows) : parts_(rows) {}

    /// Returns whether the column tells any two alike rows apart.
    bool split_by(const Column& column) {
        std::map<std::pair<std::size_t, Cell>, std::size_t> finer;
        for (std::size_t row = 0; row < parts_.size(); ++row)
            parts_[row] = finer.try_emplace({parts_[row], column.cells[row]}, finer.size()).first->second;
        return std::exchange(count_, finer.size()) < finer.size();
    }

private:
    std::vector<std::size_t> parts_;
    std::size_t count_ = 1;
};

/// Within one set of proportions, n, the side and the shape say the same.
bool restates_size(const std::string& name, const Names& used) {
    const Parameter* declared = find_parameter(name);
    return declared != nullptr &&
           (declared->restates_n || (declared == &setting::n && std::ranges::count(used, setting::side.name) > 0));
}

}  // namespace

Dataset dataset_of(std::span<const Point* const> points, const std::string& source, bool only_settings) {
    Dataset data{source};
    for (const Point* point : points) {
        data.lines.push_back(point->id);
        data.origin = point->origin;
    }
    // Where no device is known, a column called `threads` or `batch` is only the user's own.
    const bool has_devices =
        std::ranges::any_of(points, [](const Point* point) { return !point->setup.device.empty(); });
    for (const PointColumn& column : point_columns(points)) {
        const bool is_setting = column.kind == PointColumn::Kind::setting;
        if (only_settings && !is_setting) continue;
        const Parameter* declared = find_parameter(column.name);
        const bool is_fixed = column.name == "system" || declared == &setting::workload ||
                              (has_devices && declared != nullptr && declared->role != Parameter::Role::kernel_shape);
        Column& typed = data.columns.emplace_back(Column{.name = column.name,
                                                         .kind = is_fixed     ? Dataset::Kind::fixed_setting
                                                                 : is_setting ? Dataset::Kind::setting
                                                                              : Dataset::Kind::result});
        for (const Point* point : points) typed.cells.push_back(column.value(*point));
    }
    return data;
}

Dataset dataset_of(const Snapshot& snapshot, const std::string& source) {
    auto points = pointers_to(snapshot.points);
    // A time of zero stays, so that the analysis can say that it left it out.
    std::erase_if(points, [](const Point* point) { return !point->counts(); });
    Dataset data = dataset_of(points, source);
    const auto devices = profiled_devices(snapshot);
    if (devices.empty()) return data;
    const std::size_t first = data.columns.size();
    for (const auto& input : devices.front().inputs())
        data.columns.push_back({input.first, std::vector<Cell>(points.size())});
    for (const DevicePeaks& device : devices) {
        const auto inputs = device.inputs();
        for (std::size_t row = 0; row < points.size(); ++row) {
            if (points[row]->system != device.system || points[row]->setup.device != device.device) continue;
            for (std::size_t i = 0; i < inputs.size(); ++i)
                data.columns[first + i].cells[row] = number_cell(inputs[i].second);
        }
    }
    return data;
}

Variation variation_of(const Dataset& data, const Names& used) {
    Partition partition(data.lines.size());
    std::vector<const Column*> known;
    for (const std::string& name : used) {
        if (const Column* column = data.find(name)) partition.split_by(*known.emplace_back(column));
    }
    // Peaks stand for the devices that they tell apart.
    const bool has_peaks = std::ranges::any_of(used, [](const std::string& name) { return name.starts_with("peak_"); });
    Variation variation;
    for (const bool may_follow : {false, true}) {
        for (const Column& column : data.columns) {
            const bool is_fixed = column.kind == Dataset::Kind::fixed_setting;
            const auto is_copy = [&](const Column* other) { return other->cells == column.cells; };
            if (!column.is_setting() || !column.varies() || may_follow != (!is_fixed && column.is_numeric()) ||
                std::ranges::any_of(known, is_copy))
                continue;
            if (column.name == "n" && std::ranges::count(column.cells, Cell{}) > 0 && !data.at("batch").is_numeric())
                continue;
            if (is_fixed && restates_size(column.name, used)) continue;
            const bool separates = partition.split_by(column);
            if (has_peaks && !separates && is_fixed && column.name != "workload" && column.name != "precision")
                continue;
            (!may_follow ? variation.settings
             : separates ? variation.separating
                         : variation.following)
                .push_back(column.name);
            if (column.is_numeric()) known.push_back(&column);
        }
    }
    return variation;
}

Names usual_inputs(const Dataset& data) {
    Names counts{"n", "p"};
    for (const Parameter& parameter : parameters()) {
        const bool is_count = parameter.role == Parameter::Role::size || parameter.role == Parameter::Role::resource;
        if (is_count && parameter.most > 0 && !parameter.restates_n) counts.push_back(parameter.name);
    }
    Names inputs;
    for (const std::string& name : counts) {
        const Column& column = data.at(name);
        const auto own = std::ranges::find_if(data.columns, [&](const Column& other) {
            return other.is_setting() && other.name != "n" && other.name != "p" && other.cells == column.cells;
        });
        const bool is_listed =
            std::ranges::any_of(inputs, [&](const std::string& input) { return data.at(input).cells == column.cells; });
        if (column.varies() && std::ranges::count(column.cells, Cell{}) == 0 && !is_listed)
            inputs.push_back(own != data.columns.end() && !(name == "n" && data.at("batch").is_numeric()) ? own->name
                                                                                                          : name);
    }
    // A size of 0 has no n, but is among the file's own columns, which must then stand in for it.
    // The sections of a file are numbered, but are no quantity.
    std::ranges::remove_copy(variation_of(data, inputs).separating, std::back_inserter(inputs), "section");
    return inputs;
}

std::string usual_target(const Dataset& data) {
    return data.at("value").is_numeric() && !data.at("seconds").is_numeric() ? "value" : "seconds";
}

}  // namespace isoscope
