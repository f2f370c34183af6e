// A network as JSON: `root`, `nodes` with `name` and `data`, and `links` with `from`, `to` and `bandwidth`.
#pragma once

#include <cstdint>
#include <optional>

#include "core/study/network.hpp"

namespace isoscope {

/// For links that do not give their own.
struct LinkSpeed {
    double bytes_a_second = NAN;
    double latency_seconds = 0;
};

/// Throws InputError, naming the source and the node or link, for all that `check_network` would refuse too.
Network parse_network(std::string_view text, const std::string& source, const LinkSpeed& usual = {});
std::string to_json(const Network& network, bool is_indented = true);

/// A network with its `ports` and `messages`. The messages' times are not kept.
GatherScript parse_gather_script(std::string_view text, const std::string& source);
std::string to_json(const GatherScript& script);

/// What the root of a gather on ranks reports.
struct GatherRun {
    double seconds = 0;
    std::optional<std::int64_t> verified_bytes = {};
    bool is_oversubscribed = false;
};
std::string to_line(const GatherRun& run);
/// Empty if the output has no such line.
std::optional<GatherRun> read_gather_run(std::string_view output);

}  // namespace isoscope
