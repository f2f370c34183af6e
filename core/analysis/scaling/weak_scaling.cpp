#include "core/analysis/scaling/weak_scaling.hpp"

#include <algorithm>
#include <numeric>

#include <fmt/format.h>

#include "core/analysis/scaling/scalability.hpp"
#include "core/base/error.hpp"
#include "core/model/timing/lattice.hpp"
#include "core/model/timing/timing_model.hpp"

namespace isoscope {

BaselineWork::BaselineWork(const std::vector<Timing>& timings, double baseline_p) {
    for (const Timing& timing : timings) {
        if (timing.p == baseline_p) own_.push_back(timing);
        least_size_ = std::min(least_size_, timing.size);
        most_size_ = std::max(most_size_, timing.size);
    }
    lattice_ = std::make_shared<Lattice>(own_);
}

double BaselineWork::operator()(double size) const {
    return std::exp(lattice_->log_work.dot(lattice_->work_weights(std::log2(size))));
}

bool BaselineWork::is_known() const {
    // A 95% interval this narrow mostly keeps a weak efficiency within a tenth of the truth.
    constexpr double tolerance = 1.15;
    const TimingModel model(own_);
    return own_.size() > 1 && std::ranges::all_of(std::array{least_size_, most_size_}, [&](double size) {
               if (model.is_within_data(size, own_.front().p)) return true;
               const Estimate time = model.predict(std::array{size, own_.front().p});
               return time.high <= tolerance * time.value && time.value <= tolerance * time.low;
           });
}

Table weak_table(const std::vector<Timing>& timings, const std::vector<double>& work, double baseline_p) {
    // The baseline's runs, by the logarithm of their work for each processor.
    std::map<double, std::size_t> bases;
    for (std::size_t i = 0; i < timings.size(); ++i) {
        if (!(work[i] > 0))
            throw InputError(
                fmt::format("the work at n = {:g}, p = {:g} is not above zero", timings[i].size, timings[i].p));
        if (timings[i].p == baseline_p) bases[std::log(work[i] / baseline_p)] = i;
    }

    std::vector<std::size_t> order(timings.size());
    std::iota(order.begin(), order.end(), 0);
    std::ranges::sort(order, {}, [&](std::size_t i) { return std::pair(timings[i].p, timings[i].size); });

    Table table{.columns = {"n", "p", "seconds", "efficiency", "efficiency_low", "efficiency_high", "relative_load",
                            "baseline_p", "origin"}};
    for (const std::size_t i : order) {
        const double load = std::log(work[i] / timings[i].p);
        auto base = bases.lower_bound(load);
        if (base == bases.end() || (base != bases.begin() && load - std::prev(base)->first < base->first - load))
            --base;
        const double relative_load = work[i] / timings[i].p / (work[base->second] / baseline_p);
        const Estimate efficiency =
            relative_to(timings[base->second].seconds(), timings[i].size, timings[i].seconds(), 1 / relative_load)
                .efficiency;
        table.rows.push_back({number_cell(timings[i].size), number_cell(timings[i].p), timings[i].time.median,
                              number_cell(efficiency.value), number_cell(efficiency.low), number_cell(efficiency.high),
                              number_cell(relative_load), number_cell(baseline_p), to_string(timings[i].origin)});
    }
    return table;
}

}  // namespace isoscope
