#include "gpu/cuda/handles.hpp"

#include <map>
#include <mutex>

#include <fmt/format.h>

#include "core/base/error.hpp"
#include "core/base/text.hpp"

namespace isoscope::cuda {

void check(cudaError_t result, const char* doing) {
    if (result == cudaSuccess) return;
    cudaGetLastError();  // or the next point would inherit it
    const std::string message = fmt::format("{}: {}", doing, cudaGetErrorString(result));
    if (result == cudaErrorMemoryAllocation) throw Unrunnable(message);
    throw RunError(message);
}

Stream make_stream() {
    cudaStream_t stream = nullptr;
    check(cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking), "creating a stream");
    return {stream, cudaStreamDestroy};
}

Event make_event(unsigned flags) {
    cudaEvent_t event = nullptr;
    check(cudaEventCreateWithFlags(&event, flags), "creating an event");
    return {event, cudaEventDestroy};
}

double free_bytes() {
    std::size_t free = 0;
    std::size_t total = 0;
    check(cudaMemGetInfo(&free, &total), "asking for the GPU's free memory");
    return static_cast<double>(free);
}

DeviceMemory allocate(std::size_t bytes) {
    if (const double free = free_bytes(); static_cast<double>(bytes) > free) {
        throw Unrunnable(fmt::format("it needs {} more of GPU memory, and {} is free",
                                     format_bytes(static_cast<double>(bytes)), format_bytes(free)));
    }
    void* start = nullptr;
    check(cudaMalloc(&start, bytes), "allocating GPU memory");
    DeviceMemory memory(static_cast<std::byte*>(start), cudaFree);
    check(cudaMemset(start, 0, bytes), "clearing GPU memory");
    check(cudaStreamSynchronize(nullptr), "clearing GPU memory");
    return memory;
}

std::shared_ptr<void> pin(std::span<std::byte> memory) {
    if (memory.empty()) return nullptr;
    // A buffer can be registered only once, though several GPUs, or input and output, may share it.
    static std::mutex mutex;
    static std::map<void*, std::weak_ptr<void>> pinned;
    const std::scoped_lock lock(mutex);
    std::erase_if(pinned, [](const auto& entry) { return entry.second.expired(); });
    if (auto existing = pinned[memory.data()].lock()) return existing;
    check(cudaHostRegister(memory.data(), memory.size(), cudaHostRegisterPortable | cudaHostRegisterMapped),
          "pinning host memory");
    std::shared_ptr<void> owner(memory.data(), cudaHostUnregister);
    pinned[memory.data()] = owner;
    return owner;
}

std::byte* address_for_kernels(std::span<std::byte> pinned) {
    void* start = nullptr;
    check(cudaHostGetDevicePointer(&start, pinned.data(), 0), "mapping host memory");
    return static_cast<std::byte*>(start);
}

void upload(std::byte* device, std::span<const std::byte> host, const Stream& stream) {
    if (host.empty()) return;
    check(cudaMemcpyAsync(device, host.data(), host.size(), cudaMemcpyHostToDevice, stream.get()), "uploading");
}

void download(std::span<std::byte> host, const std::byte* device, const Stream& stream) {
    check(cudaMemcpyAsync(host.data(), device, host.size(), cudaMemcpyDeviceToHost, stream.get()), "downloading");
}

void record(const Event& event, const Stream& stream) {
    check(cudaEventRecord(event.get(), stream.get()), "recording an event");
}

void hand_over(const Stream& first, const Event& event, const Stream& next) {
    record(event, first);
    check(cudaStreamWaitEvent(next.get(), event.get()), "ordering two streams");
}

void finish(const Event& event) {
    check(cudaEventSynchronize(event.get()), "running on the GPU");
}

void finish(const Stream& stream) {
    check(cudaStreamSynchronize(stream.get()), "running on the GPU");
}

double timed(const Stream& stream, const std::function<void()>& enqueue) {
    const Event start = make_event();
    const Event end = make_event();
    record(start, stream);
    enqueue();
    record(end, stream);
    finish(stream);
    float milliseconds = 0;
    check(cudaEventElapsedTime(&milliseconds, start.get(), end.get()), "reading events");
    return milliseconds / 1e3;
}

}  // namespace isoscope::cuda
