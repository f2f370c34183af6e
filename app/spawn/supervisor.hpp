// Runs and times a program, and leaves none of its processes behind.
#pragma once

#include "core/device/spawn_report.hpp"

namespace isoscope {

/// A `watcher` gives the program a process group of its own, and ends it on SIGTERM. A `rank` stays in one group with
/// the program, which is how launchers find and end both.
enum class SpawnRole { watcher, rank };

SpawnReport supervise(char** words, SpawnRole role);

}  // namespace isoscope
