// Owners for CUDA's handles, and the check that every call goes through.
#pragma once

#include <functional>
#include <memory>
#include <span>

#include <cuda_runtime_api.h>

namespace isoscope::cuda {

/// Throws Unrunnable when memory ran out, and RunError for any other failure.
void check(cudaError_t result, const char* doing);

using Stream = std::unique_ptr<CUstream_st, decltype(&cudaStreamDestroy)>;
using Event = std::unique_ptr<CUevent_st, decltype(&cudaEventDestroy)>;
using DeviceMemory = std::shared_ptr<std::byte>;

Stream make_stream();
Event make_event(unsigned flags = cudaEventDefault);
double free_bytes();
/// Zeroed.
DeviceMemory allocate(std::size_t bytes);

/// Keeps host memory pinned while any copy of the result lives.
std::shared_ptr<void> pin(std::span<std::byte> memory);
std::byte* address_for_kernels(std::span<std::byte> pinned);

void upload(std::byte* device, std::span<const std::byte> host, const Stream& stream);
void download(std::span<std::byte> host, const std::byte* device, const Stream& stream);
void record(const Event& event, const Stream& stream);
/// What is enqueued on `next` from now on waits for what is on `first` now.
void hand_over(const Stream& first, const Event& event, const Stream& next);
void finish(const Stream& stream);
void finish(const Event& event);

/// The GPU's seconds for what `enqueue` puts on the stream.
double timed(const Stream& stream, const std::function<void()>& enqueue);

}  // namespace isoscope::cuda
