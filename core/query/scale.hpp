// Speedup, efficiency and isoefficiency from times at several sizes and counts of processors.
#pragma once

#include "core/query/input_file.hpp"
#include "core/query/query.hpp"

namespace isoscope {

struct ScaleQuery {
    InputFile file;
    std::string efficiency;
    double baseline = 0;
    /// Weak scaling, with work as a formula over n, p and the columns.
    bool weak = false;
    std::string work = {};
    /// A LIST of the counts of processors that the model is asked about.
    std::string p = {};
    /// The model to solve on, in place of the one that is searched for, and the constants in it that are known.
    std::string formula = {};
    Names set = {};
    /// A LIST of sizes. With efficiencies, the answer is the most processors for each, and otherwise the model's
    /// values.
    std::string n = {};
    /// With any of these, the subject is an explained MPI program on that network. `link` has a preset's name, or files
    /// with exchanges or OSU results, and the typed values overrule it.
    std::optional<double> latency_seconds = {};
    std::optional<double> bytes_a_second = {};
    Names link = {};
    std::string topology = {};

    bool is_on_network() const { return latency_seconds || bytes_a_second || !link.empty() || !topology.empty(); }
};

Answer answer(const ScaleQuery& query, const Asker& asker = {});

}  // namespace isoscope
