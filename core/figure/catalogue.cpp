#include "core/figure/catalogue.hpp"

#include <algorithm>

#include <fmt/format.h>

#include "core/analysis/gather/gather_cost.hpp"
#include "core/analysis/gather/shapes.hpp"
#include "core/analysis/hypercube_scalability.hpp"
#include "core/analysis/link_costs.hpp"
#include "core/analysis/measured_scaling.hpp"
#include "core/analysis/rank_scalability.hpp"
#include "core/base/error.hpp"
#include "core/base/text.hpp"

namespace isoscope {
namespace {

/// A design space has no one machine and size.
class Shapeless : public Scalability {
public:
    explicit Shapeless(const std::string& title) {
        about_ = {.title = title, .size_name = "n", .machines = {{1, "p = 1"}}, .sizes = {1}};
    }
    Performance at(double size, std::size_t /*machine*/) const override {
        return Performance::none(size, "it is a design space");
    }
};

}  // namespace

Catalogue::Catalogue(Snapshot snapshot) : snapshot_(std::move(snapshot)), families_(find_families(snapshot_)) {
    using Kind = Subject::Kind;
    std::map<std::string, int> uses;
    const auto add = [&](Subject subject) {
        if (const int count = ++uses[subject.id]; count > 1) subject.id += fmt::format("-{}", count);
        subjects_.push_back(std::move(subject));
    };
    for (std::size_t f = 0; f < families_.size(); ++f) {
        const Family& family = families_[f];
        if (std::ranges::all_of(family.points, [](const Point* point) { return point->setup.is_hybrid(); })) continue;
        const auto& distribution = family.workload().distribution;
        if (distribution && distribution->calibrates()) continue;
        const std::string id = slug(family.system) + "-" + family.id();
        const std::string title = family.system + ": " + family.title();
        if (family.is_space || family.is_foreign) {
            add({.kind = family.is_space ? Kind::space : Kind::device,
                 .id = id,
                 .title = title,
                 .problem_key = family.problem_key(),
                 .family = f});
            continue;
        }
        add({.kind = distribution ? Kind::ranks : Kind::heterogeneous,
             .id = id,
             .title = title + (distribution ? ", model and runs" : ", all devices"),
             .problem_key = family.problem_key(),
             .family = f});
        for (const std::string& device : scalable_devices(family)) {
            const char* counted = distribution ? "ranks" : device.starts_with("cpu") ? "threads" : "SMs";
            add({.kind = Kind::device,
                 .id = id + "-" + slug(device),
                 .title = fmt::format("{}, {} by {}", title, device, counted),
                 .problem_key = family.problem_key(),
                 .family = f,
                 .device = device});
        }
    }
    for (const MppAlgorithm& entry : mpp_algorithms()) {
        add({.id = entry.algorithm + "-" + entry.topology,
             .title = entry.title,
             .problem_key = "n, batch 1",
             .model = entry.kind});
    }
}

const Subject& Catalogue::find(const std::string& id) const {
    const auto found = id.empty() ? subjects_.begin() : std::ranges::find(subjects_, id, &Subject::id);
    if (found != subjects_.end()) return *found;
    std::vector<std::string> ids;
    for (const Subject& subject : subjects_) ids.push_back(subject.id);
    throw InputError(fmt::format("there is no subject '{}': choose from {}", id, join(thinned(ids, 40), ", ")));
}

std::shared_ptr<const SoloModels> Catalogue::models(std::size_t family, const View& view) const {
    const ModelKind kind = parse_model_kind(view.text("model"));
    const std::scoped_lock lock(mutex_);
    auto& entry = models_[{family, kind}];
    if (!entry) entry = std::make_shared<SoloModels>(snapshot_, families_.at(family), kind);
    return entry;
}

std::shared_ptr<const Heterogeneous> Catalogue::heterogeneous(std::size_t family, const View& view) const {
    return std::make_shared<Heterogeneous>(models(family, view), parse_efficiency_kind(view.text("efficiency-kind")),
                                           SpeedFactors{view.number("cpu-speed"), view.number("gpu-speed")});
}

std::shared_ptr<const SubjectFit> Catalogue::fit(const Subject& subject, const View& view) const {
    const FitRequest request = fit_request(view);
    const std::scoped_lock lock(fit_mutex_);
    auto& entry = fits_[{subject.id, request}];
    if (!entry)
        entry =
            std::make_shared<SubjectFit>(fit_subject(snapshot_, families_.at(subject.family), subject.device, request));
    return entry;
}

RankModel Catalogue::rank_model(std::size_t family, const View& view) const {
    return {snapshot_, families_.at(family), parse_rank_costs(view.text("costs"))};
}

std::pair<MppCosts, std::string> Catalogue::costs(const Subject& subject, const View& view) const {
    const MeasuredCost cost = view.has("tc-from") ? measured_tc(snapshot_.points, view.text("tc-from"), subject.model)
                                                  : MeasuredCost{view.number("tc")};
    const LinkCosts link =
        view.has("link-from") ? link_costs(snapshot_.points, view.text("link-from"), cost.precision) : LinkCosts{};
    return {
        {cost.tc, std::isnan(link.ts) ? view.number("ts") : link.ts, std::isnan(link.tw) ? view.number("tw") : link.tw},
        (cost.source.empty() ? "" : "; t_c is measured, from " + cost.source) +
            (link.source.empty() ? "" : "; " + link.source)};
}

std::shared_ptr<const Scalability> Catalogue::open(const Subject& subject, const View& view,
                                                   const std::stop_token& stop) const {
    const double baseline = view.has("baseline") ? view.number("baseline") : 0;
    if (subject.kind == Subject::Kind::space) return std::make_shared<Shapeless>(subject.title);
    if (subject.kind == Subject::Kind::device)
        return device_scaling(families_[subject.family], subject.device, baseline);

    std::shared_ptr<const Scalability> opened;
    const std::string& gather = view.text("gather");
    const Ports ports = parse_ports(view.text("ports"));
    if (subject.kind == Subject::Kind::heterogeneous) {
        const auto system = heterogeneous(subject.family, view);
        opened = gather == "network" ? with_gather(system, open_network(view.text("network")), ports) : system;
    } else if (subject.kind == Subject::Kind::ranks) {
        opened = rank_scalability(rank_model(subject.family, view), families_[subject.family]);
    } else {
        const auto [constants, source] = costs(subject, view);
        opened = hypercube_scalability(MppModel(subject.model, constants, gather == "links"), view.number("most-n"),
                                       view.number("most-p"), source);
        if (gather == "network") opened = with_gather(opened, gathers_.periods(view, stop), ports);
    }
    return baseline > 0 ? rebase(opened, baseline) : opened;
}

}  // namespace isoscope
