// One job on an OpenCL device. A workload's file turns a session into its `Kernels`, and is listed in
// opencl_device.cpp; the executor does the rest.
#pragma once

#include <fmt/format.h>

#include "core/device/device.hpp"
#include "gpu/opencl/lent_memory.hpp"

namespace isoscope::opencl {

/// OpenCL C that defines `real`, and its vectors up to `real4`.
std::string real_types(Precision precision);

class Session {
public:
    Session(Accelerator& on, const Job& of);

    /// The source can use `real`, its vectors up to `real4`, and GROUP, which is `group`.
    cl::Kernel kernel(const std::string& source, const char* name) const;
    /// A buffer on the device that holds these values.
    template <class T>
    cl::Buffer constants(std::span<const T> values) const {
        return accelerator.buffer(values.size_bytes(), CL_MEM_COPY_HOST_PTR, const_cast<T*>(values.data()));
    }
    /// Whole groups of `group`, for at least that many items. The kernel takes the input, the output, and then these.
    template <class... Arguments>
    void launch(cl::Kernel kernel, std::int64_t items, const Arguments&... arguments) const {
        cl_uint index = 0;
        const auto pass = [&]<class Argument>(const Argument& argument) {
            if constexpr (std::is_same_v<Argument, LentMemory>) {
                argument.bind(kernel, index++);
            } else {
                kernel.setArg(index++, argument);
            }
        };
        pass(input());
        pass(output());
        (pass(arguments), ...);
        if (items > 0) queue.enqueueNDRangeKernel(kernel, {}, (items + group - 1) / group * group, group);
    }

    const LentMemory& input() const { return memories.front(); }
    const LentMemory& output() const { return memories.back(); }
    /// Of the point's parameter `tiling`.
    bool is_tiled(bool otherwise) const;
    /// Throws Unrunnable unless each work-item of a group can have that much local memory.
    void require_local(std::int64_t bytes) const;
    /// A kernel cannot be interrupted, so a long problem goes in this many parts of a few seconds.
    std::int64_t parts_of(std::int64_t most) const;
    /// Enough groups to fill the device, for a kernel whose groups each loop over a part of that many items.
    std::int64_t busy_groups(std::int64_t items) const;

    Accelerator& accelerator;
    const Job job;
    const std::int64_t n;
    const std::int64_t real_bytes;
    const std::int64_t group;
    const Sharing sharing;
    const cl::CommandQueue queue;
    /// In place there is only one.
    std::vector<LentMemory> memories;
};

struct Kernels {
    /// A range of the workload's units or, if it is undivided, of its passes.
    std::function<void(Range)> enqueue;
    /// The bytes that they read and write; all, if not given.
    std::function<Range(Range)> reads = {};
    std::function<Range(Range)> writes = {};
    /// Each is back on the host before the next is sent.
    std::int64_t passes = 1;
    /// The host's own work, before anything is sent.
    std::function<void()> prepare = [] {};
    /// As in Executor::Traits. 0 leaves it to the executor.
    std::int64_t piece = 0;
    std::string note = {};
};

/// The items of some of `passes` about equal parts of `count`.
inline Range items_in(Range part, std::int64_t passes, std::int64_t count) {
    const std::int64_t first = count * part.first / passes;
    return {first, count * (part.first + part.count) / passes - first};
}

inline Range in_bytes(Range items, std::int64_t item_bytes) {
    return {items.first * item_bytes, items.count * item_bytes};
}

/// The session outlives them.
using MakeKernels = Kernels(Session&);

std::unique_ptr<Executor> make_executor(Accelerator& accelerator, const Job& job, MakeKernels& make);

}  // namespace isoscope::opencl
