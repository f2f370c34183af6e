// A model of one column, and what it predicts.
#pragma once

#include "core/query/input_file.hpp"
#include "core/query/query.hpp"

namespace isoscope {

struct FitQuery {
    InputFile file;
    std::string inputs;
    std::string by;
    std::string categories;
    std::string hold_out;
    std::string method = "auto";
    std::string predict;
    std::string report;
    int suggest = 0;
    std::string formula;
    Names set;
    std::string statistic = "median";
};

Answer answer(const FitQuery& query, const Asker& asker = {});

}  // namespace isoscope
