// The model of a transform on ranks: its calibration, its predictions and its errors.
#pragma once

#include "core/measure/rank_calibration.hpp"
#include "core/query/input_file.hpp"
#include "core/query/query.hpp"
#include "core/query/running.hpp"

namespace isoscope {

struct RanksQuery {
    std::string study;
    Selection selection;
    SizeLists sizes;
    std::string ranks;
    std::string efficiency;
    std::string costs = "calibrated";
    bool calibrate = false;
    SweepOptions sweep = rank_calibration_options();
};

Answer answer(const RanksQuery& query, const Asker& asker = {});

}  // namespace isoscope
