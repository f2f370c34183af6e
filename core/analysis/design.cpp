#include "core/analysis/design.hpp"

#include <algorithm>
#include <set>

#include <fmt/format.h>

#include "core/analysis/forecast.hpp"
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

    const std::string& system() const { return bound != nullptr ? bound->system : models->family.system; }
};

double fraction_of(const Part& part) {
    return part.bound != nullptr ? 1 : part.models->fraction_of(*part.solo);
}

double cost_of(const Part& part, const DeviceCosts& costs) {
    const std::string& device = part.solo->setup.device;
    auto entry = costs.find(part.system() + "/" + device);
    if (entry == costs.end()) entry = costs.find(device);
    return entry == costs.end() ? NAN : entry->second * fraction_of(part);
}

void check_costs(const DeviceCosts& costs, std::span<const Part> parts, std::string_view what) {
    if (costs.empty()) return;
    std::set<std::string> names;
    for (const Part& part : parts)
        names.insert({part.system() + "/" + part.solo->setup.device, part.solo->setup.device});
    for (const auto& entry : costs) {
        if (!names.contains(entry.first))
            throw InputError(fmt::format("a {} is given for '{}', which is none of {}", what, entry.first,
                                         join({names.begin(), names.end()}, ", ")));
    }
    for (const Part& part : parts) {
        if (std::isnan(cost_of(part, costs)))
            throw InputError(fmt::format("{}/{} has no {}: give one for every device, or for none", part.system(),
                                         part.solo->setup.device, what));
    }
}

/// The largest whole size that meets a deadline; 0 if none does.
double size_within(const HybridModel& system, double deadline_seconds) {
    double low = 0;
    double high = 0x1p50;
    while (high - low > std::max(1.0, 1e-6 * high)) {
        const double middle = std::ceil(low > 0 ? std::min(std::sqrt(low * high), high - 1) : 1);
        (system.predict(middle).seconds.value <= deadline_seconds ? low : high) = middle;
    }
    return low;
}

class Designer {
public:
    Designer(std::span<const SoloModels* const> catalogue, const DesignRequest& request)
        : catalogue_(catalogue), request_(request) {}

    /// Each part that many times, CPUs first.
    Candidate assemble(const std::vector<std::pair<Part, int>>& parts) const {
        const SoloModels& host = *parts.front().first.models;
        Candidate candidate{.system = host.family.system, .price = 0, .watts = 0};
        std::vector<const SoloModel*> members;
        for (const auto& [part, copies] : parts) {
            if (part.solo->setup.threads == 0) candidate.gpus += copies;
            name(candidate, part, copies);
            candidate.price += copies * cost_of(part, request_.prices);
            candidate.watts += copies * cost_of(part, request_.watts);
            for (int copy = 0; copy < copies; ++copy) {
                Setup next = part.solo->setup;
                DeviceName device = parse_device(next.device).front();
                device.index += copy;
                next.device = device.id();
                const SoloModel* real = part.bound != nullptr ? nullptr : part.models->find(next);
                if (real != nullptr && real->hardware.name != part.solo->hardware.name) real = nullptr;
                if (real == nullptr || part.models != &host) candidate.system.clear();
                members.push_back(real != nullptr && real->curve ? real : part.solo);
            }
        }
        const HybridModel system(host, members, request_.factors);
        if (!request_.factors.unchanged()) candidate.system.clear();
        candidate.setup = system.setup();
        candidate.p = system.p() * host.unit_speed / catalogue_.front()->unit_speed;
        judge(candidate, host.family, system);
        return candidate;
    }

private:
    void name(Candidate& candidate, const Part& part, int copies) const {
        const Setup& setup = part.solo->setup;
        const std::string system = catalogue_.size() > 1 || part.bound != nullptr ? part.system() : "";
        candidate.id += fmt::format("{}{}{}", candidate.id.empty() ? "" : "+",
                                    fmt::format("{}{}{}", system.empty() ? "" : slug(system) + "/", setup.device,
                                                setup.count() > 0 ? fmt::format("-{}", setup.count()) : ""),
                                    copies > 1 ? fmt::format("x{}", copies) : "");
        candidate.label += fmt::format("{}{}{}{}", candidate.label.empty() ? "" : " + ",
                                       copies > 1 ? fmt::format("{} × ", copies) : "", label(setup),
                                       system.empty() ? "" : " of " + system);
        if (part.bound != nullptr) candidate.label += from_peaks;
        candidate.is_from_peaks |= part.bound != nullptr;
    }

