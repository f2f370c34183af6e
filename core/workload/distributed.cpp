#include "core/workload/distributed.hpp"

#include <algorithm>
#include <bit>
#include <cmath>

#include <fmt/format.h>

#include "core/workload/fourier.hpp"

namespace isoscope {
namespace {

Workload on_ranks(const Workload& serial, const std::string& name, Distribution distribution,
                  const std::string& description) {
    return {.name = name,
            .description = description,
            .takes_batch = false,
            .order = serial.order,
            .uses_fft_library = serial.uses_fft_library,
            .takes_shape = distribution.has_grid() || distribution.algorithm == RankAlgorithm::fftw,
            .streams_memory = serial.streams_memory,
            .distribution = distribution,
            .work = serial.work,
            .footprint = serial.footprint};
}

int dimensions(int ranks) {
    return std::countr_zero(static_cast<unsigned>(ranks));
}

}  // namespace

std::vector<Workload> distributed_workloads() {
    using enum Distribution::Algorithm;
    const Workload fft = fft_workload();
    const Workload dft = dft_workload();
    std::vector all{
        on_ranks(fft, "fft-binary-exchange", {binary_exchange},
                 "one FFT of n points on ranks, in log2(p) exchanges; work is 5·n·log2(n)"),
        on_ranks(fft, "fft-transpose", {transpose}, "the same in one all-to-all, from input that is dealt out in turn"),
        on_ranks(fft, "fft-fftw-mpi", {fftw}, "the same, or in three dimensions, by FFTW's own MPI transform"),
        on_ranks(fft, "fft-slab", {slab},
                 "a 3-D FFT on ranks that each hold a slab, in one all-to-all; output is left transposed"),
        on_ranks(fft, "fft-pencil", {pencil},
                 "the same on a grid of ranks that each hold a pencil, in two smaller all-to-alls"),
        on_ranks(dft, "dft-allgather", {allgather}, "the direct transform on ranks, after an all-gather; work is 8·n²"),
        on_ranks(fft, "local-binary-exchange", {binary_exchange, true},
                 "fft-binary-exchange without messages, for t_c"),
        on_ranks(fft, "local-transpose", {transpose, true}, "fft-transpose without messages, for t_c"),
        on_ranks(fft, "local-slab", {slab, true}, "fft-slab without messages, for t_c"),
        on_ranks(fft, "local-pencil", {pencil, true}, "fft-pencil without messages, for t_c"),
        on_ranks(dft, "local-allgather", {allgather, true}, "dft-allgather without messages, for t_c"),
        on_ranks(dft, "exchange", {exchange}, "all pairs of ranks swap n points at once, for t_s and t_w"),
        on_ranks(dft, "exchange-overlapped", {exchange, false, true},
                 "the part of an exchange's time that work cannot hide"),
        on_ranks(dft, "exchange-cold", {exchange, false, false, true},
                 "every rank swaps n points with every other at once, from memory")};
    for (Workload& swap : std::span(all).last(3)) {
        swap.order = 1;
        swap.work = [](double n, double) { return n; };
    }
    return all;
}

const Workload* muted_workload(RankAlgorithm algorithm) {
    const auto found = std::ranges::find_if(workloads(), [&](const Workload& workload) {
        return workload.distribution && workload.distribution->is_muted &&
               workload.distribution->algorithm == algorithm;
    });
    return found == workloads().end() ? nullptr : &*found;
}

RankGrid grid_of(const Problem& problem, int ranks, const std::string& asked, std::optional<MessageCosts> costs) {
    if (find_workload(problem.workload).distribution.value().algorithm != RankAlgorithm::pencil) return {ranks, 1};
    if (!asked.empty() && asked != "auto") return parse_grid(asked);
    return best_grid(problem, ranks, costs.value_or(usual_message_costs(problem.precision)));
}

std::string rank_objection(const Problem& problem, int ranks, const std::string& grid) {
    const Distribution distribution = find_workload(problem.workload).distribution.value();
    const RankAlgorithm algorithm = distribution.algorithm;
    if (problem.transform == TransformKind::c2r) return "on ranks a transform is c2c or r2c";
    if (distribution.has_grid()) {
        const RankGrid chosen = grid_of(problem, ranks, grid);
        if (chosen.ranks() != ranks)
            return fmt::format("the grid {} has {} ranks, not {}", grid, chosen.ranks(), ranks);
        return GridPlan(problem, chosen).objection();
    }
    if (problem.proportions.size() == 3)
        return std::ranges::min(problem.sides()) > 1 ? "" : "FFTW's MPI transform needs sides of at least 2";
    if (!problem.proportions.empty() || problem.is_real())
        return "on ranks a transform has three dimensions, or is complex and has one";
    if (!std::has_single_bit(static_cast<unsigned>(ranks))) return "a hypercube needs the ranks to be a power of 2";
    if (algorithm == RankAlgorithm::exchange) return ranks > 1 ? "" : "an exchange needs two ranks";
    if (problem.n < 2) return "n must be at least 2";
    const bool is_square = algorithm == RankAlgorithm::transpose || algorithm == RankAlgorithm::fftw;
    const std::int64_t factor = is_square ? std::int64_t{ranks} * ranks : ranks;
    if (problem.n % factor == 0) return {};
    return fmt::format("on {} ranks, n must be a multiple of {}{}", ranks, is_square ? "p² = " : "", factor);
}

std::int64_t divisor_from(std::int64_t whole, std::int64_t least) {
    std::int64_t best = whole;
    for (std::int64_t small = 1; small * small <= whole; ++small) {
        if (whole % small != 0) continue;
        if (small >= least) return small;
        if (whole / small >= least) best = whole / small;
    }
    return best;
}

std::int64_t piece_points(RankAlgorithm algorithm, Precision precision, double ranks) {
    // The transpose has a message for every rank in the cache at once.
    const double bytes =
        algorithm == RankAlgorithm::transpose ? std::max(32.0 * 1024, 512.0 * 1024 / ranks) : 128 * 1024;
    return std::llround(bytes) / static_cast<std::int64_t>(Problem{.precision = precision}.complex_bytes());
}

std::vector<MessageSet> messages_of(RankAlgorithm algorithm, Precision precision, double n, double ranks) {
    std::vector<MessageSet> all;
    if (ranks == 1) return all;
    if (algorithm == RankAlgorithm::allgather) {
        for (int stage = 0; std::exp2(stage) < ranks; ++stage) all.push_back({1, n / ranks * std::exp2(stage)});
        return all;
    }
    const bool transposes = algorithm == RankAlgorithm::transpose;
    const double whole = n / ranks / (transposes ? ranks : 1);
    const double piece = std::min(whole, static_cast<double>(piece_points(algorithm, precision, ranks)));
    return {{(transposes ? ranks - 1 : std::log2(ranks)) * whole / piece, piece, whole / piece}};
}

int stage_count(RankAlgorithm algorithm, int ranks) {
    return algorithm == RankAlgorithm::transpose ? ranks - 1 : dimensions(ranks);
}

int partner_in(RankAlgorithm algorithm, int ranks, int stage, int rank) {
    if (algorithm == RankAlgorithm::transpose) return rank ^ (stage + 1);
    return rank ^ (algorithm == RankAlgorithm::binary_exchange ? ranks >> (stage + 1) : 1 << stage);
}

}  // namespace isoscope
