// What is computed: its count of work, how it divides, and its reference answer.
#pragma once

#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "core/workload/problem.hpp"

namespace isoscope {

/// The relative L2 distance of an output from the reference; NaN if any of it was left unwritten.
using ErrorCheck = std::function<double(std::span<const std::byte> output)>;

/// In doubles, because a problem that is asked for may overflow any integer.
struct Footprint {
    double input_bytes = 0;
    double output_bytes = 0;
    /// An allowance for plans and tables on the host.
    double plan_bytes = 0;
};

/// How a workload is spread over MPI ranks.
struct Distribution {
    enum class Algorithm { binary_exchange, transpose, allgather, fftw, exchange, slab, pencil };

    Algorithm algorithm = Algorithm::binary_exchange;
    /// It is timed with its messages left out.
    bool is_muted = false;
    /// The ranks work while their messages travel.
    bool overlaps = false;
    /// The messages come from memory, and not from the caches.
    bool is_cold = false;

    /// Only the ranks' time in sending and receiving counts.
    bool times_swaps_only() const { return overlaps || is_cold; }

    /// It follows a GridPlan.
    bool has_grid() const { return algorithm == Algorithm::slab || algorithm == Algorithm::pencil; }

    /// It times a part of a transform, for a model to learn from.
    bool calibrates() const { return is_muted || algorithm == Algorithm::exchange; }
};

struct Workload {
    /// As a unit's size, it makes the whole problem one unit.
    static constexpr std::int64_t undivided = 1LL << 60;

    std::string name;
    /// What n counts and how much work that is, for help texts.
    std::string description;
    /// What n counts, and what its work is counted in.
    std::string counts = "points";
    std::string work_unit = "FLOP";
    bool takes_batch = true;
    /// Whether devices share out the batch. Otherwise they share out n, in units of `unit_size`.
    bool divides_by_batch = false;
    std::int64_t unit_size = 1;
    /// Work grows as this power of n, logarithms aside.
    int order = 1;
    /// Whether it goes through FFTW's planner on the CPU, and can run in place.
    bool uses_fft_library = false;
    /// It takes several dimensions, and real transforms.
    bool takes_shape = false;
    /// It does so little work on each byte that devices contend for the host's memory.
    bool streams_memory = false;
    /// Otherwise it works on bytes, and is stored as f32.
    bool takes_precision = true;
    /// Its OpenCL kernel's work-group size and tiling can be chosen.
    bool takes_tiling = false;
    /// Those that have one run on `mpi`, and on nothing else. The ranks make their own input and reference.
    std::optional<Distribution> distribution = {};

    double (*work)(double n, double batch) = nullptr;
    Footprint (*footprint)(const Problem&) = nullptr;
    /// The same random input every time.
    void (*fill_input)(const Problem&, std::span<std::byte> input) = nullptr;
    /// Computes the reference now, so `input` may be overwritten afterwards.
    ErrorCheck (*reference)(const Problem&, std::span<const std::byte> input) = nullptr;

    double (*tolerance)(Precision) = isoscope::tolerance;
    /// If there is one, it says what the answer is, and throws RunError if that cannot be right.
    std::string (*judge)(const Problem&, const Buffers&) = nullptr;

    /// How many independent parts the problem has.
    std::int64_t units(const Problem& problem) const {
        return divides_by_batch ? problem.batch : (problem.n + unit_size - 1) / unit_size * problem.batch;
    }
};

const std::vector<Workload>& workloads();
/// Throws InputError for an unknown name.
const Workload& find_workload(std::string_view name);
/// Whether a workload is a fast Fourier transform: one of ours, or another program's whose name has `fft` in it.
bool is_fft(const std::string& workload);

/// In its workload's unit.
double work_of(const Problem& problem);

}  // namespace isoscope
