#include "core/device/program/probed_runs.hpp"

#include <algorithm>
#include <bit>
#include <numeric>

namespace isoscope {
namespace {

/// Processes that used this share of the cores' time more than their accounts allow had threads that the probe missed.
constexpr double most_unaccounted_share = 0.1;
/// The CPU time of a thread that is running lags by up to one tick of the kernel's clock.
constexpr double longest_tick_seconds = 0.01;
/// A place is kept if it has this share of a run, or sent anything.
constexpr double least_kept_share = 1e-4;
constexpr int most_matrix_side = 64;

double total_of(const auto& values) {
    return std::reduce(values.begin(), values.end());
}

double idle_behind_longest(const std::vector<double>& times) {
    return std::ranges::max(times) * static_cast<double>(times.size()) - total_of(times);
}

/// Counts must stay whole, so a place is either in the timed part or not.
bool is_within(const TimeWindow& window, const ProcessAccounts::Place& place) {
    return window.share_of(place.first, place.last) > 0.5;
}

}  // namespace

SourcePlace ProbedRuns::name_of(const ProcessAccounts::Place& place) {
    SourcePlace named = names_.of(place.frames);
    named.relation = place.relation;
    return named;
}

void ProbedRuns::note_unseen(const std::string& what) {
    if (std::ranges::count(found_.unseen, what) == 0) found_.unseen.push_back(what);
}

/// The time of each rank that lies in no probed process: the launcher's, the loader's and that of scripts.
void ProbedRuns::add_outside(const ProgramRun& run, const std::vector<ProcessAccounts>& processes,
                             std::map<SourcePlace, Uses>& seconds) {
    for (const auto& [rank, end] : run.records->endings_by_rank()) {
        double outside = end.seconds;
        for (const ProcessAccounts& process : processes)
            outside -= process.rank == rank ? process.end - process.start : 0;
        outside = std::max(outside, 0.0);
        Uses& around = seconds[{"scripts and loading"}];
        around[records::working] += outside;
        around[records::serial] += (size_.threads - 1) * outside;
        seconds[{"the launcher"}][records::synchronisation] += size_.threads * std::max(run.seconds - end.seconds, 0.0);
    }
}

void ProbedRuns::add_times(const ProgramRun& run, const std::vector<ProcessAccounts>& processes,
                           const TimedPart& part) {
    std::map<SourcePlace, Uses> seconds;
    std::map<SampleKey, std::pair<std::vector<double>, double>> samples;
    std::map<int, double> stretches;
    std::map<int, std::array<double, 2>> probed;
    for (std::size_t k = 0; k < processes.size(); ++k) {
        const ProcessAccounts& process = processes[k];
        probed[process.rank][0] += process.end - process.start;
        probed[process.rank][1] += process.cpu_seconds;
        // One line of code has several accounts if the program read a clock between its calls.
        std::map<SourcePlace, int> accounts;
        for (const auto& [number, place] : process.places) {
            const double share = part.windows[k].share_of(place.first, place.last);
            if (share == 0) continue;
            const SourcePlace name = name_of(place);
            for (std::size_t use = 0; use < place.seconds.size(); ++use)
                seconds[name][use] += share * place.seconds[use];
            stretches[process.rank] += share * place.count;
            const int account = place.samples.empty() ? 0 : accounts[name]++;
            for (const auto& [instance, times] : place.samples) {
                const bool is_of_team = place.seconds[records::working] > 0 && times.size() > 1;
                auto& [all, weight] = samples[{name, is_of_team ? process.rank : -1, account, instance}];
                all.insert(all.end(), times.begin(), times.end());
                weight =
                    share * place.count / static_cast<double>(place.samples.size()) * (is_of_team ? 1 : size_.threads);
            }
        }
    }
    if (!run.readings[reading::rounding_seconds]) add_outside(run, processes, seconds);

    bool is_hidden = false;
    for (const auto& [rank, end] : run.records->endings_by_rank()) {
        const auto [length, cpu_seconds] = probed[rank];
        const bool has_other_work = end.cpu_seconds - cpu_seconds - (end.seconds - length) >
                                    size_.threads * (most_unaccounted_share * end.seconds + longest_tick_seconds);
        if (length == 0 || has_other_work) {
            is_hidden = true;
            note_unseen(length == 0 ? "any threads or MPI, as in a program that is statically linked"
                                    : "what its other processes do");
        }
    }
    double total = 0;
    for (const auto& entry : seconds) total += total_of(entry.second);
    if (is_hidden || !(total > 0)) seconds = {{{"the whole program"}, {0, 0, 0, 0, 0, total = 1}}};

    Uses& shares = found_.runs.emplace_back();
    for (const auto& [name, uses] : seconds) {
        for (std::size_t use = 0; use < uses.size(); ++use) {
            shares[use] += uses[use] / total;
            places_[name].shares[use] += uses[use] / total;
        }
    }
    for (auto& [key, sample] : samples) {
        samples_[key].runs.push_back(std::move(sample.first));
        samples_[key].weight = sample.second / total;
    }
    for (const auto& rank : stretches) found_.stretches = std::max(found_.stretches, std::round(rank.second));
}

void ProbedRuns::add_counts(const std::vector<ProcessAccounts>& processes, const TimedPart& part) {
    if (std::ranges::none_of(processes, [](const ProcessAccounts& process) { return process.mpi_start > 0; })) return;
    RankTraffic& traffic = found_.traffic.emplace();
    traffic.block = (size_.ranks + most_matrix_side - 1) / most_matrix_side;
    const int side = static_cast<int>(std::ceil(std::sqrt(size_.ranks)));
    std::map<std::array<int, 2>, double> matrix;
    for (std::size_t k = 0; k < processes.size(); ++k) {
        const int rank = processes[k].rank;
        std::map<SourcePlace, SentCounts> by_place;
        SentCounts all{};
        for (const auto& [number, place] : processes[k].places) {
            if (total_of(place.sent) == 0 || !is_within(part.windows[k], place)) continue;
            for (SentCounts* sum : {&all, &by_place[name_of(place)]})
                std::ranges::transform(*sum, place.sent, sum->begin(), std::plus{});
        }
        const auto keep_most = [](SentCounts& most, const SentCounts& own) {
            std::ranges::transform(most, own, most.begin(), std::ranges::max);
        };
        keep_most(traffic.counts, all);
        for (const auto& [name, sent] : by_place) keep_most(places_[name].sent, sent);

        std::array<double, 3> sums{};
        for (const auto& [partner, sent] : processes[k].partners) {
            sums[0] += sent[0];
            sums[1] += sent[0] * std::popcount(static_cast<unsigned>(rank ^ partner));
            sums[2] += sent[0] * (std::abs(rank / side - partner / side) + std::abs(rank % side - partner % side));
            matrix[{rank - rank % traffic.block, partner - partner % traffic.block}] += sent[1];
        }
        if (sums[0] == 0) continue;
        traffic.hypercube_hops = std::max(traffic.hypercube_hops, all[records::messages] * sums[1] / sums[0]);
        traffic.mesh_hops = std::max(traffic.mesh_hops, all[records::messages] * sums[2] / sums[0]);
    }
    for (const auto& [ends, bytes] : matrix) traffic.matrix.push_back({1.0 * ends[0], 1.0 * ends[1], bytes});
}

void ProbedRuns::add(const ProgramRun& run) {
    const auto processes = run.records->processes();
    const auto rounding = run.readings[reading::rounding_seconds];
    const TimedPart part = rounding
                               ? find_timed_part(processes, run.records->hosts(), run.seconds, *rounding, is_folded_)
                               : TimedPart{std::vector<TimeWindow>(processes.size())};
    found_.is_bounded_by_clock = part.is_bounded_by_clock;
    if (rounding && !is_folded_)
        found_.left_out_seconds = std::max(run.records->endings().back().seconds - run.seconds, 0.0);
    std::map<int, double> working;
    for (std::size_t k = 0; k < processes.size(); ++k) {
        for (const std::string& what : processes[k].unseen) note_unseen(what);
        for (const std::string& call : processes[k].unpriced) {
            if (std::ranges::count(found_.unpriced, call) == 0) found_.unpriced.push_back(call);
        }
        for (const auto& [number, place] : processes[k].places)
            working[processes[k].rank] += is_within(part.windows[k], place) ? place.cpu_seconds : 0;
    }
    add_counts(processes, part);
    if (!is_folded_) return add_times(run, processes, part);
    double& most = found_.folded_seconds.emplace_back();
    for (const auto& rank : working) most = std::max(most, rank.second);
}

Explanation ProbedRuns::explanation() const {
    auto places = places_;
    // A slow core only ever lengthens a thread's time, so the least of the runs is the program's own.
    for (const auto& [key, samples] : samples_) {
        std::vector<double> own = samples.runs.front();
        double idle = 0;
        if (std::ranges::any_of(samples.runs, [&](const auto& run) { return run.size() != own.size(); }) || own.empty())
            continue;
        for (const auto& run : samples.runs) {
            std::ranges::transform(own, run, own.begin(), std::ranges::min);
            idle += idle_behind_longest(run) / static_cast<double>(samples.runs.size());
        }
        places[std::get<SourcePlace>(key)].uneven_cores += samples.weight * (idle - idle_behind_longest(own));
    }
    Explanation found = found_;
    for (auto& [name, account] : places) {
        account.place = name;
        for (double& share : account.shares) share /= std::max<double>(found.runs.size(), 1);
        account.uneven_cores = std::max(std::min(account.uneven_cores, account.shares[records::imbalance]), 0.0);
        if (total_of(account.shares) >= least_kept_share || total_of(account.sent) > 0) found.places.push_back(account);
    }
    return found;
}

}  // namespace isoscope
