// `histogram`. Each work-group counts a stretch of the image in local memory, and then adds that to the result.
#include "gpu/opencl/session.hpp"

namespace isoscope::opencl {
namespace {

constexpr std::int64_t bins = 768;

constexpr const char* histogram_source = R"(
kernel void count(global const uchar4* in, global uint* out, long n) {
    local uint counts[768];
    for (int bin = get_local_id(0); bin < 768; bin += GROUP) counts[bin] = 0;
    barrier(CLK_LOCAL_MEM_FENCE);
    const long stretch = (n + get_num_groups(0) - 1) / get_num_groups(0);
    for (long i = get_group_id(0) * stretch + get_local_id(0); i < min(n, (long)(get_group_id(0) + 1) * stretch); i += GROUP) {
        const uchar4 pixel = in[i];
        atomic_inc(counts + pixel.x);
        atomic_inc(counts + 256 + pixel.y);
        atomic_inc(counts + 512 + pixel.z);
    }
    barrier(CLK_LOCAL_MEM_FENCE);
    for (int bin = get_local_id(0); bin < 768; bin += GROUP) atomic_add(out + bin, counts[bin]);
}

kernel void clear(global const uchar4* in, global uint* out) {
    out[get_global_id(0)] = 0;
})";

}  // namespace

Kernels prepare_histogram(Session& session) {
    return {[&session, count = session.kernel(histogram_source, "count"),
             clear = session.kernel(histogram_source, "clear")](Range) {
        session.launch(clear, bins);
        session.launch(count, session.busy_groups(session.n) * session.group, session.n);
    }};
}

}  // namespace isoscope::opencl
