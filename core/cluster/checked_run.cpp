#include "core/cluster/checked_run.hpp"

#include <sstream>

#include "core/base/error.hpp"
#include "core/cluster/box_transform.hpp"
#include "core/cluster/rank_input.hpp"
#include "core/import/formats/rank_results.hpp"
#include "core/workload/fourier_reference.hpp"

namespace isoscope {
namespace {

template <class Real>
std::vector<std::complex<Real>> input_block(std::int64_t first, std::int64_t count) {
    std::vector<std::complex<Real>> block(count);
    for (std::int64_t i = 0; i < count; ++i) block[i] = input_point<Real>(first + i);
    return block;
}

/// Each rank sums its block of the defining sum, made afresh, so the reference owes nothing to the algorithm's layout.
template <class Real>
double transform_error(const RankTask& task, const RankTransform<Real>& transform) {
    const std::int64_t n = task.problem.n;
    const std::int64_t share = task.share();
    const auto block = input_block<Real>(task.ranks.rank() * share, share);
    std::vector<long double> sums;
    for (const std::int64_t position : sampled_outputs(n, n)) {
        const auto owner = static_cast<int>(position / share);
        const auto expected = partial_bin<std::complex<Real>>(block, {{task.ranks.rank() * share}, {share}},
                                                              {transform.bin_at(owner, position % share)}, {n});
        const auto got = owner == task.ranks.rank() ? transform.output()[position % share] : Real{};
        sums.insert(sums.end(), {expected.real(), expected.imag(), got.real(), got.imag()});
    }
    const auto energy_of = [](std::span<const std::complex<Real>> points) {
        long double energy = 0;
        for (const std::complex<long double> point : points)
            energy += point.real() * point.real() + point.imag() * point.imag();
        return energy;
    };
    return error_over_ranks(sums, energy_of(block) * n, energy_of(transform.output()));
}

/// The first rank plans and the others take its plans, or the slowest of p searches would set the time.
template <class Made>
Made plan_alike(const RankTask& task, Made (*make)(const RankTask&)) {
    if (Ranks::are_simulated()) return make(task);
    Made first = task.ranks.rank() == 0 ? make(task) : nullptr;
    std::istringstream plans(Ranks::broadcast(first ? to_preamble_line({}, FftwPlan::wisdom()) : ""));
    if (first) return first;
    FftwPlan::use_wisdom(read_preamble_line(plans).value().plans);
    return make(task);
}

template <class Real>
CheckedRun checked(const RankTask& task, const std::shared_ptr<RankTransform<Real>>& transform) {
    for (std::int64_t i = 0; i < task.share(); ++i) transform->input()[i] = input_point<Real>(transform->point_at(i));
    std::ranges::fill(transform->output(), NAN);
    return {[=] { transform->run(); }, [=] { return transform_error(task, *transform); }, transform->plan_seconds};
}

/// With room for the reference's copy of the input.
double bytes_a_rank(const RankTask& task, const Distribution& distribution) {
    const RankAlgorithm algorithm = distribution.algorithm;
    const auto n = static_cast<double>(task.problem.n);
    const auto point_bytes = static_cast<double>(task.problem.complex_bytes());
    // For each partner, a cold exchange holds four turns' messages and two to receive; one more is their source.
    if (algorithm == RankAlgorithm::exchange)
        return (distribution.is_cold ? 7 * task.ranks.count() : 2) * n * point_bytes;
    // A simulated rank's messages are whole, so their buffers are as large as its boxes.
    if (!task.problem.proportions.empty())
        return (Ranks::are_simulated() ? 7 : 3.5) * static_cast<double>(task.problem.output_bytes()) /
               task.ranks.count();
    const double gathered = algorithm == RankAlgorithm::allgather ? n * (point_bytes + 16) : 0;
    return 6 * n / task.ranks.count() * point_bytes + gathered;
}

void check_room(const RankTask& task, const Distribution& distribution) {
    std::string why;
    try {
        // Simulated ranks must not talk before their run, and their memory is one process's: one reading serves all.
        static const double simulated_room = available_memory_bytes();
        check_memory(bytes_a_rank(task, distribution) * task.ranks.neighbours(),
                     Ranks::are_simulated() ? simulated_room : available_memory_bytes());
    } catch (const Unrunnable& reason) {
        why = reason.what();
    }
    if (!Ranks::are_simulated()) why = task.ranks.first_text(why);
    if (!why.empty()) throw Unrunnable(why);
}

template <class Real>
CheckedRun prepare(const RankTask& task, RankAlgorithm algorithm) {
    switch (algorithm) {
        case RankAlgorithm::binary_exchange:
            return checked<Real>(task, plan_alike(task, make_binary_exchange<Real>));
        case RankAlgorithm::transpose:
            return checked<Real>(task, plan_alike(task, make_transpose<Real>));
        case RankAlgorithm::allgather:
            return checked<Real>(task, make_allgather<Real>(task));
        default:
            return checked<Real>(task, make_fftw_mpi<Real>(task));
    }
}

}  // namespace

double error_over_ranks(std::vector<long double> sums, long double expected_energy, long double energy) {
    const std::size_t sampled = sums.size();
    sums.insert(sums.end(), {expected_energy, energy});
    Ranks::add_up(sums);
    // The lengths of two vectors differ by no more than the distance between them.
    const auto least_error = static_cast<double>(std::abs(std::sqrt(sums.back() / sums[sampled]) - 1));
    if (Ranks::greatest(std::isfinite(least_error) ? 0 : 1) > 0) return NAN;
    long double distance = 0;
    long double length = 0;
    for (std::size_t i = 0; i < sampled; i += 4) {
        distance += std::norm(std::complex(sums[i + 2] - sums[i], sums[i + 3] - sums[i + 1]));
        length += std::norm(std::complex(sums[i], sums[i + 1]));
    }
    return Ranks::greatest(std::max(least_error, static_cast<double>(std::sqrt(distance / length))));
}

CheckedRun prepare_on_ranks(const RankTask& task) {
    if (const std::string why = rank_objection(task.problem, task.ranks.count(), to_string(task.grid)); !why.empty())
        throw Unrunnable(why);
    const Distribution distribution = find_workload(task.problem.workload).distribution.value();
    const RankAlgorithm algorithm = distribution.algorithm;
    check_room(task, distribution);
    if (distribution.is_cold) return cold_exchange(task);
    if (algorithm == RankAlgorithm::exchange) return pairwise_exchange(task, distribution.overlaps);
    if (distribution.has_grid()) return checked_boxes(task.problem, plan_alike(task, make_grid_transform));
    if (!task.problem.proportions.empty()) return checked_boxes(task.problem, make_fftw_mpi_3d(task));
    return task.problem.precision == Precision::f32 ? prepare<float>(task, algorithm)
                                                    : prepare<double>(task, algorithm);
}

}  // namespace isoscope
