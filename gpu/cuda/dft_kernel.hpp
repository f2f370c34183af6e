#pragma once

#include <cstdint>

#include <cuda_runtime_api.h>

namespace isoscope::cuda {

/// Bins of one direct transform. The pointers are to interleaved complex values on the GPU.
struct DftLaunch {
    const void* input;
    void* output;
    std::int64_t n;
    std::int64_t first_bin;
    std::int64_t bins;
    int sms;
    cudaStream_t stream;
};

/// The bins of one thread block.
inline constexpr int dft_block_bins = 512;

cudaError_t launch_dft_f32(const DftLaunch& launch);
cudaError_t launch_dft_f64(const DftLaunch& launch);

}  // namespace isoscope::cuda
