// A thread moves one value. The bus is fifty times slower than the GPU's memory, so nothing is tiled.
#include "gpu/cuda/rearrange_kernel.hpp"

namespace isoscope::cuda {
namespace {

constexpr unsigned rearranging_threads = 256;

template <class Real, class Pair>
__global__ void rearrange(const Real* __restrict__ from, Real* __restrict__ to, const Rearrangement how) {
    // A piece has fewer than 2^32 values, and 32-bit division is much the faster.
    const unsigned index = blockIdx.x * rearranging_threads + threadIdx.x;
    const unsigned line = index / static_cast<unsigned>(how.run);
    const unsigned k = index % static_cast<unsigned>(how.run);
    const unsigned i = line / static_cast<unsigned>(how.count_j);
    const unsigned j = line % static_cast<unsigned>(how.count_j);
    if (i >= how.count_i) return;
    const std::int64_t source = how.from_first + i * how.from_i + j * how.from_j + k;
    const std::int64_t target = how.to_first + i * how.to_i + j * how.to_j + k;
    if (how.is_real != 0) {
        to[target] = from[source];
        return;
    }
    Pair x = reinterpret_cast<const Pair*>(from)[source];
    if (how.conjugates != 0) x.y = -x.y;
    if (how.period > 0) {
        const Real half_turns = Real(-2) * static_cast<Real>((how.first_group + i) * j) / static_cast<Real>(how.period);
        const Real re = cospi(half_turns);
        const Real im = sinpi(half_turns);
        x = {x.x * re - x.y * im, x.x * im + x.y * re};
    }
    reinterpret_cast<Pair*>(to)[target] = x;
}

}  // namespace

cudaError_t launch_rearrangement(const void* from, void* to, const Rearrangement& how, bool is_single,
                                 cudaStream_t stream) {
    const auto blocks = static_cast<unsigned>((how.values() + rearranging_threads - 1) / rearranging_threads);
    if (is_single) {
        rearrange<float, float2>
            <<<blocks, rearranging_threads, 0, stream>>>(static_cast<const float*>(from), static_cast<float*>(to), how);
    } else {
        rearrange<double, double2><<<blocks, rearranging_threads, 0, stream>>>(static_cast<const double*>(from),
                                                                               static_cast<double*>(to), how);
    }
    return cudaGetLastError();
}

}  // namespace isoscope::cuda
