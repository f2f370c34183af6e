#include "core/analysis/scalability_tables.hpp"

#include <map>

#include "core/analysis/scaling_laws.hpp"
#include "core/base/value_list.hpp"

namespace isoscope {

Table speedup_table(const Scalability& scaling) {
    Table table{.columns = {"n", "p", "seconds", "speedup", "efficiency", "karp_flatt", "efficiency_low",
                            "efficiency_high", "baseline_p", "origin", "reason"}};
    const auto& about = scaling.about();
    std::map<std::pair<double, double>, std::vector<Cell>> rows;
    for (std::size_t m = 0; m < about.machines.size(); ++m) {
        const double p = about.machines[m].p;
        for (const Performance& run : scaling.observations(m)) {
            const Estimate fraction =
                run.speedup.exists() ? karp_flatt(run.speedup, p / about.baseline_p) : run.speedup;
            rows[{run.size, p}] = {number_cell(run.size),
                                   number_cell(p),
                                   run.seconds.value,
                                   number_cell(run.speedup.value),
                                   number_cell(run.efficiency.value),
                                   number_cell(fraction.value),
                                   number_cell(run.efficiency.low),
                                   number_cell(run.efficiency.high),
                                   number_cell(about.baseline_p),
                                   to_string(run.seconds.origin),
                                   text_cell(fraction.note)};
        }
    }
    for (auto& [key, row] : rows) table.rows.push_back(std::move(row));
    return table;
}

Table isoefficiency_table(const Scalability& scaling, const std::vector<double>& targets) {
    Table table{.columns = {"efficiency", "p", "n", "extrapolated", "baseline_p", "origin", "reason"}};
    const auto& about = scaling.about();
    check_row_count(targets.size(), about.machines.size());
    for (const double target : targets) {
        for (std::size_t m = 0; m < about.machines.size(); ++m) {
            const Estimate size = scaling.required_sizes({&target, 1}, m).front();
            const bool known = size.exists() && !size.is_bound;
            table.rows.push_back({target, number_cell(about.machines[m].p), known ? number_cell(size.value) : Cell{},
                                  known ? Cell{size.extrapolated} : Cell{}, number_cell(about.baseline_p),
                                  known ? Cell{to_string(size.origin)} : Cell{}, text_cell(size.note)});
        }
    }
    return table;
}

}  // namespace isoscope
