#pragma once

#include <span>

#include "core/space/task.hpp"

namespace isoscope {

/// Writes a Slurm job script that runs this program with these arguments, less --sbatch, on enough cores for the tasks.
/// It replaces no file but another such script.
void write_batch_job(const std::string& path, const Names& arguments, std::span<const Task> tasks);

}  // namespace isoscope
