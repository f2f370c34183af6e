// What isoscope-spawn and the survey library recorded of one run's ranks: where they really ran, and how they ended.
// probe/records.hpp has the lines.
#pragma once

#include <set>

#include "core/device/launch.hpp"
#include "core/device/program/process_accounts.hpp"
#include "core/device/spawn_report.hpp"
#include "core/space/reading.hpp"

namespace isoscope {

class RunRecords {
public:
    /// The rank, the kind and its values.
    void take(std::string_view record);

    /// In the order in which the ranks ended, so a cause comes before the ranks that the launcher then stopped.
    const std::vector<SpawnReport>& endings() const { return endings_; }
    int started_ranks() const { return static_cast<int>(places_.size()); }
    /// The nodes, cores and binding, the CPU time and the peak memory.
    Readings readings() const;
    /// Whether some threads had to share a physical core.
    bool is_oversubscribed(int threads) const;

    /// Each rank had just one process with OpenMP's threads, and nothing that would inherit the first one's core.
    bool can_bind_threads() const;
    /// Empty if the program did not start MPI.
    const std::optional<Mpi>& mpi() const { return mpi_; }
    /// 0 if MPI's start did not return.
    int world_size() const { return world_size_; }

    /// The rest is what the probe adds. A process that did not finish its accounts is left out.
    std::vector<ProcessAccounts> processes() const;
    const std::map<int, SpawnReport>& endings_by_rank() const { return endings_by_rank_; }
    const std::map<int, std::string>& hosts() const { return hosts_; }

private:
    struct Place {
        std::string host;
        std::set<std::string> cores;
        bool binds_threads = false;
    };

    std::vector<Place> places_;
    std::vector<SpawnReport> endings_;
    std::map<int, SpawnReport> endings_by_rank_;
    std::map<int, std::string> hosts_;
    std::map<std::pair<int, int>, ProcessAccounts> processes_;
    std::map<int, int> openmp_processes_;
    bool has_other_threads_ = false;
    std::optional<Mpi> mpi_;
    int world_size_ = 0;
};

/// A run's output without the messages that Open MPI, Hydra and Slurm add when a rank fails.
std::string without_launchers_words(std::string output);

}  // namespace isoscope
