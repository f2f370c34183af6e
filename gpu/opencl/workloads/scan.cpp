// `scan`. Each work-group has a stretch of the values: it adds them up, and then scans them from the sum of the
// stretches before.

#include "gpu/opencl/session.hpp"

namespace isoscope::opencl {
namespace {

constexpr const char* scan_source = R"(
// The sum of what the work-items before this one have, and in `all` of what all have.
real before(real value, local real* sums, real* all) {
    const int own = get_local_id(0);
    barrier(CLK_LOCAL_MEM_FENCE);
    sums[own] = value;
    for (int apart = 1; apart < GROUP; apart *= 2) {
        barrier(CLK_LOCAL_MEM_FENCE);
        const real earlier = own >= apart ? sums[own - apart] : 0;
        barrier(CLK_LOCAL_MEM_FENCE);
        sums[own] += earlier;
    }
    barrier(CLK_LOCAL_MEM_FENCE);
    *all = sums[GROUP - 1];
    return own > 0 ? sums[own - 1] : 0;
}

real run_sum(global const real* in, long first, long n) {
    real sum = 0;
    for (long i = first; i < min(n, first + RUN); ++i) sum += in[i];
    return sum;
}

kernel void add_up(global const real* in, global real* out, global real* totals, long n, long stretch) {
    local real sums[GROUP];
    const long start = get_group_id(0) * stretch;
    real sum = 0, all;
    for (long i = start + get_local_id(0) * RUN; i < start + stretch; i += GROUP * RUN) sum += run_sum(in, i, n);
    before(sum, sums, &all);
    if (get_local_id(0) == 0) totals[get_group_id(0)] = all;
}

kernel void scan(global const real* in, global real* out, global const real* totals, long n, long stretch) {
    local real sums[GROUP];
    const long start = get_group_id(0) * stretch;
    real earlier = 0, carried, all;
    for (int i = get_local_id(0); i < get_group_id(0); i += GROUP) earlier += totals[i];
    before(earlier, sums, &carried);
    for (long tile = start; tile < start + stretch; tile += GROUP * RUN) {
        const long first = tile + get_local_id(0) * RUN;
        real sum = before(run_sum(in, first, n), sums, &all);
        for (long i = first; i < min(n, first + RUN); ++i) out[i] = carried + (sum += in[i]);
        carried += all;
    }
})";

}  // namespace

Kernels prepare_scan(Session& session) {
    // The values that a work-item takes in a row. Barriers cost a CPU much more.
    const std::int64_t run = session.accelerator.is_cpu ? 64 : 4;
    const std::int64_t tile = run * session.group;
    const std::int64_t groups = session.busy_groups((session.n + run - 1) / run);
    const std::int64_t stretch = (session.n + groups * tile - 1) / (groups * tile) * tile;
    const std::string program = fmt::format("#define RUN {}\n{}", run, scan_source);
    return {[=, &session, totals = session.accelerator.buffer(groups * session.real_bytes),
             kernels = std::array{session.kernel(program, "add_up"), session.kernel(program, "scan")}](Range) {
        for (const cl::Kernel& kernel : kernels)
            session.launch(kernel, groups * session.group, totals, session.n, stretch);
    }};
}

}  // namespace isoscope::opencl
