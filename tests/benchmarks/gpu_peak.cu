#include <cuda_runtime.h>

#include "tests/benchmarks/multiply_add_peak.hpp"

namespace isoscope::bench {
namespace {

constexpr int blocks = 1 << 15;
constexpr int threads = 256;
constexpr int chains = 8;
constexpr int unrolled = 64;

__global__ void multiply_adds(int rounds, float factor, float* sink) {
    float values[chains];
    for (int c = 0; c < chains; ++c) values[c] = static_cast<float>(threadIdx.x + c);
    for (int round = 0; round < rounds; ++round) {
#pragma unroll
        for (int i = 0; i < chains * unrolled; ++i) values[i % chains] = fmaf(values[i % chains], factor, 0.25F);
    }
    float sum = 0;
    for (const float value : values) sum += value;
    if (sum < 0) *sink = sum;
}

}  // namespace

double gpu_multiply_adds(int rounds, float* sink, void* stream) {
    multiply_adds<<<blocks, threads, 0, static_cast<cudaStream_t>(stream)>>>(rounds, 0.5F, sink);
    return 2.0 * blocks * threads * chains * unrolled * rounds;
}

}  // namespace isoscope::bench
