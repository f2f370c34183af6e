// `fft` through VkFFT.
#include "core/base/error.hpp"
#include "gpu/opencl/session.hpp"
#include "gpu/opencl/vkfft_plan.hpp"

namespace isoscope::opencl {

Kernels prepare_fft(Session& session) {
    if (session.n == 1) throw Unrunnable("VkFFT needs at least two points");
    const std::int64_t bytes = session.job.problem.input_bytes();
    const std::int64_t output_bytes = session.job.problem.output_bytes();
    const std::int64_t batch = session.job.problem.batch;
    // A plan has one batch. In a hybrid any count may come, which is then made up of powers of 16.
    std::int64_t piece = batch;
    const auto plans = std::make_shared<std::map<std::int64_t, VkfftPlan, std::greater<>>>();
    const auto plan = [&](std::int64_t count) {
        Problem part = session.job.problem;
        part.batch = piece = count;
        plans->try_emplace(count, session.queue(), session.input().buffer()(), session.output().buffer()(), part);
    };
    plan(session.job.shared ? 1 : batch);
    while (session.job.shared && 16 * piece <= batch / 4 && 16 * piece * bytes <= 32 << 20) plan(16 * piece);

    return {.enqueue =
                [=](Range units) {
                    for (auto& [count, each] : *plans) {
                        for (; units.count >= count; units = {units.first + count, units.count - count})
                            each.enqueue(units.first);
                    }
                },
            .reads = [=](Range units) { return in_bytes(units, bytes); },
            .writes = [=](Range units) { return in_bytes(units, output_bytes); },
            .piece = session.job.shared ? 0 : batch};
}

}  // namespace isoscope::opencl
