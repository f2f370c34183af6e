#include "core/cluster/gather_run.hpp"

#include <algorithm>
#include <array>
#include <limits>

#include <fmt/format.h>

#include "core/base/error.hpp"
#include "core/cluster/rank_point.hpp"

namespace isoscope {
namespace {

std::byte byte_of(std::size_t node, std::size_t index) {
    const std::uint64_t mixed = ((node << 48U) + index + 1) * 0x9E3779B97F4A7C15U;
    return static_cast<std::byte>((mixed ^ mixed >> 32U) * 0xD6E8FEB86659FD93U >> 56U);
}

}  // namespace

GatherRoutes::GatherRoutes(GatherScript script) : script_(std::move(script)) {
    const Network& network = script_.network;
    for (std::size_t node = 0; node < network.nodes.size(); ++node) {
        const auto bytes = static_cast<std::size_t>(std::ceil(network.bytes_from(node)));
        nodes_.push_back({bytes, bytes});
    }
    std::vector<std::size_t> sent(nodes_.size());
    for (std::size_t order = 0; order < script_.messages.size(); ++order) {
        const Message& message = script_.messages[order];
        const std::size_t from = network.tail(message.arc);
        const std::size_t to = network.head(message.arc);
        if (message.bytes < 1 || message.bytes > std::numeric_limits<int>::max())
            throw InputError(fmt::format("message {} is empty, or has 2 GiB or more: use more pieces", order + 1));
        const Parcel parcel{order, from, to, static_cast<std::size_t>(message.bytes), sent[from], nodes_[to].all_bytes};
        if ((sent[from] += parcel.bytes) > nodes_[from].all_bytes || from == network.root)
            throw InputError(
                fmt::format("message {} is not for node '{}' to send", order + 1, network.nodes[from].name));
        nodes_[to].all_bytes += parcel.bytes;
        nodes_[from].sent.push_back(parcel);
        nodes_[to].received.push_back(parcel);
    }
    for (std::size_t node = 0; node < nodes_.size(); ++node) {
        if (node != network.root && sent[node] < nodes_[node].all_bytes)
            throw InputError(fmt::format("the messages leave data on node '{}'", network.nodes[node].name));
    }
}

void GatherRoutes::run_once(Ranks& ranks, std::span<std::byte> buffer) const {
    constexpr int sending = 0;
    constexpr int receiving = 1;
    const Node& node = nodes_[ranks.rank()];
    std::array<std::span<const Parcel>, 2> queues{node.sent, node.received};
    std::array<bool, 2> is_busy{};
    std::size_t held = node.own_bytes;
    while (!queues[sending].empty() || !queues[receiving].empty()) {
        for (const int port : {sending, receiving}) {
            if (is_busy.at(port) || queues.at(port).empty()) continue;
            const Parcel& next = queues.at(port).front();
            const auto& other = queues.at(1 - port);
            if (script_.ports == Ports::half && !other.empty() && other.front().order < next.order) continue;
            if (port == receiving) {
                ranks.start_receive(port, static_cast<int>(next.from), buffer.subspan(next.received_at, next.bytes));
            } else if (next.sent_at + next.bytes <= held) {
                ranks.start_send(port, static_cast<int>(next.to), buffer.subspan(next.sent_at, next.bytes));
            } else {
                continue;
            }
            is_busy.at(port) = true;
        }
        const int port = ranks.finish_either();
        if (port == receiving) held += queues[receiving].front().bytes;
        is_busy.at(port) = false;
        queues.at(port) = queues.at(port).subspan(1);
    }
}

void GatherRoutes::verify(std::size_t node, std::size_t offset, std::span<const std::byte> bytes) const {
    const Node& holder = nodes_[node];
    for (; !bytes.empty() && offset < holder.own_bytes; ++offset, bytes = bytes.subspan(1)) {
        if (bytes.front() != byte_of(node, offset))
            throw RunError(
                fmt::format("byte {} of node '{}' is wrong at the root", offset, script_.network.nodes[node].name));
    }
    while (!bytes.empty()) {
        const Parcel& parcel = *(std::ranges::upper_bound(holder.received, offset, {}, &Parcel::received_at) - 1);
        const std::size_t count = std::min(bytes.size(), parcel.received_at + parcel.bytes - offset);
        verify(parcel.from, parcel.sent_at + offset - parcel.received_at, bytes.first(count));
        offset += count;
        bytes = bytes.subspan(count);
    }
}

GatherRun GatherRoutes::carry_out(Ranks& ranks, const SamplingRule& rule) const {
    if (ranks.count() != std::ssize(nodes_))
        throw InputError(fmt::format("the network has {} nodes, and there are {} ranks", nodes_.size(), ranks.count()));
    const auto self = static_cast<std::size_t>(ranks.rank());
    std::vector<std::byte> buffer(nodes_[self].all_bytes);
    for (std::size_t index = 0; index < nodes_[self].own_bytes; ++index) buffer[index] = byte_of(self, index);
    // Only neighbours can reach each other in a simulation, whose ranks all start at once anyway.
    const bool is_real = !Ranks::are_simulated();
    const auto time = [&](std::int64_t repeats) {
        double seconds = 0;
        for (std::int64_t run = 0; run < repeats; ++run) {
            if (is_real) Ranks::barrier();
            const double start = Ranks::clock_seconds();
            run_once(ranks, buffer);
            seconds += Ranks::clock_seconds() - start;
        }
        return (is_real ? Ranks::greatest(seconds) : seconds) / static_cast<double>(repeats);
    };
    GatherRun run{.seconds = time(1), .is_oversubscribed = ranks.oversubscribed()};
    if (self == script_.network.root) {
        verify(self, 0, buffer);
        run.verified_bytes = std::ssize(buffer);
    }
    if (is_real)
        run.seconds =
            summarise(sample_on_ranks(ranks, {.time = time, .first_run_seconds = run.seconds}, rule).samples).median;
    return run;
}

}  // namespace isoscope
