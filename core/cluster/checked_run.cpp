#include "core/cluster/checked_run.hpp"

#include <sstream>

#include <Random123/philox.h>

#include "core/base/error.hpp"
#include "core/import/formats/rank_results.hpp"
#include "core/workload/fourier_reference.hpp"

namespace isoscope {
namespace {

/// Any rank can work out any point of the input.
template <class Real>
std::complex<Real> input_point(std::int64_t index) {
    const philox2x32_ctr_t counter{{static_cast<std::uint32_t>(index), static_cast<std::uint32_t>(index >> 32)}};
    const philox2x32_key_t key{};
    const auto bits = philox2x32(counter, key);
    const auto part = [](std::uint32_t word) { return static_cast<Real>(static_cast<std::int32_t>(word) * 0x1p-31); };
    return {part(bits.v[0]), part(bits.v[1])};
}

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
    const auto is_finite = [](auto bin) { return std::isfinite(bin.real() + bin.imag()); };
    if (Ranks::greatest(std::ranges::all_of(transform.output(), is_finite) ? 0 : 1) > 0) return NAN;

    std::vector<long double> sums;
    for (const std::int64_t position : sampled_outputs(n, n)) {
        const auto owner = static_cast<int>(position / share);
        const auto expected =
            partial_bin<std::complex<Real>>(block, {{task.ranks.rank() * share}, {share}}, {transform.bin_at(owner, position % share)}, {n});
        const auto got = owner == task.ranks.rank() ? transform.output()[position % share] : Real{};
        sums.insert(sums.end(), {expected.real(), expected.imag(), got.real(), got.imag()});
    }
    Ranks::add_up(sums);
    long double distance = 0;
    long double length = 0;
    for (std::size_t i = 0; i < sums.size(); i += 4) {
        distance += std::norm(std::complex(sums[i + 2] - sums[i], sums[i + 3] - sums[i + 1]));
        length += std::norm(std::complex(sums[i], sums[i + 1]));
    }
    return Ranks::greatest(static_cast<double>(std::sqrt(distance / length)));
}

/// The first rank plans and the others take its plans, or the slowest of p searches would set the time.
template <class Real>
Transform<Real> plan_alike(const RankTask& task, Transform<Real> (*make)(const RankTask&)) {
    if (Ranks::are_simulated()) return make(task);
    Transform<Real> first = task.ranks.rank() == 0 ? make(task) : nullptr;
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

/// It goes round the cube's dimensions. Like the transforms, a rank sends what it has just written.
template <class Real>
CheckedRun pairwise_exchange(const RankTask& task) {
    const std::int64_t n = task.problem.n;
    const auto buffers = std::make_shared<PointBuffer<Real>>(2 * n);
    Ranks& ranks = task.ranks;
    std::ranges::copy(input_block<Real>(ranks.rank() * n, n), buffers->all().begin());
    const auto partner = [&ranks](std::int64_t turn) {
        constexpr auto algorithm = RankAlgorithm::exchange;
        return partner_in(algorithm, ranks.count(), turn % stage_count(algorithm, ranks.count()), ranks.rank());
    };
    return {[=, &ranks, turn = std::int64_t{0}]() mutable {
                ranks.start_swap(0, partner(turn), std::as_bytes(buffers->part(turn % 2, n)),
                                 std::as_writable_bytes(buffers->part(1 - turn % 2, n)));
                ranks.finish_swaps(0);
                ++turn;
            },
            [=] {
                return Ranks::greatest(
                    std::ranges::equal(buffers->part(1, n), input_block<Real>(partner(0) * n, n)) ? 0 : 1);
            }};
}

/// With room for the reference's copy of the input.
double bytes_a_rank(const RankTask& task, RankAlgorithm algorithm) {
    const auto n = static_cast<double>(task.problem.n);
    const auto point_bytes = static_cast<double>(task.problem.complex_bytes());
    if (algorithm == RankAlgorithm::exchange) return 3 * n * point_bytes;
    const double gathered = algorithm == RankAlgorithm::allgather ? n * (point_bytes + 16) : 0;
    return 6 * n / task.ranks.count() * point_bytes + gathered;
}

void check_room(const RankTask& task, RankAlgorithm algorithm) {
    std::string why;
    try {
        // Simulated ranks must not talk before their run, and their memory is one process's: one reading serves all.
        static const double simulated_room = available_memory_bytes();
        check_memory(bytes_a_rank(task, algorithm) * task.ranks.neighbours(),
                     Ranks::are_simulated() ? simulated_room : available_memory_bytes());
    } catch (const Unrunnable& reason) {
        why = reason.what();
    }
    if (!Ranks::are_simulated()) why = task.ranks.first_text(why);
    if (!why.empty()) throw Unrunnable(why);

    const bool is_exchange = algorithm == RankAlgorithm::exchange;
    const std::int64_t longest =
        is_exchange                             ? task.problem.n
        : algorithm == RankAlgorithm::allgather ? task.problem.n / 2
        : algorithm == RankAlgorithm::fftw
            ? 0
            : piece_of(task.share() / (algorithm == RankAlgorithm::transpose ? task.ranks.count() : 1), algorithm,
                       task);
    if (task.ranks.count() > 1 && longest * task.problem.complex_bytes() > std::numeric_limits<int>::max())
        throw Unrunnable("a message would be longer than MPI's limit of 2 GiB");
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
        case RankAlgorithm::fftw:
            return checked<Real>(task, make_fftw_mpi<Real>(task));
        case RankAlgorithm::exchange:
            break;
    }
    return pairwise_exchange<Real>(task);
}

}  // namespace

CheckedRun prepare_on_ranks(const RankTask& task) {
    if (const std::string why = rank_objection(task.problem, task.ranks.count()); !why.empty()) throw Unrunnable(why);
    const RankAlgorithm algorithm = find_workload(task.problem.workload).distribution.value().algorithm;
    check_room(task, algorithm);
    return task.problem.precision == Precision::f32 ? prepare<float>(task, algorithm)
                                                    : prepare<double>(task, algorithm);
}

}  // namespace isoscope
