#include "core/figure/catalogue.hpp"

#include <algorithm>

#include <fmt/format.h>

#include "core/analysis/causes/breakdown.hpp"
#include "core/analysis/gather/gather_cost.hpp"
#include "core/analysis/gather/shapes.hpp"
#include "core/analysis/ranks/rank_scalability.hpp"
#include "core/analysis/scaling/hypercube_scalability.hpp"
#include "core/base/error.hpp"
#include "core/base/text.hpp"
#include "core/study/study.hpp"

namespace isoscope {
namespace {

/// A design space has no one machine and size.
class Shapeless : public Scalability {
public:
    explicit Shapeless(const std::string& title) {
        about_ = {.title = title, .size_name = "n", .machines = {{1, "p = 1"}}, .sizes = {1}};
    }
    Performance predict(double size, std::size_t /*machine*/) const override {
        return Performance::none(size, "it is a design space");
    }
};

}  // namespace

TypedFormula with_constants(TypedFormula formula, const View& view) {
    const Constants given = parse_constants(view[option::set]);
    for (const std::string& name : TypedModel::constants_in(formula)) {
        if (given.contains(name)) formula.constants[name] = given.at(name);
    }
    return formula;
}

Catalogue::Catalogue(Snapshot snapshot, std::filesystem::path study)
    : snapshot_(std::move(snapshot)),
      study_(std::move(study)),
      all_series_(find_series(snapshot_)),
      all_counted_(counted_series(snapshot_)) {
    for (const Series& series : all_series_) add_subjects_of(series);
    for (const CountedSeries& series : all_counted_) add_network_subjects(series);
    for (const auto& saved : snapshot_.formulas) {
        const auto open = [&saved](const View& view, auto&&...) {
            auto counts = doublings_up_to(view[option::most_p]);
            if (view[option::p] >= 1) counts.push_back(std::round(view[option::p]));
            return typed_scalability(saved.first, TypedModel(with_constants(saved.second, view)), view[option::most_n],
                                     counts);
        };
        subjects_.push_back({.id = saved.first == "formula" ? saved.first : "formula-" + slug(saved.first),
                             .title = saved.first,
                             .problem_key = "typed",
                             .open = open,
                             .typed = &saved.second});
    }
    for (const MppAlgorithm& entry : mpp_algorithms()) {
        const auto open = [this, kind = entry.kind](const View& view, const HypercubeCosts& costs,
                                                    const std::stop_token& stop) {
            const GatherMode gather = view[option::gather];
            auto model = hypercube_scalability(MppModel(kind, costs.constants, gather == GatherMode::links),
                                               view[option::most_n], view[option::most_p], costs.source,
                                               costs.work_factor, gather == GatherMode::off ? costs.matching_p : NAN);
            return gather == GatherMode::network ? with_gather(model, gathers_.periods(view, stop), view[option::ports])
                                                 : model;
        };
        subjects_.push_back({.id = entry.algorithm + "-" + entry.topology,
                             .title = entry.title,
                             .problem_key = "n, batch 1",
                             .open = open,
                             .built_in = entry.kind,
                             .is_alternative = entry.kind != MppKind::cube});
    }
    std::map<std::string, int> uses;
    for (Subject& subject : subjects_) {
        if (const int count = ++uses[subject.id]; count > 1) subject.id += fmt::format("-{}", count);
    }
}

void Catalogue::add_subjects_of(const Series& series) {
    using Opened = std::shared_ptr<const Scalability>;
    const auto& distribution = series.workload().distribution;
    if (std::ranges::all_of(series.points, [](const Point* point) { return point->setup.device.is_hybrid(); }) ||
        (distribution && distribution->calibrates()))
        return;
    const Subject plain{
        .id = slug(series.system) + "-" + series.id(),
        .title = series.system + ": " + series.title(),
        .problem_key = series.problem_key(),
        .series = &series,
        .series_rank = static_cast<std::size_t>(&series - all_series_.data()),
        .has_causes = !series.is_space &&
                      std::ranges::any_of(series.points, [](const Point* point) { return !uses_of(*point).empty(); }),
        .is_program = snapshot_.programs.contains(series.problem.workload)};
    const auto timings_of = [this, &series](const DeviceSet& device) {
        return [this, &series, device](const View& view, auto&&...) -> Opened {
            const TimedSeries& timed = timed_series(series, device);
            ScalingOptions options{.baseline_p = view.has(option::baseline) ? view[option::baseline] : 0,
                                   .work = view[option::work],
                                   .draws_beyond = view[option::beyond] > 1};
            const auto& timings = timed.timings();
            if (timings.front().p == timings.back().p) return timed.scalability(options);
            for (const double factor : doublings_up_to(view[option::beyond]))
                options.counts.push_back(factor * timings.back().p);
            if (view[option::p] >= timings.front().p) options.counts.push_back(std::round(view[option::p]));
            return timed.scalability(options);
        };
    };

    const auto counts_of = [this, &series](const DeviceSet& device) {
        return [this, &series, device](const View& view) -> OnCounts {
            return [&timed = timed_series(series, device), baseline = view.has(option::baseline)
                                                                          ? view[option::baseline]
                                                                          : 0](const std::vector<double>& counts) {
                return timed.scalability({.baseline_p = baseline, .counts = counts});
            };
        };
    };
    Subject& whole = subjects_.emplace_back(plain);
    if (series.is_space) {
        whole.has_curves = false;
        whole.open = [title = plain.title](auto&&...) -> Opened { return std::make_shared<Shapeless>(title); };
    } else if (distribution) {
        whole.title += ", model and runs";
        whole.has_rank_model = true;
        whole.open = [this, &series](const View& view, auto&&...) {
            return rank_scalability(rank_model(series, view), series);
        };
    } else if (series.has_device_models()) {
        whole.title += ", all devices";
        whole.has_device_models = true;
        for (const Point* point : series.points) {
            whole.has_several_devices |= point->setup.device != series.points.front()->setup.device;
            whole.has_gpu |= !point->setup.device.has("cpu");
        }
        whole.open = [this, &series](const View& view, auto&&...) -> Opened {
            const auto system = heterogeneous(series, view);
            if (view[option::gather] != GatherMode::network) return system;
            return with_gather(system, open_network(view[option::network]), view[option::ports]);
        };
    } else {
        whole.open = timings_of({});
        whole.on_counts = counts_of({});
    }
    if (!whole.has_rank_model && !whole.has_device_models) return;
    for (const DeviceSet& device : scalable_devices(series)) {
        Subject& one = subjects_.emplace_back(plain);
        one.id += "-" + slug(device.name());
        one.title += fmt::format(", {} by {}", device.name(),
                                 distribution        ? "ranks"
                                 : device.has("cpu") ? "threads"
                                                     : "SMs");
        one.device = device;
        one.open = timings_of(device);
        one.on_counts = counts_of(device);
    }
}

void Catalogue::add_network_subjects(const CountedSeries& series) {
    const auto timed = std::ranges::find_if(
        all_series_, [&](const Series& one) { return std::ranges::count(one.points, series.points.front()) > 0; });
    for (const Wiring wiring : {Wiring::full, Wiring::hypercube, Wiring::mesh}) {
        const auto on_counts = [this, &series, wiring](const View& view) -> OnCounts {
            const std::scoped_lock lock(mutex_);
            auto& formula = cost_formulas_[{&series, wiring, view[option::work]}];
            if (!formula) formula = std::make_shared<CostFormula>(series, wiring, view[option::work]);
            return [formula, on = link(view)](const std::vector<double>& counts) {
                return network_scalability(formula, on, counts);
            };
        };
        const auto open = [on_counts, &series](const View& view, auto&&...) {
            auto counts = doublings_up_to(view[option::most_p]);
            if (view[option::p] >= 1) counts.push_back(std::round(view[option::p]));
            std::erase_if(counts, [&](double p) { return p < series.points.front()->setup.count(); });
            return on_counts(view)(counts);
        };
        const std::string title = fmt::format("{}: {} on {}", series.system, series.title, to_words(wiring));
        subjects_.push_back({.id = slug(title),
                             .title = title,
                             .problem_key = timed != all_series_.end() ? timed->problem_key() : series.workload,
                             .open = open,
                             .counted = &series,
                             .is_alternative = wiring != Wiring::full,
                             .is_program = true,
                             .on_counts = on_counts});
    }
}

Link Catalogue::link(const View& view) const {
    Link found =
        link_preset(view.has(option::link) ? view[option::link] : link_preset_names().front()).value_or(Link{});
    for (const System& system : snapshot_.systems) {
        const auto measured = find_link_costs(snapshot_.points, system.name, Precision::f32);
        if (measured && !std::isnan(measured->ts) && (!view.has(option::link) || view[option::link] == system.name))
            found = link_of(*measured);
    }
    if (found.source.empty())
        throw InputError(fmt::format("the link '{}' is no system with exchanges, nor one of {}", view[option::link],
                                     join(link_preset_names(), ", ")));
    if (view.has(option::latency)) found = {view[option::latency], found.bytes_a_second};
    if (view.has(option::bandwidth)) found = {found.latency_seconds, view[option::bandwidth]};
    return found;
}

const TimedSeries& Catalogue::timed_series(const Series& series, const DeviceSet& device) const {
    const std::scoped_lock lock(mutex_);
    return timings_.try_emplace({&series, device}, snapshot_, series, device).first->second;
}

const Subject& Catalogue::find(const std::string& id) const {
    const auto found = id.empty() || id == "first" ? subjects_.begin() : std::ranges::find(subjects_, id, &Subject::id);
    if (found != subjects_.end()) return *found;
    std::vector<std::string> ids;
    for (const Subject& subject : subjects_) ids.push_back(subject.id);
    throw InputError(fmt::format("there is no subject '{}': choose from {}", id, join(thinned(ids, 40), ", ")));
}

std::shared_ptr<const SoloModels> Catalogue::models(const Series& series, const View& view) const {
    const ModelKind kind = view[option::model];
    const std::scoped_lock lock(mutex_);
    auto& entry = models_[{&series, kind}];
    if (!entry) entry = std::make_shared<SoloModels>(snapshot_, series, kind);
    return entry;
}

std::shared_ptr<const Heterogeneous> Catalogue::heterogeneous(const Series& series, const View& view) const {
    return std::make_shared<Heterogeneous>(models(series, view), view[option::efficiency_kind],
                                           SpeedFactors{view[option::cpu_speed], view[option::gpu_speed]});
}

std::shared_ptr<const SubjectFit> Catalogue::fit(const Subject& subject, const View& view) const {
    const FitRequest request = fit_request(view);
    const std::scoped_lock lock(fit_mutex_);
    auto& entry = fits_[{subject.id, request}];
    std::optional<Study> study;
    const auto samples_of = [&](std::int64_t id) {
        if (id == 0 || study_.empty()) return std::vector<Sample>{};
        if (!study) study.emplace(Study::open(study_));
        return study->samples(id);
    };
    if (!entry)
        entry =
            std::make_shared<SubjectFit>(fit_subject(snapshot_, *subject.series, subject.device, request, samples_of));
    return entry;
}

RankModel Catalogue::rank_model(const Series& series, const View& view) const {
    return {snapshot_, series, view[option::costs]};
}

}  // namespace isoscope
