// `md`, an atom to a work-item. A pair beyond the cut-off is worked out too, and counts for nothing.
#include "core/workload/md.hpp"

#include "gpu/opencl/session.hpp"

namespace isoscope::opencl {
namespace {

constexpr const char* md_source = R"(
kernel void forces(global const real4* in, global real* out, long n) {
    const long atom = get_global_id(0);
    if (atom >= n) return;
    global const uint* lists = (global const uint*)(in + n);
    const real4 own = in[atom];
    real4 force = 0;
    for (int i = 0; i < NEIGHBOURS; ++i) {
        const real4 d = own - in[lists[i * n + atom]];
        const real square = d.x * d.x + d.y * d.y + d.z * d.z;
        const real inverse = square > 0 && square < (real)CUTOFF ? 1 / square : 0;
        const real sixth = inverse * inverse * inverse;
        force += (48 * sixth - 24) * sixth * inverse * d;
    }
    vstore3(force.xyz, atom, out);
})";

}  // namespace

Kernels prepare_md(Session& session) {
    const std::string constants =
        fmt::format("#define NEIGHBOURS {}\n#define CUTOFF {}\n", md::neighbours, md::cutoff_squared);
    return {[&session, kernel = session.kernel(constants + md_source, "forces")](Range) {
        session.launch(kernel, session.n, session.n);
    }};
}

}  // namespace isoscope::opencl
