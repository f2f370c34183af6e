#include "core/device/topology.hpp"

#include <algorithm>
#include <cerrno>
#include <map>
#include <memory>
#include <system_error>
#include <vector>

#include <hwloc.h>

#include "core/base/error.hpp"
#include "core/base/text.hpp"

namespace isoscope {
namespace {

using Bitmap = std::unique_ptr<hwloc_bitmap_s, decltype(&hwloc_bitmap_free)>;

struct Topology {
    std::unique_ptr<hwloc_topology, decltype(&hwloc_topology_destroy)> handle{nullptr, hwloc_topology_destroy};
    Bitmap allowed{hwloc_bitmap_alloc(), hwloc_bitmap_free};
    /// The system's number for each of our cores.
    std::vector<unsigned> cores;
    int physical_cores = 0;

    Topology() {
        hwloc_topology_t topology = nullptr;
        if (hwloc_topology_init(&topology) == 0) handle.reset(topology);
        if (!handle || hwloc_topology_load(topology) != 0 ||
            hwloc_get_cpubind(topology, allowed.get(), HWLOC_CPUBIND_PROCESS) != 0) {
            throw RunError("cannot read the processor's layout");
        }
        std::map<hwloc_obj_t, int> seen;
        std::multimap<int, unsigned> by_rank;
        for (hwloc_obj_t unit = nullptr; (unit = hwloc_get_next_obj_inside_cpuset_by_type(
                                              topology, allowed.get(), HWLOC_OBJ_PU, unit)) != nullptr;) {
            hwloc_obj_t core = hwloc_get_ancestor_obj_by_type(topology, HWLOC_OBJ_CORE, unit);
            by_rank.emplace(seen[core != nullptr ? core : unit]++, unit->os_index);
        }
        for (const auto& [rank, index] : by_rank) cores.push_back(index);
        physical_cores = static_cast<int>(seen.size());
    }
};

const Topology& topology() {
    static const Topology instance;
    return instance;
}

}  // namespace

int core_count() {
    return static_cast<int>(topology().cores.size());
}

int physical_core_count() {
    return topology().physical_cores;
}

std::string processor_name() {
    hwloc_obj_t package = hwloc_get_obj_by_type(topology().handle.get(), HWLOC_OBJ_PACKAGE, 0);
    const char* name = package != nullptr ? hwloc_obj_get_info_by_name(package, "CPUModel") : nullptr;
    return name != nullptr ? std::string(trim(name)) : "unnamed processor";
}

CoreBinding::CoreBinding(int first_core, int cores, Scope scope)
    : flags_(scope == Scope::thread ? HWLOC_CPUBIND_THREAD : HWLOC_CPUBIND_PROCESS) {
    const Bitmap set(hwloc_bitmap_alloc(), hwloc_bitmap_free);
    for (int i = 0; i < cores; ++i) hwloc_bitmap_set(set.get(), topology().cores[(first_core + i) % core_count()]);
    if (hwloc_set_cpubind(topology().handle.get(), set.get(), flags_) != 0) {
        throw RunError("cannot bind a thread to its core: " + std::generic_category().message(errno));
    }
}

CoreBinding::~CoreBinding() {
    hwloc_set_cpubind(topology().handle.get(), topology().allowed.get(), flags_);
}

}  // namespace isoscope
