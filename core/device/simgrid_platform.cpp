#include "core/device/simgrid_platform.hpp"

#include <bit>

#include <fmt/format.h>

#include "core/base/error.hpp"
#include "core/base/text.hpp"

namespace isoscope {
namespace {

std::string platform_xml(const std::string& contents) {
    return fmt::format(R"(<?xml version="1.0"?>
<!DOCTYPE platform SYSTEM "https://simgrid.org/simgrid.dtd">
<platform version="4.1">
{}
</platform>
)",
                       contents);
}

/// SimGrid adds 16 bytes to a message, which on a slow link can outweigh a small piece. These factors on the speed, by
/// size, take them off again to within 0.2%.
std::string envelope_factors() {
    constexpr int envelope = 16;
    std::string factors = "0:1";
    for (int bytes = 1; bytes < 1 << 14; bytes += 1 + bytes / 100)
        factors += fmt::format(";{}:{:.6f}", bytes + envelope - 1, 1 + 1.0 * envelope / bytes);
    return factors + ";16400:1";
}

}  // namespace

SimgridPlatform simgrid_platform(const SimulatedNetwork& network, int ranks) {
    if (!std::has_single_bit(static_cast<unsigned>(ranks)))
        throw Unrunnable("a simulated hypercube needs the ranks to be a power of 2");
    const int dimensions = std::countr_zero(static_cast<unsigned>(ranks));
    const bool is_mesh = network.topology == "mesh";
    if (is_mesh && dimensions % 2 != 0) throw Unrunnable("the mesh needs the ranks to be a power of 4");
    // A torus of 2×2×…×2 is a hypercube. A mesh is one quarter of a torus, within which no route wraps around.
    const int side = 1 << dimensions / 2;
    const auto sides =
        is_mesh ? std::vector(2, std::to_string(2 * side)) : std::vector<std::string>(std::max(dimensions, 1), "2");
    SimgridPlatform platform{platform_xml(fmt::format(
        R"(<zone id="world" routing="Full"><cluster id="machine" topology="TORUS" topo_parameters="{}" prefix="node" suffix="" radical="0-{}"
           speed="{}f" bw="{}Bps" lat="{}s" sharing_policy="SPLITDUPLEX" loopback_bw="1e18Bps" loopback_lat="0s"/></zone>)",
        join(sides, ","), (is_mesh ? 4 * ranks : std::max(ranks, 2)) - 1, network.operations_a_second,
        network.bytes_a_second, network.latency_seconds))};
    for (int rank = 0; rank < ranks; ++rank)
        platform.hosts += fmt::format("node{}\n", is_mesh ? rank / side * 2 * side + rank % side : rank);
    return platform;
}

SimgridPlatform simgrid_platform(const Network& network) {
    std::string hosts;
    std::string parts;
    std::string routes;
    for (std::size_t node = 0; node < network.nodes.size(); ++node) {
        hosts += fmt::format("node{}\n", node);
        parts += fmt::format(R"(<host id="node{}" speed="1Gf"/>)", node);
    }
    for (std::size_t id = 0; const auto& [from, to, bytes_a_second, latency_seconds] : network.links) {
        // The ports see to it that a link has one message each way.
        parts += fmt::format(R"(<link id="{}" bandwidth="{}Bps" latency="{}s" sharing_policy="FATPIPE"/>)", id,
                             bytes_a_second, latency_seconds);
        routes += fmt::format(R"(<route src="node{}" dst="node{}"><link_ctn id="{}"/></route>)", from, to, id++);
    }
    return {platform_xml(fmt::format(R"(<zone id="network" routing="Full">{}{}</zone>)", parts, routes)),
            hosts,
            {"--cfg=network/model:SMPI", "--cfg=network/weight-S:0", "--cfg=smpi/lat-factor:0:1",
             "--cfg=smpi/bw-factor:" + envelope_factors()}};
}

std::vector<std::string> simgrid_options() {
    return {"--cfg=network/crosstraffic:no",      "--cfg=network/TCP-gamma:0", "--cfg=surf/precision:1e-15",
            "--cfg=smpi/simulate-computation:no", "--cfg=smpi/wtime:0",        "--cfg=smpi/privatization:no",
            "--log=root.threshold:error"};
}

}  // namespace isoscope
