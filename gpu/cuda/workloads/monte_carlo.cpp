// `monte-carlo` on the GPU. Nothing goes up, and only each block's sums come down.
#include "core/workload/workload.hpp"
#include "gpu/cuda/path_kernel.hpp"
#include "gpu/cuda/resident_executor.hpp"

namespace isoscope::cuda {

std::unique_ptr<Executor> prepare_monte_carlo(const Job& job, const Context& context) {
    const Problem& problem = job.problem;
    const KernelShape shape = shape_of(job.setup);
    const auto launch = [problem, shape](Range blocks, const std::byte* /*input*/, std::byte* output,
                                         cudaStream_t stream) {
        const PathLaunch what{output, problem.n, blocks.first, blocks.count, stream, shape};
        check(problem.precision == Precision::f32 ? launch_paths_f32(what) : launch_paths_f64(what),
              "launching the kernel");
    };
    return make_resident_executor(
        job, context,
        {.units = find_workload(problem.workload).units(problem),
         .piece = 256LL * context.sms(),
         .grain = context.sms(),
         .launch = launch,
         .resident_threads = resident_threads(shaped_path_kernel(problem.precision == Precision::f32), shape, context),
         .can_write_to_host = shape.threads == 0});
}

}  // namespace isoscope::cuda
