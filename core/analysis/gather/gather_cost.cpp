#include "core/analysis/gather/gather_cost.hpp"

#include <algorithm>

#include <fmt/format.h>

#include "core/base/error.hpp"
#include "core/base/text.hpp"

namespace isoscope {
namespace {

using GatherSeconds = std::function<Estimate(double size, std::size_t machine)>;

class Gathered : public Scalability {
public:
    Gathered(std::shared_ptr<const Scalability> subject, GatherSeconds gather, Ports ports)
        : subject_(std::move(subject)), gather_(std::move(gather)) {
        about_ = subject_->about();
        about_.include_gather();
        about_.threshold.clear();
        about_.source += fmt::format(
            " The time includes one period of gathering the result over the network, with {}-duplex ports and no "
            "latency.",
            to_string(ports));
        if (about_.origin != Origin::analytic) about_.source += " The split is chosen without it.";
    }

    Performance predict(double size, std::size_t machine) const override {
        Performance run = subject_->predict(size, machine);
        if (!run.seconds.exists()) return run;
        const Estimate gather = gather_(size, machine);
        if (!gather.exists()) return Performance::none(size, gather.note);
        const double before = run.seconds.value;
        run.seconds = transformed(run.seconds, [&](double seconds) { return seconds + gather.value; });
        // Either ratio is some fixed time over the run's.
        for (Estimate* ratio : {&run.speedup, &run.efficiency})
            *ratio = transformed(*ratio, [&, fixed = ratio->value * before](double value) {
                return fixed / (fixed / value + gather.value);
            });
        for (Estimate* value : {&run.seconds, &run.speedup, &run.efficiency}) {
            if (value->note.empty()) value->note = gather.note;
        }
        return run;
    }

    std::vector<RequiredSize> required_sizes(std::span<const double> efficiencies, std::size_t machine) const override {
        auto sizes = Scalability::required_sizes(efficiencies, machine);
        for (Estimate& required : sizes) required.origin = about_.origin;
        return sizes;
    }

    std::vector<TimePart> overhead_terms(double size, std::size_t machine) const override {
        auto terms = subject_->overhead_terms(size, machine);
        terms.push_back({"the gather", about_.machines[machine].p * gather_(size, machine).value});
        return terms;
    }

private:
    std::shared_ptr<const Scalability> subject_;
    GatherSeconds gather_;
};

Estimate period_seconds(const Network& network, const GatherRequest& request, const std::stop_token& stop = {}) {
    try {
        const PlannedPeriod plan = plan_period(network, request, stop);
        return {.value = plan.period.seconds(),
                .note = plan.gap() > 1e-6 ? fmt::format("the gather may be {:.2g}% too long", 100 * plan.gap()) : ""};
    } catch (const InputError& error) {
        return Estimate::none(error.what());
    }
}

double result_bytes(const Series& series, double size) {
    const Footprint footprint = series.workload().footprint(series.problem_at(size));
    return series.problem.placement == Placement::in_place ? footprint.input_bytes : footprint.output_bytes;
}

std::string device_of(const Network::Node& node) {
    return lower(node.device.empty() ? node.name : node.device);
}

}  // namespace

Network with_split(Network network, const SoloModels& models, double size) {
    std::vector<Worker> workers;
    std::vector<Network::Node*> holders;
    for (Network::Node& node : network.nodes) {
        node.bytes = 0;
        const auto is_it = [&](const SoloModel& solo) { return solo.setup.device == device_of(node); };
        const auto largest = std::find_if(models.solos.rbegin(), models.solos.rend(), is_it);
        if (largest == models.solos.rend() && node.device.empty()) continue;
        if (largest == models.solos.rend())
            throw InputError(fmt::format("node '{}' names {}, which has not run this alone", node.name, node.device));
        const auto& curve = largest->curve;
        if (!curve) throw InputError(largest->reason);
        workers.push_back({&*curve});
        holders.push_back(&node);
    }
    if (workers.empty())
        throw InputError("no node names a measured device: give those that compute a device, such as cpu or cuda:0");
    const double work = models.series.work(size);
    const WorkSplit split = optimal_split(workers, work, std::max(1.0, models.series.units(size)));
    for (std::size_t i = 0; i < holders.size(); ++i)
        holders[i]->bytes = std::round(split.work[i] / work * result_bytes(models.series, size));
    return network;
}

std::vector<Estimate> periods_by_doubling(const Network& network, const GatherRequest& request,
                                          const std::stop_token& stop) {
    const auto place = [&](std::size_t node) {
        return node == network.root ? 0 : node < network.root ? node + 1 : node;
    };
    std::vector<Estimate> periods;
    for (std::size_t p = 1; p <= network.nodes.size(); p *= 2) {
        Network part{std::vector<Network::Node>(p)};
        for (std::size_t node = 0; node < network.nodes.size(); ++node) {
            if (place(node) < p) part.nodes[place(node)] = {network.nodes[node].name, 1};
        }
        for (const Network::Link& link : network.links) {
            if (std::max(place(link.from), place(link.to)) < p)
                part.links.push_back({place(link.from), place(link.to), link.bytes_a_second});
        }
        periods.push_back(period_seconds(part, request, stop));
    }
    return periods;
}

std::shared_ptr<const Scalability> with_gather(std::shared_ptr<const Scalability> hypercube,
                                               std::vector<Estimate> periods, Ports ports) {
    auto gather = [machines = hypercube->about().machines, periods = std::move(periods)](double n,
                                                                                         std::size_t machine) {
        const double p = machines[machine].p;
        const auto doublings = static_cast<std::size_t>(std::ilogb(p));
        if (doublings >= periods.size()) return Estimate::none("the network has fewer nodes than that");
        Estimate seconds = periods[doublings];
        seconds.value *= n / p * static_cast<double>(Problem{}.complex_bytes());
        return seconds;
    };
    return std::make_shared<Gathered>(std::move(hypercube), std::move(gather), ports);
}

std::shared_ptr<const Scalability> with_gather(const std::shared_ptr<const Heterogeneous>& system,
                                               const Network& network, Ports ports) {
    // Each size has its own split, and so its own schedule.
    constexpr std::size_t most_nodes = 32;
    if (network.nodes.size() > most_nodes)
        throw InputError(fmt::format("a measured system's gather takes a network of at most {} nodes", most_nodes));
    const auto gather = [=](double size, std::size_t machine) {
        const HybridModel& model = system->system(machine);
        const auto shares = model.predict(size).shares;
        Network loaded = network;
        for (Network::Node& node : loaded.nodes) node.bytes = 0;
        for (std::size_t m = 0; m < shares.size(); ++m) {
            const std::string& device = model.members()[m]->setup.device.name();
            const auto node = std::ranges::find(loaded.nodes, device, device_of);
            if (node == loaded.nodes.end()) return Estimate::none("no node of the network has the device " + device);
            node->bytes = shares[m] * result_bytes(system->models().series, size);
        }
        return period_seconds(loaded, {ports});
    };
    return std::make_shared<Gathered>(system, gather, ports);
}

}  // namespace isoscope
