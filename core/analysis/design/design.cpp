#include "core/analysis/design/design.hpp"

#include <algorithm>
#include <set>

#include <fmt/format.h>

#include "core/analysis/hybrid/forecast.hpp"
#include "core/base/bisection.hpp"
#include "core/base/error.hpp"
#include "core/base/text.hpp"
#include "core/base/value_list.hpp"

namespace isoscope {
namespace {

constexpr const char* from_peaks = " (at best, from its peaks)";

/// A device's configuration, and the system that it was measured in.
struct Part {
    const SoloModels* models = nullptr;
    const SoloModel* solo = nullptr;
    /// For a device that is known only by its peaks. The models are then another system's.
    const BoundModel* bound = nullptr;

    const std::string& system() const { return bound != nullptr ? bound->system : models->series.system; }
};

double fraction_of(const Part& part) {
    return part.bound != nullptr ? 1 : part.models->fraction_of(*part.solo);
}

double cost_of(const Part& part, const DeviceCosts& costs) {
    const std::string& device = part.solo->setup.device.name();
    auto entry = costs.find(part.system() + "/" + device);
    if (entry == costs.end()) entry = costs.find(device);
    return entry == costs.end() ? NAN : entry->second * fraction_of(part);
}

void check_costs(const DeviceCosts& costs, std::span<const Part> parts, std::string_view what) {
    if (costs.empty()) return;
    std::set<std::string> names;
    for (const Part& part : parts)
        names.insert({part.system() + "/" + part.solo->setup.device.name(), part.solo->setup.device.name()});
    for (const auto& entry : costs) {
        if (!names.contains(entry.first))
            throw InputError(fmt::format("a {} is given for '{}', which is none of {}", what, entry.first,
                                         join({names.begin(), names.end()}, ", ")));
    }
    for (const Part& part : parts) {
        if (std::isnan(cost_of(part, costs)))
            throw InputError(fmt::format("{}/{} has no {}: give one for every device, or for none", part.system(),
                                         part.solo->setup.device.name(), what));
    }
}

/// A system's predictions, bent to pass through the study's own runs of it.
class Forecast {
public:
    Forecast(const HybridModel& system, const Series& series, std::span<const Point* const> runs) : system_(system) {
        for (const Point* run : runs) {
            const double size = series.size_of(run->problem);
            if (runs_.contains(size) && run->setup.word(setting::split) != "stealing") continue;
            runs_[size] = {run, std::log(run->time.median / system.predict(size).seconds.value)};
            sizes.push_back(size);
        }
    }

    const Point* run_at(double size) const { return runs_.contains(size) ? runs_.at(size).point : nullptr; }

    HybridPrediction operator()(double size) const {
        HybridPrediction prediction = system_.predict(size);
        if (const Point* run = run_at(size)) {
            prediction.seconds = {run->time.median, run->time.low, run->time.high, run->origin};
        } else if (!runs_.empty()) {
            const double factor = std::exp(log_ratio(size));
            for (double* value : {&prediction.seconds.value, &prediction.seconds.low, &prediction.seconds.high})
                *value *= factor;
        }
        return prediction;
    }

    std::vector<double> sizes;

private:
    struct Run {
        const Point* point = nullptr;
        /// Of the measured time over the predicted.
        double log_ratio = 0;
    };

    /// Between runs it is interpolated. Beyond them, a run says less and less of sizes up to 16 times its own.
    double log_ratio(double size) const {
        const auto after = runs_.upper_bound(size);
        if (after == runs_.begin() || after == runs_.end()) {
            const auto& [nearest, run] = after == runs_.end() ? *runs_.rbegin() : *after;
            return run.log_ratio * std::max(0.0, 1 - std::abs(std::log2(size / nearest)) / 4);
        }
        const auto before = std::prev(after);
        return std::lerp(before->second.log_ratio, after->second.log_ratio,
                         std::log(size / before->first) / std::log(after->first / before->first));
    }

