#include "core/figure/samples_figure.hpp"

#include <fmt/format.h>

#include "core/study/point_table.hpp"

namespace isoscope {

Figure samples_figure(const Point& point, const std::vector<Sample>& samples) {
    Figure figure{.name = "samples",
                  .title = describe(point.problem, point.setup),
                  .x = {"Sample", "sample"},
                  .y = point.is_time() ? time_axis("Time of a run", point.has_unit())
                                       : Axis{point.setup.word(setting::quantity), "value"}};
    if (samples.empty()) {
        figure.why_empty = fmt::format("There are no samples. It was {}: {}.", to_string(point.status), point.reason);
        return figure;
    }
    Trace raw{"samples", Trace::Style::points};
    for (const Sample& sample : samples) {
        raw.data.push_back({static_cast<double>(raw.data.size() + 1),
                            {.value = sample.value, .origin = point.origin},
                            sample.repeats > 1 ? fmt::format("the mean of {} runs", sample.repeats) : ""});
    }
    const Estimate middle{.value = point.sampled().median, .origin = point.origin};
    figure.traces = {raw, {"median", Trace::Style::guide, 0, {{1, middle}, {raw.data.back().x, middle}}}};
    return figure;
}

}  // namespace isoscope
