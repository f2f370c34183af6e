// Where ranks run: on this machine, through the user's launcher or host file, or in a simulation.
#pragma once

#include "core/base/text.hpp"
#include "core/device/child_process.hpp"
#include "core/study/simulated_network.hpp"

namespace isoscope {

struct JobSize {
    int ranks = 1;
    /// Each has a physical core of its own.
    int threads = 1;
};

/// The MPI whose launcher starts the ranks.
struct Mpi {
    /// MPICH stands for its relatives too, such as Intel MPI.
    bool is_mpich = false;
    std::string starter = "mpirun";

    /// The one whose mpirun is on the PATH.
    static const Mpi& usual();
    /// The one that a library belongs to.
    static Mpi of_library(const std::filesystem::path& library, bool is_mpich);
    bool operator==(const Mpi&) const = default;
};

/// As the user typed it, in the command line or the window.
struct Launch {
    /// A program and its arguments, split at spaces outside double quotes. `{ranks}` stands for their number; with no
    /// such word, `-n` and the number are added. `{threads}` stands for each rank's.
    /// Empty means mpirun, or srun in a Slurm allocation. The words `local` and `slurm` choose one of those two.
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
    bool is_slurm() const { return launcher == "slurm"; }
    /// The user's launcher decides where ranks run, and is not overruled.
    bool is_users_own() const { return !launcher.empty() && !is_local() && !is_slurm(); }
    /// Throws InputError for a value, or a combination, that makes no sense.
    void check() const;
    SimulatedNetwork network() const;
    /// The launcher's part of a command that starts real ranks, on as few nodes as hold them. Throws Unrunnable if a
    /// Slurm
    /// allocation is too small.
    ChildCommand command(JobSize size, const Mpi* mpi = nullptr) const;
    /// With srun as the launcher, if nothing else was chosen and we are in an allocation.
    Launch or_slurm() const;
    /// The flags of `isoscope-cli` that say the same, each after a space.
    std::string arguments() const;
};

}  // namespace isoscope
