// A transform's two passes on a GPU of any kind. Rows and columns go through it in pieces, so that one uploads while
// another computes and a third downloads. That lets it share a transform, or do one that is larger than its memory.
#pragma once

#include "core/device/rearrangement.hpp"
#include "core/device/two_passes.hpp"

namespace isoscope {

/// What the passes need of CUDA or OpenCL. Every call but `wait` only enqueues.
class GpuQueues {
public:
    enum class Queue { uploads, kernels, downloads };
    /// The back end's own handles.
    using Memory = std::shared_ptr<void>;
    using Mark = std::shared_ptr<void>;

    /// Rows of `bytes` each, on the host and on the GPU.
    struct Copy {
        std::byte* host;
        std::int64_t host_pitch;
        Memory memory;
        std::int64_t offset;
        std::int64_t pitch;
        std::int64_t bytes;
        std::int64_t rows;
    };

    virtual ~GpuQueues() = default;
    /// Makes the GPU this thread's.
    virtual void enter() {}
    /// Throws Unrunnable if there is no room.
    virtual Memory allocate(std::int64_t bytes) = 0;
    /// Returns what enqueues the batch's transform. c2r overwrites `from`.
    virtual std::function<void()> plan(const Problem& batch, const Memory& from, const Memory& to) = 0;
    virtual void rearrange(const Memory& from, const Memory& to, const Rearrangement& how) = 0;
    virtual void copy(Queue direction, const Copy& copy) = 0;
    /// Stands for all that is on the queue now.
    virtual Mark mark(Queue queue) = 0;
    virtual void start_after(Queue queue, const Mark& mark) = 0;
    virtual void wait(const Mark& mark) = 0;
};

/// The bytes that a job may use on a GPU with that many free.
double gpu_room_bytes(const Job& job, double free_bytes);

/// Throws Unrunnable if the transform cannot be split, or if even its smallest pieces do not fit.
std::unique_ptr<Executor> make_gpu_passes(const Job& job, std::unique_ptr<GpuQueues> queues, double room_bytes);

}  // namespace isoscope
