#include "app/spawn/cores.hpp"

#include <algorithm>
#include <array>
#include <cstdio>
#include <cstdlib>

#include <sched.h>

namespace isoscope {
namespace {

/// Eight times the usual set, for machines with over 1024 hardware threads.
using CpuSet = std::array<cpu_set_t, 8>;

int core_of(int cpu) {
    const std::string path = "/sys/devices/system/cpu/cpu" + std::to_string(cpu) + "/topology/thread_siblings_list";
    std::FILE* file = std::fopen(path.c_str(), "re");
    if (file == nullptr) return cpu;
    int first = cpu;
    const bool is_read = std::fscanf(file, "%d", &first) == 1;
    std::fclose(file);
    return is_read ? first : cpu;
}

}  // namespace

std::vector<OwnCore> own_cores() {
    CpuSet allowed{};
    sched_getaffinity(0, sizeof allowed, allowed.data());
    std::vector<OwnCore> cores;
    for (int cpu = 0; cpu < static_cast<int>(allowed.size()) * CPU_SETSIZE; ++cpu) {
        if (!CPU_ISSET_S(cpu, sizeof allowed, allowed.data())) continue;
        if (const int id = core_of(cpu); std::ranges::count(cores, id, &OwnCore::id) == 0) cores.push_back({id, cpu});
    }
    return cores;
}

void take_share(const std::string& cpus, int place, int threads) {
    std::vector<long> all;
    if (cpus == "own") {
        for (const OwnCore& core : own_cores()) all.push_back(core.cpu);
    } else {
        for (std::size_t at = 0; at < cpus.size(); at = std::min(cpus.find(',', at), cpus.size()) + 1)
            all.push_back(std::strtol(&cpus[at], nullptr, 10));
    }
    CpuSet share{};
    for (int k = 0; k < threads && !all.empty(); ++k)
        CPU_SET_S(all[(static_cast<std::size_t>(place) * threads + k) % all.size()], sizeof share, share.data());
    sched_setaffinity(0, sizeof share, share.data());
}

}  // namespace isoscope
