// The direct transform by Horner's rule, four fused multiply-adds a term, as on the CPU. The rounding of w grows with
// its power, so the rule is nested: w over runs of 64 inputs, w^64 over a tile's runs, and each tile's own power
// computed afresh from an exact integer phase.
#include "gpu/cuda/dft_kernel.hpp"

namespace isoscope::cuda {
namespace {

constexpr KernelShape own_shape{128, dft_block_bins / 128};
/// With one power of w, each multiply-add reads three new registers, more than a cycle gives. With this many, an input
/// serves several in a row. Other shapes leave no registers for that.
template <class Real>
constexpr int own_powers = sizeof(Real) == 4 ? 8 : 1;
constexpr int run = 64;
constexpr int tile = 16 * run;

template <class Real>
struct alignas(2 * sizeof(Real)) Complex {
    Real re;
    Real im;
};

/// a·w + x
template <class Real>
__device__ Complex<Real> multiply_add(Complex<Real> a, Complex<Real> w, Complex<Real> x) {
    return {fma(a.re, w.re, fma(-a.im, w.im, x.re)), fma(a.re, w.im, fma(a.im, w.re, x.im))};
}

__device__ Complex<float> half_turns(float angle) {
    Complex<float> w;
    sincospif(angle, &w.im, &w.re);
    return w;
}

__device__ Complex<double> half_turns(double angle) {
    Complex<double> w;
    sincospi(angle, &w.im, &w.re);
    return w;
}

/// exp(−2πi·phase/n), rounded once.
template <class Real>
__device__ Complex<Real> root(std::uint64_t phase, std::uint64_t n) {
    const Complex<double> w = half_turns(-2.0 * static_cast<double>(phase % n) / static_cast<double>(n));
    return {static_cast<Real>(w.re), static_cast<Real>(w.im)};
}

/// Blocks along y divide the inputs, which keeps the GPU full when there are few bins; their sums meet in `output`.
/// With no `fixed_threads`, a block has as many as it is launched with.
template <class Real, int thread_bins, int fixed_threads>
__global__ void __launch_bounds__(fixed_threads > 0 ? fixed_threads : most_block_threads)
    direct_dft(const Complex<Real>* __restrict__ input, Complex<Real>* __restrict__ output, std::uint32_t n,
               std::uint32_t first_bin, std::uint32_t end_bin, std::uint32_t slice) {
    __shared__ alignas(16) Complex<Real> x[tile];
    const int threads = fixed_threads > 0 ? fixed_threads : static_cast<int>(blockDim.x);
    const std::uint32_t begin = blockIdx.y * slice;
    const std::uint32_t end = min(n, begin + slice);
    const std::uint32_t own_bin = first_bin + blockIdx.x * threads * thread_bins + threadIdx.x;
    const Real half_turns_a_phase = Real(-2) / static_cast<Real>(n);

    constexpr int group = fixed_threads > 0 ? own_powers<Real> : 1;
    // w[b][g] is the root to the power g + 1.
    Complex<Real> w[thread_bins][group];
    Complex<Real> w_run[thread_bins];
    Complex<Real> total[thread_bins] = {};
    std::uint32_t phase[thread_bins];
    std::uint32_t phase_step[thread_bins];
#pragma unroll
    for (int b = 0; b < thread_bins; ++b) {
        const std::uint64_t k = own_bin + b * threads;
        // Products in double are as good as roots rounded once in float, and cost less.
        const Complex<double> exact = root<double>(k, n);
        Complex<double> power = exact;
#pragma unroll
        for (int g = 0; g < group; ++g) {
            w[b][g] = {static_cast<Real>(power.re), static_cast<Real>(power.im)};
            power = multiply_add(power, exact, {});
        }
        w_run[b] = root<Real>(k * run, n);
        phase[b] = k * begin % n;
        phase_step[b] = k * tile % n;
    }

    for (std::uint32_t start = begin; start < end; start += tile) {
        __syncthreads();
        for (int j = static_cast<int>(threadIdx.x); j < tile; j += threads)
            x[j] = start + j < end ? input[start + j] : Complex<Real>{};
        __syncthreads();

        Complex<Real> tile_sum[thread_bins] = {};
        for (int first = (min(end - start, static_cast<std::uint32_t>(tile)) - 1) / run * run; first >= 0;
             first -= run) {
            Complex<Real> sum[thread_bins] = {};
#pragma unroll
            for (int j = first + run - group, step = 0; step < run / group; j -= group, ++step) {
#pragma unroll
                for (int b = 0; b < thread_bins; ++b)
                    sum[b] = step == 0 ? x[j] : multiply_add(sum[b], w[b][group - 1], x[j]);
#pragma unroll
                for (int g = 1; g < group; ++g) {
                    const Complex<Real> term = x[j + g];
#pragma unroll
                    for (int b = 0; b < thread_bins; ++b) sum[b] = multiply_add(term, w[b][g - 1], sum[b]);
                }
            }
#pragma unroll
            for (int b = 0; b < thread_bins; ++b) tile_sum[b] = multiply_add(tile_sum[b], w_run[b], sum[b]);
        }
#pragma unroll
        for (int b = 0; b < thread_bins; ++b) {
            total[b] =
                multiply_add(tile_sum[b], half_turns(static_cast<Real>(phase[b]) * half_turns_a_phase), total[b]);
            phase[b] += phase_step[b];
            if (phase[b] >= n) phase[b] -= n;
        }
    }

#pragma unroll
    for (int b = 0; b < thread_bins; ++b) {
        const std::uint32_t k = own_bin + b * threads;
        if (k >= end_bin) continue;
        if (gridDim.y == 1) {
            output[k] = total[b];
        } else {
            atomicAdd(&output[k].re, total[b].re);
            atomicAdd(&output[k].im, total[b].im);
        }
    }
}

std::int64_t divide_up(std::int64_t a, std::int64_t b) {
    return (a + b - 1) / b;
}

template <class Real>
auto* kernel_for(KernelShape shape) {
    return shape.threads == 0       ? direct_dft<Real, own_shape.thread_work, own_shape.threads>
           : shape.thread_work == 1 ? direct_dft<Real, 1, 0>
           : shape.thread_work == 2 ? direct_dft<Real, 2, 0>
           : shape.thread_work == 4 ? direct_dft<Real, 4, 0>
                                    : direct_dft<Real, 8, 0>;
}

template <class Real>
cudaError_t launch_dft(const DftLaunch& launch) {
    const auto [threads, thread_bins] = launch.shape.threads > 0 ? launch.shape : own_shape;
    // Enough blocks that the last, partly filled wave of them is a small part of the time.
    constexpr std::int64_t blocks_an_sm = 16;
    const std::int64_t columns = divide_up(launch.bins, threads * thread_bins);
    const std::int64_t slice =
        divide_up(divide_up(launch.n, tile), divide_up(blocks_an_sm * launch.sms, columns)) * tile;
    const dim3 grid(columns, divide_up(launch.n, slice));
    auto* const output = static_cast<Complex<Real>*>(launch.output);
    if (grid.y > 1) {
        const cudaError_t cleared =
            cudaMemsetAsync(output + launch.first_bin, 0, launch.bins * sizeof(*output), launch.stream);
        if (cleared != cudaSuccess) return cleared;
    }
    kernel_for<Real>(launch.shape)<<<grid, threads, 0, launch.stream>>>(static_cast<const Complex<Real>*>(launch.input),
                                                                        output, launch.n, launch.first_bin,
                                                                        launch.first_bin + launch.bins, slice);
    return cudaGetLastError();
}

}  // namespace

const void* dft_kernel(KernelShape shape, bool is_single) {
    return is_single ? reinterpret_cast<const void*>(kernel_for<float>(shape))
                     : reinterpret_cast<const void*>(kernel_for<double>(shape));
}

cudaError_t launch_dft_f32(const DftLaunch& launch) {
    return launch_dft<float>(launch);
}

cudaError_t launch_dft_f64(const DftLaunch& launch) {
    return launch_dft<double>(launch);
}

}  // namespace isoscope::cuda
