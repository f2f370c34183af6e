// `fir`, a sample to a work-item. A pass sends only the part of the signal that is new.
#include "core/workload/fir.hpp"

#include "gpu/opencl/session.hpp"

namespace isoscope::opencl {
namespace {

constexpr const char* fir_source = R"(
kernel void fir(global const real* in, global real* out, long first, long count) {
    if (get_global_id(0) >= count) return;
    const long own = first + get_global_id(0);
    global const real* latest = in + 2 * TAPS - 1 + own;
    real sum = 0;
#pragma unroll
    for (int k = 0; k < TAPS; ++k) sum += in[k] * latest[-k];
    out[own] = sum;
})";

}  // namespace

Kernels prepare_fir(Session& session) {
    const auto samples = [n = session.n](Range part) { return items_in(part, fir::passes, n); };
    return {
        .enqueue =
            [=, &session, kernel = session.kernel(fmt::format("#define TAPS {}\n{}", fir::taps, fir_source), "fir")](
                Range part) { session.launch(kernel, samples(part).count, samples(part).first, samples(part).count); },
        .reads =
            [=, &session](Range part) {
                constexpr std::int64_t ahead = 2 * fir::taps - 1;
                const auto [first, count] = samples(part);
                return in_bytes(part.first == 0 ? Range{0, ahead + count} : Range{ahead + first, count},
                                session.real_bytes);
            },
        .writes = [=, &session](Range part) { return in_bytes(samples(part), session.real_bytes); },
        .passes = fir::passes};
}

}  // namespace isoscope::opencl
