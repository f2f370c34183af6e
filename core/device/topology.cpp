#include "core/device/topology.hpp"

#include <algorithm>
#include <cerrno>
#include <map>
#include <memory>
#include <set>
#include <system_error>
#include <utility>
#include <vector>

#include <hwloc.h>

#include "core/base/error.hpp"
#include "core/base/text.hpp"
#include "core/device/control_group.hpp"

namespace isoscope {
namespace {

using Bitmap = std::unique_ptr<hwloc_bitmap_s, decltype(&hwloc_bitmap_free)>;

/// A kind of core's speed, by the best evidence that hwloc has. Only its ratio to another kind's means anything.
double speed_of_kind(hwloc_topology* topology, unsigned kind) {
    int rank = 0;
    unsigned count = 0;
    hwloc_info_s* infos = nullptr;
    hwloc_cpukinds_get_info(topology, kind, nullptr, &rank, &count, &infos, 0);
    std::map<std::string, std::string> known;
    for (const hwloc_info_s& info : std::span(infos, count)) known[info.name] = info.value;
    if (known.contains("CoreType")) return known["CoreType"] == "IntelAtom" ? 0.5 : 1;
    // Some kernels give every core the same capacity, whatever its clock.
    const auto capacity = to_number(known["LinuxCapacity"]);
    const auto clock = to_number(known["FrequencyMaxMHz"]);
    return capacity || clock ? capacity.value_or(1) * clock.value_or(1) : std::exp2(rank);
}

double speed_of(hwloc_topology* topology, hwloc_obj_t unit) {
    const int kind = hwloc_cpukinds_get_by_cpuset(topology, unit->cpuset, 0);
    return kind < 0 ? 1 : speed_of_kind(topology, kind);
}

struct Topology {
    std::unique_ptr<hwloc_topology, decltype(&hwloc_topology_destroy)> handle{nullptr, hwloc_topology_destroy};
    Bitmap allowed{hwloc_bitmap_alloc(), hwloc_bitmap_free};
    CpuLayout layout;

    Topology() {
        hwloc_topology_t topology = nullptr;
        if (hwloc_topology_init(&topology) == 0) handle.reset(topology);
        if (!handle || hwloc_topology_load(topology) != 0 ||
            hwloc_get_cpubind(topology, allowed.get(), HWLOC_CPUBIND_PROCESS) != 0) {
            throw RunError("cannot read the processor's layout");
        }
        layout = layout_of(topology, allowed.get(), control_group_limits().cores);
    }
};

const Topology& topology() {
    static const Topology instance;
    return instance;
}

}  // namespace

int CpuLayout::usable_cores() const {
    return static_cast<int>(std::clamp<double>(std::floor(quota_cores), 1, physical_cores));
}

int CpuLayout::default_cores() const {
    return std::min(performance_cores, usable_cores());
}

bool CpuLayout::is_oversubscribed(std::span<const int> numbers) const {
    std::set<int> cores;
    for (const int number : numbers) cores.insert(hardware_threads.at(number).core);
    return cores.size() < numbers.size() || static_cast<double>(numbers.size()) > quota_cores;
}

CpuLayout layout_of(hwloc_topology* topology, const hwloc_bitmap_s* allowed, double quota_cores) {
    struct Core {
        double speed = 1;
        std::vector<unsigned> units;
    };
    std::vector<Core> cores;
    hwloc_obj_t last_core = nullptr;
    for (hwloc_obj_t unit = nullptr;
         (unit = hwloc_get_next_obj_inside_cpuset_by_type(topology, allowed, HWLOC_OBJ_PU, unit)) != nullptr;) {
        hwloc_obj_t core = hwloc_get_ancestor_obj_by_type(topology, HWLOC_OBJ_CORE, unit);
        if (std::exchange(last_core, core) != core || core == nullptr) cores.push_back({speed_of(topology, unit)});
        cores.back().units.push_back(unit->os_index);
    }
    if (cores.empty()) throw RunError("this process may use no core of the processor");

    // Cores of one design differ by a few percent in their top clock, which makes none an efficiency core.
    const double least_speed = 0.75 * std::ranges::max(cores, {}, &Core::speed).speed;
    const auto slower =
        std::stable_partition(cores.begin(), cores.end(), [&](const Core& core) { return core.speed > least_speed; });
    CpuLayout layout{{}, static_cast<int>(cores.size()), static_cast<int>(slower - cores.begin()), quota_cores};
    for (std::size_t depth = 0, before = 0; depth == 0 || layout.hardware_threads.size() > before; ++depth) {
        before = layout.hardware_threads.size();
        for (int number = 0; const Core& core : cores) {
            if (depth < core.units.size()) layout.hardware_threads.push_back({core.units[depth], number});
            ++number;
        }
    }
    return layout;
}

const CpuLayout& cpu_layout() {
    return topology().layout;
}

int core_count() {
    return cpu_layout().default_cores();
}

std::string processor_name(hwloc_topology* of) {
    hwloc_obj_t package = hwloc_get_obj_by_type(of != nullptr ? of : topology().handle.get(), HWLOC_OBJ_PACKAGE, 0);
    const auto fact = [&](const char* name) {
        const char* value = package != nullptr ? hwloc_obj_get_info_by_name(package, name) : nullptr;
        return std::string(trim(value != nullptr ? value : ""));
    };
    // Arm kernels give no model's name, or one that all designs share.
    if (!fact("CPUPart").empty()) return "Arm implementer " + fact("CPUImplementer") + ", part " + fact("CPUPart");
    return fact("CPUModel").empty() ? "unnamed processor" : fact("CPUModel");
}

CoreBinding::CoreBinding(int first_core, int cores, Scope scope)
    : flags_(scope == Scope::thread ? HWLOC_CPUBIND_THREAD : HWLOC_CPUBIND_PROCESS) {
    const Bitmap set(hwloc_bitmap_alloc(), hwloc_bitmap_free);
    const auto& units = cpu_layout().hardware_threads;
    for (int i = 0; i < cores; ++i) hwloc_bitmap_set(set.get(), units[(first_core + i) % units.size()].os_index);
    if (hwloc_set_cpubind(topology().handle.get(), set.get(), flags_) != 0) {
        throw RunError("cannot bind a thread to its core: " + std::generic_category().message(errno));
    }
}

CoreBinding::~CoreBinding() {
    hwloc_set_cpubind(topology().handle.get(), topology().allowed.get(), flags_);
}

}  // namespace isoscope
