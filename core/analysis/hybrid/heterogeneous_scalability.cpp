#include "core/analysis/hybrid/heterogeneous_scalability.hpp"

#include <algorithm>
#include <set>

#include <fmt/format.h>

#include "core/base/table.hpp"
#include "core/base/text.hpp"

namespace isoscope {
namespace {

using Members = std::vector<const SoloModel*>;

/// Each rung has all that the one before it has, and more.
std::vector<Members> growing_systems(const SoloModels& models) {
    std::vector<Members> rungs;
    const std::string devices = whole_system(models);
    Members base;
    for (const std::string& device : split(devices, '+')) {
        for (const SoloModel& solo : models.solos) {
            if (solo.setup.device != device) continue;
            rungs.push_back(base);
            rungs.back().push_back(&solo);
        }
        if (!rungs.empty()) base = rungs.back();
    }
    return rungs;
}

std::string tick_of(const Members& members) {
    const Setup& last = members.back()->setup;
    const std::string name = last.sms() > 0 && members.size() <= 2 ? fmt::format("{} SMs", last.sms()) : label(last);
    return members.size() > 1 ? "+ " + name : name;
}

/// About 64 whole sizes, with every power of two among them.
std::vector<double> size_grid(double least, double most) {
    std::set<double> sizes{least, most};
    const int steps = std::clamp(static_cast<int>(64 / std::max(1.0, std::log2(most / least))), 1, 16);
    for (int i = static_cast<int>(std::ceil(std::log2(least) * steps));
         std::exp2(static_cast<double>(i) / steps) < most; ++i) {
        sizes.insert(std::max(least, std::round(std::exp2(static_cast<double>(i) / steps))));
    }
    return {sizes.begin(), sizes.end()};
}

}  // namespace

Estimate measured_seconds(const Point& point) {
    return {point.time.median, point.time.low, point.time.high, point.origin, false, point.left_out()};
}

Heterogeneous::Heterogeneous(std::shared_ptr<const SoloModels> models, EfficiencyKind kind, SpeedFactors factors)
    : models_(std::move(models)), kind_(kind), factors_(factors) {
    choose_machines();
    describe();
}

void Heterogeneous::choose_machines() {
    const auto p_of = [&](const Members& members) { return HybridModel(*models_, members, factors_).p(); };
    std::map<Members, bool> on_ladder;
    // From the top, so that of rungs with the same speed the largest stays.
    const auto rungs = growing_systems(*models_);
    double above = INFINITY;
    for (auto rung = rungs.rbegin(); rung != rungs.rend(); ++rung) {
        if ((on_ladder[*rung] = p_of(*rung) < 0.98 * above)) above = p_of(*rung);
    }
    std::set<Setup> setups;
    for (const Point* point : models_->series.points) setups.insert(point->setup);
    for (const Setup& setup : setups) {
        Members members;
        for (const Setup& solo : solo_setups(setup)) members.push_back(models_->find(solo));
        if (std::ranges::count(members, nullptr) == 0)
            on_ladder.try_emplace(members, rungs.empty() && on_ladder.empty());
    }

    std::vector<std::pair<Members, bool>> sorted(on_ladder.begin(), on_ladder.end());
    std::ranges::stable_sort(sorted, {}, [&](const auto& entry) { return p_of(entry.first); });
    for (const auto& [members, is_rung] : sorted) {
        const HybridModel& system = systems_.emplace_back(*models_, members, factors_);
        about_.machines.push_back({system.p(), system.label(), tick_of(members), is_rung});
    }
}

std::string Heterogeneous::source(std::size_t machine) const {
    std::string words =
        fmt::format("Predicted {} each device's times alone, transfers included",
                    models_->kind == ModelKind::polynomial ? "from polynomials fitted to" : "by interpolating");
    if (systems_[machine].members().size() > 1) {
        const std::size_t runs = systems_[machine].contention().runs();
        words += fmt::format(", at the best split, with {}. A device is not used if it would not shorten the run",
                             systems_[machine].is_calibrated()
                                 ? fmt::format("{} from {} calibration run{}",
                                               models_->series.shares_transform() ? "the exchange" : "contention", runs,
                                               runs > 1 ? "s" : "")
                                 : "no calibration, so its time is only a lower bound");
    }
    if (const auto kind = models_->series.size_kind)
        words += fmt::format(". It holds for sizes that are {}", to_string(*kind));
    if (!factors_.unchanged())
        words += fmt::format(". What if: CPU speed ×{:.3g}, GPU speed ×{:.3g}", factors_.cpu, factors_.gpu);
    return words + ".";
}

void Heterogeneous::describe() {
    const Series& series = models_->series;
    about_.title = fmt::format("{} on {}", series.title(), series.system);
    about_.size_name = series.size_name();
    about_.counts = series.workload().counts;
    about_.p_name = models_->unit_is_cpu ? "speed in cores" : "relative speed";
    about_.sizes =
        size_grid(series.size_of(series.points.front()->problem), series.size_of(series.points.back()->problem));
    about_.proportions = series.size_proportions();
    if (series.size_kind) {
        for (double& size : about_.sizes) size = series.next_size(size);
        about_.sizes.erase(std::unique(about_.sizes.begin(), about_.sizes.end()), about_.sizes.end());
    }
    about_.has_whole_sizes = true;
    about_.bytes = [models = models_](double size, double) { return models->series.bytes(size); };
    about_.model_name = to_string(models_->kind) + " model";
    about_.work = [models = models_](double size) { return models->series.work(size); };

    const std::size_t largest = hybrid_machine(ladder().back()).value_or(ladder().back());

    about_.source = source(largest);
    std::vector<std::string> speeds;
    for (const SoloModel* solo : systems_[ladder().back()].members()) {
        speeds.push_back(fmt::format("{} has {:.5g} G{}/s", label(solo->setup),
                                     solo->marked_speed * factors_.of(solo->setup) / 1e9, series.workload().work_unit));
    }
    about_.baseline = fmt::format("Baseline: {} at its marked speed, {:.5g} G{}/s, where {}. {}", models_->unit_name,
                                  systems_.front().marked_speed() / systems_.front().p() / 1e9,
                                  series.workload().work_unit, join(speeds, " and "), definition(kind_));
    about_.formulas = {kind_ == EfficiencyKind::marked ? Formula{"E = W/(T·∑s)", R"(E = \frac{W}{T \sum_i s_i})"}
                                                       : Formula{"E = 1/(T·∑1/t)", R"(E = \frac{1}{T \sum_i 1/t_i})"}};
    if (const Formula together = systems_[largest].formula(); !together.text.empty())
        about_.formulas.push_back(together);
    for (const SoloModel& solo : models_->solos) {
        if (!solo.fit.model) continue;
        const Formula fitted = solo.fit.model->formula();
        about_.formulas.push_back({fmt::format("{}: t = {}", label(solo.setup), fitted.text),
                                   fmt::format("t_{{\\mathrm{{{},{}}}}} = {}", solo.setup.device.name(),
                                               solo.setup.threads() + solo.setup.sms(), fitted.latex)});
    }
}

Estimate Heterogeneous::speedup(const Estimate& seconds, double size) const {
    return divided_by(models_->series.work(size) * systems_.front().p() / systems_.front().marked_speed(), seconds);
}

Performance Heterogeneous::predict(double size, std::size_t machine) const {
    const HybridPrediction prediction = with_draws(systems_[machine].predict(size));
    return {size, prediction.seconds, speedup(prediction.seconds, size),
            systems_[machine].efficiency(prediction, size, kind_)};
}

std::vector<TimePart> Heterogeneous::overhead_terms(double size, std::size_t machine) const {
    const HybridModel& system = systems_[machine];
    auto terms = system.parts({&size, 1});
    // The solo efficiency takes another time as ideal than the marked speeds do.
    const Performance run = predict(size, machine);
    terms.front().seconds = run.seconds.value * (1 - run.efficiency.value) - terms.back().seconds;
    for (TimePart& term : terms) term.seconds *= system.p();
    return terms;
}

std::optional<std::size_t> Heterogeneous::hybrid_machine(std::size_t chosen) const {
    if (systems_[chosen].members().size() > 1) return chosen;
    for (std::size_t m = systems_.size(); m-- > 0;) {
        if (systems_[m].members().size() > 1) return m;
    }
    return std::nullopt;
}

std::vector<const Point*> Heterogeneous::points(std::size_t machine) const {
    const HybridModel& system = systems_[machine];
    if (!factors_.unchanged()) return {};
    if (system.members().size() == 1) return system.members().front()->points;
    std::map<Setup, bool> matches;
    std::vector<const Point*> runs;
    for (const Point* point : models_->series.points) {
        if (point->setup.word(setting::split) != "stealing") continue;
        const auto [entry, is_new] = matches.try_emplace(point->setup);
        if (is_new) entry->second = system.matches(point->setup);
        if (entry->second) runs.push_back(point);
    }
    return runs;
}

std::vector<Performance> Heterogeneous::observations(std::size_t machine) const {
    const Series& series = models_->series;
    const HybridModel& system = systems_[machine];
    std::vector<Performance> runs;
    for (const Point* point : points(machine)) {
        const double size = series.size_of(point->problem);
        const Estimate seconds = measured_seconds(*point);
        Estimate efficiency = system.efficiency({seconds}, size, EfficiencyKind::marked);
        if (kind_ == EfficiencyKind::solo) {
            // A measured value must not lean on a fit.
            double rate = 0;
            for (const SoloModel* solo : system.members()) {
                const auto& alone = solo->element().points;
                const auto same = std::ranges::lower_bound(
                    alone, size, {}, [&](const Point* run) { return series.size_of(run->problem); });
                rate += same != alone.end() && (*same)->problem == point->problem
                            ? solo->elements() / (*same)->time.median
                            : NAN;
            }
            efficiency = std::isnan(rate) ? Estimate::none("one core or a GPU was not timed alone at this size")
                                          : divided_by(1 / rate, seconds);
        }
        runs.push_back({size, seconds, speedup(seconds, size), efficiency});
    }
    return runs;
}

}  // namespace isoscope
