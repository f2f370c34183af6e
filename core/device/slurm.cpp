#include "core/device/slurm.hpp"

#include <algorithm>
#include <numeric>
#include <sstream>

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
    for (const std::string& line : split(run_child({{"scontrol", "show", "config"}}).output, '\n')) {
        if (line.starts_with("MpiDefault") && !contains_any(line, {"none", "(null)"})) return false;
    }
    const ChildResult offered = run_child({{"srun", "--mpi=list"}});
    return contains_any(offered.output + offered.errors, {"pmix"});
} catch (const Unrunnable&) {
    return false;
}

/// The physical cores that the job has on each node, the most first. To Slurm, a CPU is a hardware thread.
std::vector<int> count_cores() {
    int sockets = 0;
    int cores_of_socket = 0;
    int threads = 1;
    std::istringstream(run_child({{"sinfo", "--noheader", "--exact", "--format=%X %Y %Z",
                                   "--nodes=" + variable("SLURM_JOB_NODELIST")}})
                           .output) >>
        sockets >> cores_of_socket >> threads;
    if (const auto asked = to_number(variable("SLURM_THREADS_PER_CORE"))) threads = static_cast<int>(*asked);
    std::vector<int> cores;
    // Such as "64(x2),32".
    for (const std::string& nodes : split(variable("SLURM_JOB_CPUS_PER_NODE"), ',')) {
        const std::size_t times = nodes.find('x');
        const int each = std::max(std::atoi(nodes.c_str()) / std::max(threads, 1), 1);
        cores.insert(cores.end(), times == std::string::npos ? 1 : std::atoi(&nodes[times + 1]),
                     sockets > 0 ? std::min(each, sockets * cores_of_socket) : each);
    }
    std::ranges::sort(cores, std::greater{});
    return cores;
}

const std::vector<int>& cores_of_nodes() {
    static const std::vector<int> cores = count_cores();
    return cores;
}

}  // namespace

bool is_in_slurm_allocation() {
    return !variable("SLURM_JOB_ID").empty();
}

ChildCommand srun_command(JobSize size, bool is_mpich) {
    // Left to itself, srun would spread the ranks over all the job's nodes.
    int nodes = 0;
    int room = 0;
    for (const int cores : cores_of_nodes()) {
        if (room < size.ranks) ++nodes;
        room += cores / size.threads;
    }
    if (room < size.ranks)
        throw Unrunnable(fmt::format("the allocation has cores for only {} ranks of {} threads", room, size.threads));
    // Without --overlap, a run would wait for ever for the cores of an interactive shell, whose binding it would
    // inherit.
    ChildCommand command{
        .words = {"srun", "--overlap", fmt::format("--nodes={}", nodes), fmt::format("--ntasks={}", size.ranks),
                  fmt::format("--cpus-per-task={}", size.threads), "--threads-per-core=1",
                  "--distribution=block:block"},
        .dropped = {"SLURM_CPU_BIND", "SLURM_NTASKS_PER_", "SLURM_HINT", "SLURM_DISTRIBUTION"}};
    static const bool has_pmix = needs_pmix();
    if (variable("SLURM_MPI_TYPE").empty() && (is_mpich || has_pmix))
        command.words.emplace_back(is_mpich ? "--mpi=pmi2" : "--mpi=pmix");
    return command;
}

int slurm_cores() {
    return is_in_slurm_allocation() ? std::reduce(cores_of_nodes().begin(), cores_of_nodes().end()) : 0;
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
#SBATCH --threads-per-core=1
#SBATCH --exclusive
# Every finished visit is kept. If the job reaches its time limit, submit this script again.
cd {} || exit
exec{}
)",
                       size.ranks, size.threads, shell_quote(folder), line);
}

}  // namespace isoscope
