// `monte-carlo`, a block of paths to a work-group.
#include "core/workload/option_paths.hpp"
#include "gpu/opencl/session.hpp"

namespace isoscope::opencl {
namespace {

constexpr const char* monte_carlo_source = R"(
// Philox 4×32, with ten rounds and a key of zero.
uint4 draw(ulong path, uint four_steps) {
    uint4 bits = (uint4)((uint)path, (uint)(path >> 32), four_steps, 0);
#pragma unroll
    for (uint round = 0; round < 10; ++round) {
        const ulong first = 0xD2511F53UL * bits.x;
        const ulong second = 0xCD9E8D57UL * bits.z;
        bits = (uint4)((uint)(second >> 32) ^ bits.y ^ round * 0x9E3779B9U, (uint)second,
                       (uint)(first >> 32) ^ bits.w ^ round * 0xBB67AE85U, (uint)first);
    }
    return bits;
}

real4 uniform(uint4 bits) {
#ifdef SINGLE
    return convert_float4(bits >> 9) * 0x1p-23f + 0x1p-24f;
#else
    return convert_double4(bits) * 0x1p-32 + 0x1p-33;
#endif
}

real4 payoffs(long path) {
    real logarithm = 0;
    real total = 0;
    real price = 0;
    for (uint four = 0; four < STEPS / 4; ++four) {
        const real4 u = uniform(draw(path, four));
        const real2 angle = (real)3.14159265358979323846 * (2 * u.yw - 1);
        const real4 normal = sqrt(-2 * log(u.xz)).xxyy * ((real4)(cos(angle), sin(angle))).xzyw;
        const real4 step = (real)DRIFT + (real)SPREAD * normal;
        real4 logarithms = step + (real4)(logarithm, 0, 0, 0);
        logarithms.y += logarithms.x;
        logarithms.z += logarithms.y;
        logarithm = logarithms.w += logarithms.z;
        const real4 prices = exp(logarithms);
        total += (prices.x + prices.y) + (prices.z + prices.w);
        price = prices.w;
    }
    const real2 paid = fmax((real)SPOT * (real2)(price, total / STEPS) - (real)STRIKE, (real)0);
    return paid.xxyy * (real4)(1, paid.x, 1, paid.y);
}

kernel void paths(global const real* in, global real4* out, long n, long first) {
    local real4 sums[GROUP];
    const int own = get_local_id(0);
    const long block = first + get_group_id(0);
    real4 sum = 0;
    for (long path = block * BLOCK + own; path < min(n, (block + 1) * BLOCK); path += GROUP) sum += payoffs(path);
    sums[own] = sum;
    for (int apart = GROUP / 2; apart > 0; apart /= 2) {
        barrier(CLK_LOCAL_MEM_FENCE);
        if (own < apart) sums[own] += sums[own + apart];
    }
    if (own == 0) out[block] = sums[0];
})";

}  // namespace

Kernels prepare_monte_carlo(Session& session) {
    using namespace option;
    const std::string constants = fmt::format(
        "#define STEPS {}\n#define BLOCK {}\n#define SPOT {}\n#define STRIKE {}\n#define DRIFT {}\n#define SPREAD {}\n",
        steps, block_paths, spot, strike, step_drift, step_spread);
    return {
        .enqueue = [&session, kernel = session.kernel(constants + monte_carlo_source, "paths")](
                       Range blocks) { session.launch(kernel, blocks.count * session.group, session.n, blocks.first); },
        .writes = [&session](Range blocks) { return in_bytes(blocks, 4 * session.real_bytes); }};
}

}  // namespace isoscope::opencl
