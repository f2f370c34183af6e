// `nbody-all-pairs`. A work-item has four bodies, or one where that would leave a GPU half empty. When tiled, its group
// fetches the others into local memory together.
#include "gpu/opencl/gravity.hpp"
#include "gpu/opencl/session.hpp"

namespace isoscope::opencl {
namespace {

constexpr const char* nbody_all_pairs_source = R"(
#if OWNED == 4
typedef real4 reals;
#define rsqrts rsqrt4
#define LOAD(values) vload4(0, values)
#define STORE(from, values) vstore4(from, 0, values)
#else
typedef real reals;
#define rsqrts rsqrt1
#define LOAD(values) values[0]
#define STORE(from, values) values[0] = from
#endif

kernel __attribute__((reqd_work_group_size(GROUP, 1, 1)))
void all_pairs(global const real4* in, global real* out, int n, int first, int end) {
    const long own = first + OWNED * (long)get_global_id(0);
    real xs[OWNED], ys[OWNED], zs[OWNED];
#pragma unroll
    for (int i = 0; i < OWNED; ++i) {
        const real4 body = in[min(own + i, n - 1L)];
        xs[i] = body.x, ys[i] = body.y, zs[i] = body.z;
    }
    const reals x = LOAD(xs), y = LOAD(ys), z = LOAD(zs);
    reals sum_x = 0, sum_y = 0, sum_z = 0;
#if TILED
    local real4 tile[GROUP];
#endif
    for (long start = 0; start < n; start += GROUP) {
        const int count = min((long)GROUP, n - start);
#if TILED
        barrier(CLK_LOCAL_MEM_FENCE);
        if (get_local_id(0) < count) tile[get_local_id(0)] = in[start + get_local_id(0)];
        barrier(CLK_LOCAL_MEM_FENCE);
#else
        global const real4* tile = in + start;
#endif
        // Adding a tile up apart keeps the rounding small.
        reals ax = 0, ay = 0, az = 0;
#pragma unroll 8
        for (int i = 0; i < count; ++i) {
            const real4 other = tile[i];
            ATTRACT(reals, rsqrts, other, x, y, z, ax, ay, az)
        }
        sum_x += ax, sum_y += ay, sum_z += az;
    }
    STORE(sum_x, xs), STORE(sum_y, ys), STORE(sum_z, zs);
#pragma unroll
    for (int i = 0; i < OWNED; ++i) {
        if (own + i < end) vstore3((real3)(xs[i], ys[i], zs[i]), own + i, out);
    }
})";

}  // namespace

Kernels prepare_nbody_all_pairs(Session& session) {
    if (session.is_tiled(true)) session.require_local(4 * session.real_bytes);
    const std::int64_t filling = session.busy_groups(session.n) * session.group;
    const std::int64_t owned = session.accelerator.is_cpu || session.n >= 2 * filling ? 4 : 1;
    const std::int64_t passes = session.parts_of(std::max<std::int64_t>(1, session.n / filling / owned));
    const auto bodies = [passes, n = session.n](Range part) { return items_in(part, passes, n); };
    return {.enqueue =
                [=, &session,
                 kernel = session.kernel(gravity_source(session, session.is_tiled(true)) +
                                             fmt::format("#define OWNED {}\n{}", owned, nbody_all_pairs_source),
                                         "all_pairs")](Range part) {
                    const auto [first, count] = bodies(part);
                    session.launch(kernel, (count + owned - 1) / owned, static_cast<cl_int>(session.n),
                                   static_cast<cl_int>(first), static_cast<cl_int>(first + count));
                },
            .reads = [&session](Range part) { return part.first == 0 ? session.input().whole() : Range{}; },
            .writes = [=, &session](Range part) { return in_bytes(bodies(part), 3 * session.real_bytes); },
            .passes = passes};
}

}  // namespace isoscope::opencl
