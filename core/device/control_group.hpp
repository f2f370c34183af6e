// The limits that containers and batch queues set through control groups, version 1 or 2.
#pragma once

#include <cmath>
#include <filesystem>
#include <optional>
#include <string>

namespace isoscope {

struct ControlGroupLimits {
    /// The CPU quota: seconds of processor time a second.
    double cores = INFINITY;
    /// What is left of the memory limit. File caches count as free.
    double free_bytes = INFINITY;
};

/// The tightest limits of this process's groups and their ancestors. `root` holds proc/ and sys/.
ControlGroupLimits control_group_limits(const std::filesystem::path& root = "/");

/// The number that follows `key` in one of the kernel's files of words, or the first word if there is no key.
std::optional<double> read_kernel_number(const std::filesystem::path& path, const std::string& key = "");

}  // namespace isoscope
