// Running inside a Slurm allocation, and asking for one.
#pragma once

#include "core/base/text.hpp"
#include "core/device/launch.hpp"

namespace isoscope {

bool is_in_slurm_allocation();
/// The srun that gives each thread a physical core, on the fewest of the allocation's nodes. Throws Unrunnable if they
/// are too few.
ChildCommand srun_command(JobSize size, bool is_mpich);
/// The allocation's physical cores; 0 outside one.
int slurm_cores();
/// The name under which a launcher's points are stored. Each job may start on another node, so Slurm's is the
/// cluster's.
std::string cluster_name(const std::string& host);

/// A script for sbatch that runs a command in a folder.
std::string job_script(const Names& command, const std::string& folder, JobSize size);

}  // namespace isoscope
