#include "core/analysis/tables/statistic.hpp"

#include <algorithm>

#include <fmt/format.h>

#include "core/analysis/tables/point_dataset.hpp"
#include "core/base/error.hpp"
#include "core/base/text.hpp"

namespace isoscope {

void apply_statistic(Dataset& points, const std::string& target, const std::string& statistic,
                     const SampleSource& samples_of) {
    const std::string name = one_of(statistic, statistics, "statistic");
    if (name == "median") return;
    auto& cells = points.columns[&points.at(target, "the target (--target)") - points.columns.data()].cells;
    if (cells != points.at(usual_target(points)).cells)
        throw InputError(
            fmt::format("only the runs of {} are kept, so {} has no {}", usual_target(points), target, name));
    for (std::size_t row = 0; row < cells.size(); ++row) {
        if (cells[row] == Cell{}) continue;
        const auto samples = samples_of(static_cast<std::int64_t>(points.lines[row]));
        if (samples.empty())
            throw InputError(
                fmt::format("the {} needs each point's runs, which an overlaid study does not bring", name));
        const auto [least, most] = std::ranges::minmax(samples, {}, &Sample::value);
        double sum = 0;
        for (const Sample& sample : samples) sum += sample.value;
        cells[row] = name == "min"   ? least.value
                     : name == "max" ? most.value
                                     : sum / static_cast<double>(samples.size());
    }
}

}  // namespace isoscope
