// The systems that hold an efficiency, best first.
#pragma once

#include "core/analysis/design/design.hpp"
#include "core/query/input_file.hpp"
#include "core/query/query.hpp"
#include "core/query/running.hpp"

namespace isoscope {

struct DesignQuery {
    std::string study;
    std::vector<std::string> others;
    Selection selection;
    std::string efficiency;
    SizeLists sizes;
    std::string batch;
    std::vector<std::string> prices;
    std::vector<std::string> watts;
    std::string kind = "marked";
    std::string model = "calibrated";
    std::string to;
    DesignRequest request;
    bool all = false;
    bool with_peaks = false;
    /// With `verify`, the predictions are stored and then run.
    SweepOptions sweep{.same_system = true};
};

Answer answer(const DesignQuery& query, const Asker& asker = {});

}  // namespace isoscope
