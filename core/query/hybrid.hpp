// The split, time and efficiency of several devices at once, predicted and then run.
#pragma once

#include "core/query/input_file.hpp"
#include "core/query/query.hpp"
#include "core/query/running.hpp"

namespace isoscope {

struct HybridQuery {
    std::string study;
    Selection selection;
    std::string devices;
    std::string threads;
    std::string sms;
    std::string split = "stealing";
    SizeLists sizes;
    std::string batch = "1";
    std::string efficiency;
    std::string kind = "marked";
    std::string model = "calibrated";
    bool calibrate = false;
    /// With `verify`, the predictions are stored and then run.
    SweepOptions sweep{.same_system = true};
};

Answer answer(const HybridQuery& query, const Asker& asker = {});

}  // namespace isoscope
