#include "core/device/slurm.hpp"

#include <fmt/format.h>

#include "core/base/error.hpp"
#include "core/device/child_process.hpp"

namespace isoscope {
namespace {

std::string variable(const char* name) {
    const char* value = std::getenv(name);
    return value != nullptr ? value : "";
}

/// With no plug-in for MPI, each rank would run as a job of its own.
bool needs_pmix() try {
    if (!variable("SLURM_MPI_TYPE").empty()) return false;
    for (const std::string& line : split(run_child({{"scontrol", "show", "config"}}).output, '\n')) {
        if (line.starts_with("MpiDefault") && !contains_any(line, {"none", "(null)"})) return false;
    }
    const ChildResult offered = run_child({{"srun", "--mpi=list"}});
    return contains_any(offered.output + offered.errors, {"pmix"});
} catch (const Unrunnable&) {
    return false;
}

}  // namespace

bool is_in_slurm_allocation() {
    return !variable("SLURM_JOB_ID").empty();
}

std::string slurm_launcher() {
    static const bool has_pmix = needs_pmix();
    // Without --overlap, a run would wait for ever for the cores of an interactive shell.
    return fmt::format("srun --overlap{} --ntasks={{ranks}} --cpus-per-task={{threads}}",
                       has_pmix ? " --mpi=pmix" : "");
}

int slurm_cores() {
    // Such as "64(x2),32".
    int cores = 0;
    for (const std::string& nodes : split(variable("SLURM_JOB_CPUS_PER_NODE"), ',')) {
        const std::size_t times = nodes.find('x');
        cores += static_cast<int>(std::strtol(nodes.c_str(), nullptr, 10) *
                                  (times == std::string::npos ? 1 : std::strtol(&nodes[times + 1], nullptr, 10)));
    }
    return cores;
}

std::string cluster_name(const std::string& host) {
    const std::string cluster = variable("SLURM_CLUSTER_NAME");
    return "cluster " + (cluster.empty() ? "of " + host : cluster);
}

std::string job_script(const Names& command, const std::string& folder, JobSize size) {
    std::string line;
    for (const std::string& word : command) line += " " + shell_quote(word);
    return fmt::format(R"(#!/bin/sh
#SBATCH --job-name=isoscope
#SBATCH --ntasks={}
#SBATCH --cpus-per-task={}
#SBATCH --exclusive
# Every finished visit is kept. If the job reaches its time limit, submit this script again.
cd {} || exit
exec{}
)",
                       size.ranks, size.threads, shell_quote(folder), line);
}

}  // namespace isoscope
