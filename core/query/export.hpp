// A file's points, written in Extra-P's text format.
#pragma once

#include "core/query/input_file.hpp"
#include "core/query/query.hpp"

namespace isoscope {

struct ExportQuery {
    InputFile file;
    std::string inputs;
    std::string out;
};

Answer answer(const ExportQuery& query, const Asker& asker = {});

}  // namespace isoscope
