// What the workloads' executors share.
#pragma once

#include "core/device/device.hpp"
#include "gpu/cuda/context.hpp"
#include "gpu/cuda/handles.hpp"

namespace isoscope::cuda {

/// A job on a GPU. Constructing it enters the context and pins the buffers, if the job asks for that.
struct GpuJob : Job {
    GpuJob(const Job& job, const Context& on) : Job(job), context(on) {
        context.enter();
        if (setup.word(setting::memory) == "pinned") pins = {pin(buffers.input), pin(buffers.output)};
    }

    Context context;
    std::vector<std::shared_ptr<void>> pins;
};

/// Whole-problem copies around a kernel that `launch` enqueues.
class WholeRun : public StagedRun {
public:
    WholeRun(Buffers host, DeviceMemory input, DeviceMemory output, std::function<void(const Stream&)> launch)
        : host_(host), input_(std::move(input)), output_(std::move(output)), launch_(std::move(launch)) {}

    double upload() override {
        return timed(stream_, [&] { cuda::upload(input_.get(), host_.input, stream_); });
    }
    double kernel(std::int64_t repeats) override {
        return timed(stream_, [&] {
            for (std::int64_t i = 0; i < repeats; ++i) launch_(stream_);
        });
    }
    double download() override {
        return timed(stream_, [&] { cuda::download(host_.output, output_.get(), stream_); });
    }

private:
    Buffers host_;
    DeviceMemory input_;
    DeviceMemory output_;
    Stream stream_ = make_stream();
    std::function<void(const Stream&)> launch_;
};

std::unique_ptr<Profiler> make_profiler(const Context& context);

}  // namespace isoscope::cuda