    void judge(Candidate& candidate, const Family& family, const HybridModel& system) const {
        candidate.required = system.required_size(request_.efficiency, request_.kind);
        const auto& deadline = request_.deadline_seconds;
        candidate.size = request_.size ? *request_.size
                         : deadline    ? size_within(system, *deadline)
                                       : candidate.required.value;
        if (!(candidate.size >= 1)) {
            candidate.objection = deadline ? "no problem is finished by the deadline" : candidate.required.note;
            candidate.size = NAN;
            return;
        }
        const HybridPrediction prediction = system.predict(candidate.size);
        const auto size_of = [&](const Point* point) { return family.size_of(point->problem); };
        const auto first = std::ranges::lower_bound(family.points, candidate.size, {}, size_of);
        const auto last = std::ranges::upper_bound(family.points, candidate.size, {}, size_of);
        const auto run = std::find_if(first, last, [&](const Point* point) {
            return point->system == candidate.system && point->setup == candidate.setup;
        });
        if (run != last) candidate.run = **run;
        candidate.seconds = prediction.seconds;
        candidate.efficiency = system.efficiency(prediction, candidate.size, request_.kind);
        if (deadline && candidate.seconds.value > *deadline) candidate.objection = "it misses the deadline";
        if (candidate.efficiency.value < request_.efficiency * (1 - 1e-6))
            candidate.objection = fmt::format("its efficiency is {:.3g} at {} = {}", candidate.efficiency.value,
                                              family.size_name(), format_size(candidate.size));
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
    std::ranges::stable_sort(candidates, {},
                             [&](const Candidate& one) { return std::pair(!one.objection.empty(), scores(one)); });
    std::vector<std::array<double, 4>> front;
    for (Candidate& candidate : candidates) {
        const auto own = scores(candidate);
        const auto beats_it = [&](const auto& other) {
            return other != own && std::ranges::equal(other, own, std::less_equal());
        };
        candidate.on_pareto_front = candidate.objection.empty() && std::ranges::none_of(front, beats_it);
        if (candidate.on_pareto_front) front.push_back(own);
    }
}

void count_growth(std::vector<Candidate>& candidates, const Family& family, const std::string& from) {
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
        candidate.work_growth = family.work(candidate.required.value) / family.work(first->required.value);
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

bool solve_the_same(const Family& a, const Family& b) {
    return a.axis == b.axis && would_hold(a, b.problem, {.memory = b.memory, .planner = b.planner});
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
    for (const Part& part : parts) (part.solo->setup.threads > 0 ? cpus : gpus).push_back(part);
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
    count_growth(candidates, catalogue.front()->family, request.from);
    rank(candidates, request);
    return candidates;
}

std::string growth_reference(std::span<const Candidate> candidates) {
    const Candidate& first = *std::ranges::find_if(candidates, &Candidate::is_growth_reference);
    return std::isnan(first.size_growth)
               ? fmt::format("{}, whose required size is not known ({})", first.label, first.required.note)
               : first.label;
}

Table design_table(const Family& family, std::span<const Candidate> candidates) {
    Table table{.columns = {"configuration", "threads", "sms", "gpus", "p", "holds", "pareto", family.size_name(),
                            "predicted_seconds", "efficiency", "required_" + family.size_name(), "size_growth",
                            "work_growth", "price", "watts", "extrapolated", "runs_on", "id", "reason"}};
    for (const Candidate& one : candidates) {
        const auto count = [](int value) { return Cell{std::int64_t{value}}; };
        const bool is_bound = one.required.is_bound;
        table.rows.push_back({one.label, count(one.setup.threads), count(one.setup.sms), count(one.gpus), one.p,
                              one.objection.empty(), one.on_pareto_front, number_cell(one.size),
                              number_cell(one.seconds.value), number_cell(one.efficiency.value),
                              is_bound ? Cell{} : number_cell(one.required.value), number_cell(one.size_growth),
                              number_cell(one.work_growth), number_cell(one.price), number_cell(one.watts),
                              one.efficiency.extrapolated, text_cell(one.system), one.id,
                              text_cell(std::string(trim((one.objection.empty() ? one.required.note : one.objection) +
                                                         (one.is_from_peaks ? from_peaks : ""))))});
    }
    return table;
}

}  // namespace isoscope
