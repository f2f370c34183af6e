#include "core/figure/gather/gather_figures.hpp"

#include <algorithm>
#include <numeric>

#include <fmt/format.h>

#include "core/analysis/gather/flow.hpp"
#include "core/analysis/gather/plan.hpp"
#include "core/analysis/gather/shapes.hpp"
#include "core/base/text.hpp"
#include "core/figure/gather/network_layout.hpp"

namespace isoscope {
namespace {

std::string period_text(const GatherPlan& plan) {
    const std::string stopped = plan.stopped_by.empty() ? "" : "; the search was ended by " + plan.stopped_by;
    return fmt::format("Analytic, with {}-duplex ports. A period takes {}, {}{}.", to_string(plan.request.ports),
                       format_seconds(plan.period.seconds()),
                       plan.gap() <= 1e-7
                           ? "which is the least possible"
                           : fmt::format("at most {:.3g}% more than the least possible", 100 * plan.gap()),
                       stopped);
}

/// Calls `fill` unless there is nothing to draw.
Figure figure_of(const Scene& scene, Figure figure, const std::function<void(const GatherPlan&, Figure&)>& fill) {
    if (!scene.view.has(option::network)) {
        figure.why_empty = "There is no network yet. Build one on the Gather page, or name one with --network.";
    } else if (!unreachable(open_network(scene.view[option::network]), true).empty()) {
        figure.why_empty = "There is no gather: the root is unreachable from a node with data.";
    } else if (const auto plan = scene.catalogue.gather_plan(scene.view, scene.stop);
               plan->period.time_slots.empty() && figure.kind != Figure::Kind::diagram) {
        figure.why_empty = "No node has data to send, so the gather takes no time.";
    } else {
        figure.caption = period_text(*plan);
        fill(*plan, figure);
        for (const std::string& warning : plan->warnings) figure.caption += " Note: " + warning + ".";
    }
    return figure;
}

void draw_flow(const GatherPlan& plan, Figure& figure) {
    const Network& network = plan.network;
    const Flow flow = flow_of(network, plan.period);
    const auto loads = plan.loads();
    const auto bottleneck = plan.bottleneck();
    Diagram& diagram = figure.diagram;
    diagram.nodes = placed_nodes(network);
    diagram.nodes[network.root].role = {"root", 2};
    for (const std::size_t node : bottleneck)
        diagram.nodes[node].role =
            node == network.root ? Diagram::Role{"root, at its limit", 5} : Diagram::Role{"busiest port", 3};
    for (std::size_t node = 0; node < loads.size(); ++node)
        diagram.nodes[node].note =
            fmt::format("{}: {} to send; its port is busy for {:.3g}% of the period", network.nodes[node].name,
                        format_bytes(network.bytes_from(node)), 100 * loads[node]);
    const auto is_limit = [&](std::size_t node) { return std::ranges::binary_search(bottleneck, node); };
    const double most = flow.empty() ? 0 : std::ranges::max(flow);
    for (Arc first = 0; first < flow.size(); first += 2) {
        const Arc arc = flow[first + 1] > 0 ? first + 1 : first;
        Diagram::Link link{network.tail(arc), network.head(arc), {"unused link"}};
        link.note = fmt::format("{}: {:.4g} B/s", network.name_of(network.link(arc)), network.speed(arc));
        if (flow[arc] > 0) {
            link.role = is_limit(link.from) || is_limit(link.to) ? Diagram::Role{"flow at a busiest port", 1}
                                                                 : Diagram::Role{"flow", 0};
            link.heads = Diagram::Link::Heads::one;
            link.weight = flow[arc] / most;
            link.note += fmt::format("; {:.6g} B in {}", flow[arc], format_seconds(flow[arc] / network.speed(arc)));
        }
        diagram.links.push_back(link);
    }
    std::ranges::stable_sort(diagram.links, {}, &Diagram::Link::weight);
    if (bottleneck.empty()) return;
    const double load = loads[bottleneck.front()];
    figure.caption +=
        fmt::format(" Thicker arrows carry more. The bottleneck is {}, busy for {:.3g}% of the period{}.",
                    node_names(network, bottleneck), 100 * load,
                    load < 0.999 && plan.gap() <= 1e-7 ? ": the links of an odd cycle must take turns" : "");
}

/// A transfer that runs on through several slots is one message.
std::vector<Message> messages_in(const GatherPlan& plan) {
    std::vector<Message> messages;
    std::map<Arc, std::size_t> latest;
    double start = 0;
    for (const Slot& slot : plan.period.time_slots) {
        for (const auto& [arc, bytes] : slot.transfers) {
            const auto [entry, is_new] = latest.try_emplace(arc);
            if (is_new || messages[entry->second].end_seconds < start * (1 - 1e-9)) {
                entry->second = messages.size();
                messages.push_back({arc, 0, start});
            }
            messages[entry->second].bytes += bytes;
            messages[entry->second].end_seconds = start + bytes / plan.network.speed(arc);
        }
        start += slot.seconds;
    }
    return messages;
}

void draw_gantt(const GatherPlan& plan, std::vector<Message> messages, Figure& figure) {
    constexpr std::size_t most_rows = 32;
    constexpr std::size_t most_bars = 20'000;
    const Network& network = plan.network;
    std::vector<double> busy(network.nodes.size());
    for (const Message& message : messages) {
        for (const Arc end : {message.arc, message.arc ^ 1})
            busy[network.tail(end)] += message.end_seconds - message.start_seconds;
    }
    std::vector<std::size_t> shown(busy.size());
    std::iota(shown.begin(), shown.end(), 0);
    if (shown.size() > most_rows) {
        busy[network.root] = INFINITY;
        std::ranges::stable_sort(shown, {}, [&](std::size_t node) { return -busy[node]; });
        shown.resize(most_rows);
        std::ranges::sort(shown);
        figure.caption += fmt::format(" Only the {} busiest of {} nodes are drawn.", most_rows, busy.size());
    }
    Gantt& gantt = figure.gantt;
    for (const std::size_t node : shown)
        gantt.rows.push_back(network.nodes[node].name + (node == network.root ? " (root)" : ""));
    std::ranges::stable_sort(messages, {}, &Message::start_seconds);
    for (const auto& [arc, bytes, start, end] : messages) {
        if (gantt.bars.size() >= most_bars) {
            figure.caption += fmt::format(" Messages that start after {} are not drawn.", format_seconds(start));
            break;
        }
        for (const bool sends : {true, false}) {
            const auto row = std::ranges::find(shown, sends ? network.tail(arc) : network.head(arc));
            if (row == shown.end()) continue;
            const std::string& other = network.nodes[sends ? network.head(arc) : network.tail(arc)].name;
            gantt.bars.push_back({static_cast<std::size_t>(row - shown.begin()), start, end,
                                  sends ? Diagram::Role{"sends", 0} : Diagram::Role{"receives", 1}, other,
                                  fmt::format("{:.6g} B {} {}", bytes, sends ? "to" : "from", other),
                                  plan.request.ports == Ports::half ? 0
                                  : sends                           ? 2
                                                                    : 1});
        }
    }
}

std::string title_of(const GatherPlan& plan, const std::string& schedule) {
    if (schedule != "single") return schedule == "direct" ? "Direct sending" : "Binomial tree";
    return fmt::format("One gather, in {} piece{}", plan.single.pieces, plan.single.pieces == 1 ? "" : "s");
}

}  // namespace

Figure gather_flow_figure(const Scene& scene) {
    Figure figure{.kind = Figure::Kind::diagram, .title = "Flow to the root"};
    if (scene.view.has(option::network)) {
        // With no flow to show, the picture still says where a link is missing.
        const Network network = open_network(scene.view[option::network]);
        if (const auto lost = unreachable(network, true); !lost.empty()) {
            figure.diagram.nodes = placed_nodes(network);
            figure.diagram.nodes[network.root].role = {"root", 2};
            for (const std::size_t node : lost) figure.diagram.nodes[node].role = {"unreachable", 3};
            for (const Network::Link& link : network.links)
                figure.diagram.links.push_back({link.from, link.to, {"unused link"}});
            figure.caption =
                fmt::format("There is no gather: the root is unreachable from {}.", node_names(network, lost));
            return figure;
        }
    }
    return figure_of(scene, figure, draw_flow);
}

Figure gather_schedule_figure(const Scene& scene) {
    const Figure blank{.kind = Figure::Kind::gantt,
                       .title = "One period of repeated gathers",
                       .x = {"Time", "seconds", Axis::Unit::seconds}};
    return figure_of(scene, blank, [&](const GatherPlan& plan, Figure& figure) {
        const std::string& schedule = scene.view[option::schedule];
        if (schedule == "period") {
            figure.caption += " It takes no account of latency, and a relay sends what it got in an earlier period.";
            return draw_gantt(plan, messages_in(plan), figure);
        }
        const OneGather& gather = plan.one_gather(schedule);
        figure.title = title_of(plan, schedule);
        if (!gather.reason.empty()) figure.why_empty = fmt::format("There is no schedule: {}.", gather.reason);
        figure.caption += fmt::format(" This gather takes {}, in {} messages.", format_seconds(gather.seconds),
                                      gather.messages.size());
        draw_gantt(plan, gather.messages, figure);
    });
}

Figure gather_times_figure(const Scene& scene) {
    const Figure blank{.kind = Figure::Kind::bars,
                       .title = "Time to gather",
                       .x = {"", "row"},
                       .y = {"Time", "seconds", Axis::Unit::seconds}};
    return figure_of(scene, blank, [](const GatherPlan& plan, Figure& figure) {
        Trace& bars = figure.traces.emplace_back(Trace{"analytic", Trace::Style::bars});
        const auto add = [&](const std::string& label, double seconds, const std::string& note = {}) {
            bars.data.push_back({static_cast<double>(bars.data.size()),
                                 {.value = seconds, .origin = Origin::analytic, .note = note},
                                 label});
        };
        add("Lower bound", plan.bound_seconds);
        if (plan.request.is_exact)
            add(plan.stopped_by.empty() ? "Period, exact" : "Period, best found", plan.period.seconds());
        add("Period, 3/2 method", plan.approximate_seconds);
        for (const char* name : {"single", "direct", "binomial"})
            add(title_of(plan, name), plan.one_gather(name).seconds, plan.one_gather(name).reason);
        if (plan.has_latency()) figure.caption += " The last three include latency.";
        figure.y.log = std::fmax(plan.direct.seconds, plan.binomial.seconds) > 30 * plan.bound_seconds;
    });
}

}  // namespace isoscope
