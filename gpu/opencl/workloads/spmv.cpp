// `spmv`. On a GPU eight work-items share a row, so that they read its entries together.
#include "core/workload/spmv.hpp"

#include "gpu/opencl/session.hpp"

namespace isoscope::opencl {
namespace {

constexpr const char* spmv_source = R"(
kernel void spmv(global const long* starts, global real* out, long n) {
    global const real* values = (global const real*)(starts + n + 1);
    global const real* x = values + ENTRIES * n;
    global const uint* columns = (global const uint*)(x + n);
    local real sums[GROUP];
    const int own = get_local_id(0);
    const long row = get_global_id(0) / SHARERS;
    real sum = 0;
    if (row < n) {
        for (long at = starts[row] + own % SHARERS; at < starts[row + 1]; at += SHARERS) sum += values[at] * x[columns[at]];
    }
    sums[own] = sum;
    barrier(CLK_LOCAL_MEM_FENCE);
    if (row < n && own % SHARERS == 0) {
        for (int i = 1; i < SHARERS; ++i) sum += sums[own + i];
        out[row] = sum;
    }
})";

}  // namespace

Kernels prepare_spmv(Session& session) {
    const std::int64_t sharers = std::min<std::int64_t>(session.accelerator.is_cpu ? 1 : 8, session.group);
    const std::string constants =
        fmt::format("#define ENTRIES {}\n#define SHARERS {}\n", spmv::mean_row_entries, sharers);
    return {[=, &session, kernel = session.kernel(constants + spmv_source, "spmv")](Range) {
        session.launch(kernel, session.n * sharers, session.n);
    }};
}

}  // namespace isoscope::opencl
