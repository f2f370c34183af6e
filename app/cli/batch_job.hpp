#pragma once

#include <span>

#include "core/space/task.hpp"

namespace isoscope {

/// Writes a Slurm job script that runs this program with these arguments, less --sbatch, on enough cores for the tasks.
/// An existing file is replaced only if it is such a script.
void write_batch_job(const std::string& path, const Names& arguments, std::span<const Task> tasks);

}  // namespace isoscope
