// Where ranks run: on this machine, through the user's launcher or host file, or in a simulation.
#pragma once

#include "core/base/text.hpp"
#include "core/study/simulated_network.hpp"

namespace isoscope {

/// As the user typed it, in the command line or the window.
struct Launch {
    /// A program and its arguments, split at spaces outside double quotes. `{ranks}` stands for their number; with no
    /// such word, `-n` and the number are added. `{threads}` stands for each rank's.
    /// Empty means Open MPI's mpirun, or srun in a Slurm allocation; `local` means mpirun there too.
    std::string launcher;
    std::string host_file;
    /// `hypercube` or `mesh`.
    std::string simulate;
    /// Seconds, bytes a second, and operations a second.
    std::string latency = "1e-6";
    std::string bandwidth = "1e10";
    std::string node_speed = "1e10";

    bool is_simulated() const { return !simulate.empty(); }
    bool is_local() const { return (launcher.empty() || launcher == "local") && host_file.empty() && !is_simulated(); }
    /// Throws InputError for a value, or a combination, that makes no sense.
    void check() const;
    SimulatedNetwork network() const;
    /// What goes before the program, for that many real ranks.
    std::vector<std::string> launcher_words(int ranks, int threads = 1) const;
    /// The variables that it needs, to fill that many cores.
    Facts environment(int cores) const;
    /// With srun as the launcher, if nothing else was chosen and we are in an allocation.
    Launch or_slurm() const;
    /// The flags of `isoscope-cli` that say the same, each after a space.
    std::string arguments() const;
};

}  // namespace isoscope