    const HybridModel& system_;
    std::map<double, Run> runs_;
};

/// The largest whole size that meets a deadline; 0 if none does.
double size_within(const Forecast& forecast, double deadline_seconds) {
    const auto is_late = [&](double power) {
        return !(forecast(std::floor(std::exp2(power))).seconds.value <= deadline_seconds);
    };
    return is_late(0) ? 0 : std::floor(std::exp2(bisect(is_late, {0, 50}, 1e-7).fails));
}

class Designer {
public:
    Designer(std::span<const SoloModels* const> catalogue, const DesignRequest& request)
        : catalogue_(catalogue), request_(request) {}

    /// Each part that many times, CPUs first.
    Candidate assemble(const std::vector<std::pair<Part, int>>& parts) const {
        const SoloModels& host = *parts.front().first.models;
        Candidate candidate{.system = host.series.system, .price = 0, .watts = 0};
        std::vector<const SoloModel*> members;
        for (const auto& [part, copies] : parts) {
            if (part.solo->setup.threads() == 0) candidate.gpus += copies;
            name(candidate, part, copies);
            candidate.price += copies * cost_of(part, request_.prices);
            candidate.watts += copies * cost_of(part, request_.watts);
            for (int copy = 0; copy < copies; ++copy) {
                Setup next = part.solo->setup;
                DeviceName device = next.device.front();
                device.index += copy;
                next.device = DeviceSet(std::vector{device});
                const SoloModel* real = part.bound != nullptr ? nullptr : part.models->find(next);
                if (real != nullptr && real->hardware.name != part.solo->hardware.name) real = nullptr;
                if (real == nullptr || part.models != &host) candidate.system.clear();
                members.push_back(real != nullptr && real->curve ? real : part.solo);
                candidate.has_copies |= copy > 0 && members.back() == part.solo;
            }
        }
        const HybridModel system(host, members, request_.factors);
        if (!request_.factors.unchanged()) candidate.system.clear();
        candidate.setup = system.setup();
        candidate.p = system.p() * host.unit_speed / catalogue_.front()->unit_speed;
        std::span<const Point* const> runs;
        if (!candidate.system.empty() && members.size() == 1) runs = members.front()->points;
        if (!candidate.system.empty() && host.hybrid_runs.contains(candidate.setup))
            runs = host.hybrid_runs.at(candidate.setup);
        judge(candidate, host.series, system, {system, host.series, runs});
        return candidate;
    }

private:
    void name(Candidate& candidate, const Part& part, int copies) const {
        const Setup& setup = part.solo->setup;
        const std::string system = catalogue_.size() > 1 || part.bound != nullptr ? part.system() : "";
        candidate.id += fmt::format("{}{}{}", candidate.id.empty() ? "" : "+",
                                    fmt::format("{}{}{}", system.empty() ? "" : slug(system) + "/", setup.device.name(),
                                                setup.count() > 0 ? fmt::format("-{}", setup.count()) : ""),
                                    copies > 1 ? fmt::format("x{}", copies) : "");
        candidate.label += fmt::format("{}{}{}{}", candidate.label.empty() ? "" : " + ",
                                       copies > 1 ? fmt::format("{} × ", copies) : "", label(setup),
                                       system.empty() ? "" : " of " + system);
        if (part.bound != nullptr) candidate.label += from_peaks;
        candidate.is_from_peaks |= part.bound != nullptr;
    }

    void judge(Candidate& candidate, const Series& series, const HybridModel& system, const Forecast& forecast) const {
        candidate.required =
            system.whole_size_for(request_.efficiency, request_.kind, std::cref(forecast), forecast.sizes);
        const auto& deadline = request_.deadline_seconds;
        candidate.size = request_.size ? *request_.size
                         : deadline    ? size_within(forecast, *deadline)
                                       : candidate.required.value;
        if (!(candidate.size >= 1)) {
            candidate.objection = deadline ? "no problem is finished by the deadline" : candidate.required.note;
            candidate.size = NAN;
            return;
        }
        const HybridPrediction by_model = system.predict(candidate.size);
        candidate.predicted_seconds = by_model.seconds.value;
        candidate.predicted_efficiency = system.efficiency(by_model, candidate.size, request_.kind).value;
        if (const Point* run = forecast.run_at(candidate.size)) candidate.run = *run;
        const HybridPrediction prediction = forecast(candidate.size);
        candidate.seconds = prediction.seconds;
        candidate.efficiency = system.efficiency(prediction, candidate.size, request_.kind);
        if (deadline && candidate.seconds.value > *deadline) candidate.objection = "it misses the deadline";
        if (candidate.efficiency.value < request_.efficiency * (1 - 1e-6))
            candidate.objection = fmt::format("its {} efficiency is {:.3g} at {}", to_string(candidate.seconds.origin),
                                              candidate.efficiency.value, series.size_label(candidate.size));
    }

