#include "core/device/control_group.hpp"

#include <algorithm>
#include <fstream>

#include "core/base/text.hpp"

namespace isoscope {
namespace {

/// A group has the files of only one version. Where it sets no limit they hold `max`, −1, or a huge number.
void tighten(ControlGroupLimits& limits, const std::filesystem::path& group) {
    const auto add_quota = [&](double quota, double period) {
        if (quota > 0 && period > 0) limits.cores = std::min(limits.cores, quota / period);
    };
    double quota = 0;
    double period = 0;
    std::ifstream(group / "cpu.max") >> quota >> period;
    add_quota(quota, period);
    add_quota(read_kernel_number(group / "cpu.cfs_quota_us").value_or(0),
              read_kernel_number(group / "cpu.cfs_period_us").value_or(0));
    for (const auto& [file, used] : {std::pair{"memory.max", "anon"}, {"memory.limit_in_bytes", "total_rss"}}) {
        if (const auto limit = read_kernel_number(group / file)) {
            limits.free_bytes =
                std::min(limits.free_bytes, *limit - read_kernel_number(group / "memory.stat", used).value_or(0));
        }
    }
}

}  // namespace

std::optional<double> read_kernel_number(const std::filesystem::path& path, const std::string& key) {
    std::ifstream file(path);
    std::string word;
    while (!key.empty() && file >> word && word != key) {
    }
    return file >> word ? to_number(word) : std::nullopt;
}

ControlGroupLimits control_group_limits(const std::filesystem::path& root) {
    ControlGroupLimits limits;
    std::ifstream groups(root / "proc/self/cgroup");
    // Each line is ID:CONTROLLERS:/PATH. Version 2 names no controllers, and version 1 mounts a folder for each.
    for (std::string id, controllers, path;
         std::getline(std::getline(std::getline(groups, id, ':'), controllers, ':'), path);) {
        for (const std::string& controller : split(controllers, ',')) {
            if (!controller.empty() && controller != "cpu" && controller != "memory") continue;
            // A container may see its own group as the top one, so missing folders on the way up are no fault.
            for (auto group = std::filesystem::path(path).relative_path();; group = group.parent_path()) {
                tighten(limits, root / "sys/fs/cgroup" / controller / group);
                if (group.empty()) break;
            }
        }
    }
    return limits;
}

}  // namespace isoscope
