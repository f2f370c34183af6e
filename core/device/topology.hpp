// The cores that this process may use, through hwloc. They are numbered from 0: performance cores, then efficiency
// cores, and only then the cores' further hardware threads.
#pragma once

#include <cmath>
#include <span>
#include <string>
#include <vector>

struct hwloc_topology;
struct hwloc_bitmap_s;

namespace isoscope {

struct CpuLayout {
    struct HardwareThread {
        /// The operating system's number for it.
        unsigned os_index = 0;
        /// Our number for the first hardware thread of its core.
        int core = 0;
    };

    std::vector<HardwareThread> hardware_threads;
    int physical_cores = 0;
    /// All the physical cores, unless some are of a slower kind.
    int performance_cores = 0;
    /// The control group's CPU quota.
    double quota_cores = INFINITY;

    /// The physical cores that the quota lets run at once.
    int usable_cores() const;
    /// The performance cores among those. They are alike, so k of them have k times the speed of one.
    int default_cores() const;
    /// Whether threads with these numbers would share a physical core, or outrun the quota.
    bool is_oversubscribed(std::span<const int> numbers) const;
};

/// The layout of the `allowed` hardware threads of any topology, also a synthetic one.
CpuLayout layout_of(hwloc_topology* topology, const hwloc_bitmap_s* allowed, double quota_cores);

const CpuLayout& cpu_layout();
/// The cores that a sweep uses unless it is told otherwise.
int core_count();
/// Of this machine, if no topology is given.
std::string processor_name(hwloc_topology* of = nullptr);

/// Confines a thread, or all of the process's, to consecutive cores for as long as it lives.
class CoreBinding {
public:
    enum class Scope { thread, process };

    /// Core numbers wrap around. Throws RunError if the system refuses.
    CoreBinding(int first_core, int cores, Scope scope);
    CoreBinding(const CoreBinding&) = delete;
    CoreBinding& operator=(const CoreBinding&) = delete;
    ~CoreBinding();

private:
    int flags_;
};

}  // namespace isoscope