    std::span<const SoloModels* const> catalogue_;
    const DesignRequest& request_;
};

void rank(std::vector<Candidate>& candidates, const DesignRequest& request) {
    // Less is better in each.
    const auto scores = [&](const Candidate& one) {
        const bool has_costs = !request.prices.empty() || !request.watts.empty();
        const double merit = request.size ? one.seconds.value : request.deadline_seconds ? -one.size : -one.p;
        // With nothing else asked for, the price of speed is the size that it requires.
        const double other_cost = request.size || request.deadline_seconds ? one.p : one.size;
        return std::array{std::isnan(merit) ? INFINITY : merit, request.prices.empty() ? 0 : one.price,
                          request.watts.empty() ? 0 : one.watts, has_costs || std::isnan(other_cost) ? 0 : other_cost};
    };
    std::ranges::stable_sort(candidates, {}, [&](const Candidate& one) {
        return std::tuple(!one.objection.empty(), one.may_hold(), scores(one));
    });
    std::vector<std::array<double, 4>> front;
    for (Candidate& candidate : candidates) {
        const auto own = scores(candidate);
        const auto beats_it = [&](const auto& other) {
            return other != own && std::ranges::equal(other, own, std::less_equal());
        };
        candidate.on_pareto_front = candidate.holds() && std::ranges::none_of(front, beats_it);
        if (candidate.on_pareto_front) front.push_back(own);
    }
}

void count_growth(std::vector<Candidate>& candidates, const Series& series, const std::string& from) {
    const auto is_known = [](const Candidate& one) { return one.required.exists() && !one.required.is_bound; };
    const auto first = !from.empty() ? std::ranges::find(candidates, from, &Candidate::id)
                                     : std::ranges::min_element(candidates, {}, [&](const Candidate& one) {
                                           return std::pair(!is_known(one), one.p);
                                       });
    if (first == candidates.end())
        throw InputError(
            fmt::format("there is no configuration '{}': they are named like {}", from, candidates.front().id));
    first->is_growth_reference = true;
    for (Candidate& candidate : candidates) {
        if (!is_known(*first) || !is_known(candidate)) continue;
        candidate.size_growth = candidate.required.value / first->required.value;
        candidate.work_growth = series.work(candidate.required.value) / series.work(first->required.value);
    }
}

}  // namespace

DeviceCosts parse_device_costs(const std::vector<std::string>& entries, std::string_view what) {
    DeviceCosts costs;
    for (const std::string& entry : entries) {
        const auto equals = entry.rfind('=');
        const auto value = equals == std::string::npos ? std::nullopt : to_number(trim(entry.substr(equals + 1)));
        if (!value || *value < 0)
            throw InputError(fmt::format("{} '{}': write DEVICE=NUMBER, such as cuda:0=700", what, entry));
        const auto [known, is_new] = costs.try_emplace(std::string(trim(entry.substr(0, equals))), *value);
        if (!is_new && known->second != *value)
            throw InputError(fmt::format("{} has more than one {}", known->first, what));
    }
    return costs;
}

bool solve_the_same(const Series& a, const Series& b) {
    return a.axis == b.axis && a.would_hold(b.problem, b.variants);
}

std::vector<Candidate> design(std::span<const SoloModels* const> catalogue, const DesignRequest& request) {
    std::vector<Part> parts;
    for (const SoloModels* models : catalogue) {
        for (const SoloModel& solo : models->solos) {
            if (solo.curve) parts.push_back({models, &solo});
        }
    }
    if (parts.empty()) throw InputError("no device has run alone at enough sizes: measure more first");
    for (const BoundModel& bound : request.bounds) parts.push_back({catalogue.front(), &bound.solo, &bound});
    check_costs(request.prices, parts, "price");
    check_costs(request.watts, parts, "power");
    std::erase_if(parts, [&](const Part& part) { return request.whole_devices && fraction_of(part) < 1; });
    if (parts.empty()) throw InputError("no whole device has run alone at enough sizes");
    std::vector<Part> cpus;
    std::vector<Part> gpus;
    for (const Part& part : parts) (part.solo->setup.threads() > 0 ? cpus : gpus).push_back(part);
    if (const std::size_t count = (1 + cpus.size()) * (1 + gpus.size() * request.most_gpus) - 1; count > max_candidates)
        throw InputError(fmt::format("that makes {} configurations, and the limit is {}", count, max_candidates));

    const Designer designer(catalogue, request);
    std::vector<Candidate> candidates;
    for (const Part& cpu : cpus) candidates.push_back(designer.assemble({{cpu, 1}}));
    for (const Part& gpu : gpus) {
        for (int count = 1; count <= request.most_gpus; ++count) {
            candidates.push_back(designer.assemble({{gpu, count}}));
            if (gpu.solo->hardware.twin == "cpu") break;
            for (const Part& cpu : cpus) candidates.push_back(designer.assemble({{cpu, 1}, {gpu, count}}));
        }
    }
    // Groups of cores that can run at once are added one by one.
    for (const SoloModels* models : catalogue) {
        std::vector<std::pair<Part, int>> groups;
        for (const std::string& device : split(whole_system(*models, "cpu@"), '+')) {
            const SoloModel* group = device.empty() ? nullptr : find_members(*models, device, 0, 0).front();
            if (group == nullptr || !group->curve) continue;
            groups.push_back({{models, group}, 1});
            if (groups.size() > 1) candidates.push_back(designer.assemble(groups));
        }
    }
    if (candidates.empty()) throw InputError("the catalogue has only GPUs to offer, and none is allowed");
    count_growth(candidates, catalogue.front()->series, request.from);
    rank(candidates, request);
    return candidates;
}

std::string growth_reference(std::span<const Candidate> candidates) {
    const Candidate& first = *std::ranges::find_if(candidates, &Candidate::is_growth_reference);
    return std::isnan(first.size_growth)
               ? fmt::format("{}, whose required size is not known ({})", first.label, first.required.note)
               : first.label;
}

Table design_table(const Series& series, std::span<const Candidate> candidates) {
    Table table{.columns = {"configuration",
                            "threads",
                            "sms",
                            "gpus",
                            "p",
                            "holds",
                            "pareto",
                            series.size_name(),
                            "predicted_seconds",
                            "predicted_efficiency",
                            "seconds",
                            "efficiency",
                            "origin",
                            "required_" + series.size_name(),
                            "size_growth",
                            "work_growth",
                            "price",
                            "watts",
                            "extrapolated",
                            "lower_bound",
                            "runs_on",
                            "id",
                            "reason"}};
    for (const Candidate& one : candidates) {
        const auto count = [](int value) { return Cell{std::int64_t{value}}; };
        const bool is_bound = one.required.is_bound;
        const std::string reason = one.may_hold() && !one.is_from_peaks
                                       ? "not calibrated: its time is only a lower bound, so it may not hold"
                                   : one.objection.empty() ? one.required.note
                                                           : one.objection;
        table.rows.push_back({one.label,
                              count(one.setup.threads()),
                              count(one.setup.sms()),
                              count(one.gpus),
                              one.p,
                              one.may_hold() ? Cell{} : Cell{one.holds()},
                              one.on_pareto_front,
                              number_cell(one.size),
                              number_cell(one.predicted_seconds),
                              number_cell(one.predicted_efficiency),
                              number_cell(one.seconds.value),
                              number_cell(one.efficiency.value),
                              one.seconds.exists() ? Cell{to_string(one.seconds.origin)} : Cell{},
                              is_bound ? Cell{} : number_cell(one.required.value),
                              number_cell(one.size_growth),
                              number_cell(one.work_growth),
                              number_cell(one.price),
                              number_cell(one.watts),
                              one.efficiency.extrapolated || one.has_copies,
                              one.seconds.is_best_case,
                              text_cell(one.system),
                              one.id,
                              text_cell(std::string(trim(reason + (one.is_from_peaks ? from_peaks : ""))))});
    }
    return table;
}

}  // namespace isoscope
