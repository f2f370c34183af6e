// The times or the isoefficiency of an analytic model.
#pragma once

#include "core/model/formula/mpp.hpp"
#include "core/query/input_file.hpp"
#include "core/query/query.hpp"

namespace isoscope {

struct MppQuery {
    std::string algorithm = "binary-exchange";
    std::string topology = "hypercube";
    MppCosts costs{NAN, NAN, NAN};
    std::vector<std::string> link_from;
    std::string tc_from;
    Selection selection;
    std::string p;
    std::string n;
    std::string efficiency;
    bool gathers = false;
    /// A user's own model, in place of the algorithm and its costs.
    std::string formula;
    std::string serial;
    Names set;
};

Answer answer(const MppQuery& query, const Asker& asker = {});

}  // namespace isoscope
