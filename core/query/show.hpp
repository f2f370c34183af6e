// A file's points, samples, systems or profiles.
#pragma once

#include "core/query/input_file.hpp"
#include "core/query/query.hpp"

namespace isoscope {

struct ShowQuery {
    InputFile file;
    std::string filter;
    bool systems = false;
    bool peaks = false;
    bool samples = false;
    bool raw = false;
};

Answer answer(const ShowQuery& query, const Asker& asker = {});

}  // namespace isoscope
