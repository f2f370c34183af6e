#include "core/device/program/run_records.hpp"

#include <algorithm>
#include <sstream>

#include <re2/re2.h>

#include "probe/records.hpp"

namespace isoscope {

void RunRecords::take(std::string_view record) {
    std::istringstream words{std::string(record)};
    words.imbue(std::locale::classic());
    int rank = 0;
    std::string kind;
    words >> rank >> kind;
    if (kind == records::placed) {
        Place& place = places_.emplace_back();
        std::string cores;
        words >> place.host >> cores >> place.binds_threads;
        hosts_[rank] = place.host;
        for (const std::string& core : split(cores, ',')) place.cores.insert(place.host + " " + core);
    } else if (kind == records::ended) {
        SpawnReport& end = endings_.emplace_back();
        words >> end.start_error >> end.status >> end.seconds >> end.cpu_seconds >> end.peak_bytes >> end.has_left_work;
        endings_by_rank_[rank] = end;
    } else if (kind == records::openmp_threads) {
        ++openmp_processes_[rank];
    } else if (kind == records::other_threads) {
        has_other_threads_ = true;
    } else if (kind == records::mpi_library) {
        if (mpi_) return;
        bool is_mpich = false;
        std::string path;
        std::getline(words >> is_mpich >> std::ws, path);
        mpi_ = Mpi::of_library(path, is_mpich);
    } else if (kind == records::mpi_world) {
        words >> world_size_;
    } else if (int process = 0; words >> process) {
        ProcessAccounts& accounts = processes_[{rank, process}];
        accounts.rank = rank;
        accounts.take(kind, words);
    }
}

std::vector<ProcessAccounts> RunRecords::processes() const {
    std::vector<ProcessAccounts> all;
    for (const auto& entry : processes_) {
        if (entry.second.end > 0) all.push_back(entry.second);
    }
    return all;
}

Readings RunRecords::readings() const {
    std::set<std::string> hosts;
    std::set<std::string> cores;
    for (const Place& place : places_) {
        hosts.insert(place.host);
        cores.insert(place.cores.begin(), place.cores.end());
    }
    double cpu_seconds = 0;
    double peak_bytes = 0;
    for (const SpawnReport& end : endings_) {
        cpu_seconds += end.cpu_seconds;
        peak_bytes = std::max(peak_bytes, end.peak_bytes);
    }
    return {{reading::cpu_seconds.name, cpu_seconds},
            {reading::peak_bytes.name, peak_bytes},
            {reading::placed_nodes.name, static_cast<double>(hosts.size())},
            {reading::placed_cores.name, static_cast<double>(cores.size())},
            {reading::bound_threads.name, std::ranges::all_of(places_, &Place::binds_threads) ? 1.0 : 0.0}};
}

bool RunRecords::is_oversubscribed(int threads) const {
    // Each rank spreads its threads evenly over the cores that it may use.
    std::map<std::string, double> loads;
    for (const Place& place : places_) {
        for (const std::string& core : place.cores) loads[core] += threads / static_cast<double>(place.cores.size());
    }
    return std::ranges::any_of(loads, [](const auto& load) { return load.second > 1 + 1e-9; });
}

bool RunRecords::can_bind_threads() const {
    return !has_other_threads_ && !openmp_processes_.empty() &&
           std::ranges::all_of(openmp_processes_, [](const auto& rank) { return rank.second == 1; });
}

std::string without_launchers_words(std::string output) {
    static const RE2 added(R"((?m)^-{74}\n(?s:.*?)^-{74}$|^={83}\n(?:=.*\n)*?={83}$|)"
                           R"(^(?:srun:|slurmstepd|\[mpiexec|\[proxy:|\[\S+:\d+\] ).*$)");
    RE2::GlobalReplace(&output, added, "");
    return std::string(trim(output));
}

}  // namespace isoscope
