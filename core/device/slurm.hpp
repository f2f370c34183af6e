// Running inside a Slurm allocation, and asking for one.
#pragma once

#include "core/base/text.hpp"

namespace isoscope {

bool is_in_slurm_allocation();
/// The srun that starts a run, for Launch::launcher.
std::string slurm_launcher();
/// The allocation's cores; 0 outside one.
int slurm_cores();
/// The name under which a launcher's points are stored. Each job may start on another node, so Slurm's is the
/// cluster's.
std::string cluster_name(const std::string& host);

struct JobSize {
    int ranks = 1;
    int threads = 1;
};

/// A script for sbatch that runs a command in a folder.
std::string job_script(const Names& command, const std::string& folder, JobSize size);

}  // namespace isoscope
