// The cores of one rank, on whichever host its launcher has put it.
#pragma once

#include <string>
#include <vector>

namespace isoscope {

struct OwnCore {
    /// The system's number for the core's first hardware thread, and for the first that we may use.
    int id;
    int cpu;
};

/// The physical cores that this process may use.
std::vector<OwnCore> own_cores();

/// Confines this process to the share of the rank with that place on its host. `cpus` is the system's numbers, with
/// commas between them, or `own` for one of each of `own_cores`.
void take_share(const std::string& cpus, int place, int threads);

}  // namespace isoscope
