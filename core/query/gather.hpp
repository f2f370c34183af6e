// How results best reach the root of a network, and a run of that schedule.
#pragma once

#include "core/analysis/gather/plan.hpp"
#include "core/query/input_file.hpp"
#include "core/query/query.hpp"

namespace isoscope {

struct GatherQuery {
    std::string network;
    std::string ports = "half";
    std::string method = "exact";
    std::string schedule = "period";
    GatherRequest request;
    std::vector<std::string> link_from;
    std::string split_from;
    std::string n;
    std::string batch = "1";
    Selection selection;
    std::string network_out;
    std::string script_out;
    bool runs = false;
    bool simulates = false;
    Launch launch;
    double run_limit_seconds = 300;
};

Answer answer(const GatherQuery& query, const Asker& asker = {});

}  // namespace isoscope
