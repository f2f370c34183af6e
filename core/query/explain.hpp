// Why and where the runs of a study lost efficiency.
#pragma once

#include "core/query/input_file.hpp"
#include "core/query/query.hpp"

namespace isoscope {

inline const Names explain_choices{"cause", "place", "pop", "traffic", "messages"};

struct ExplainQuery {
    InputFile file;
    /// LISTs. Empty means all that were explained; by place, the largest.
    std::string n = {};
    std::string p = {};
    std::string by = "cause";
};

Answer answer(const ExplainQuery& query, const Asker& asker = {});

}  // namespace isoscope
