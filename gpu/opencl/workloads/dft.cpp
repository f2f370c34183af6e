// `dft`, a bin to a work-item. Horner's rule runs over 16 points at a time, so that its errors cannot grow.
#include "core/device/cpu/dft_kernel.hpp"
#include "gpu/opencl/session.hpp"

namespace isoscope::opencl {
namespace {

constexpr const char* dft_source = R"(
real2 multiply_add(real2 a, real2 b, real2 c) {
    return (real2)(a.x * b.x + (c.x - a.y * b.y), a.x * b.y + (c.y + a.y * b.x));
}

kernel void dft(global const real2* in, global real2* out, global const real2* roots, long n, long first, long count) {
    const long unit = first + get_global_id(0);
    if (get_global_id(0) >= count) return;
    const long k = unit % n;
    const long stride = 16 * k % n;
    global const real2* x = in + (unit - k);
    const real2 root = roots[k];
    real2 sum = 0;
    long turn = 0;
    for (long start = 0; start < n; start += 4096) {
        real2 part = 0;
        for (long j = start; j < min(n, start + 4096); j += 16) {
            real2 run = 0;
            if (j + 16 <= n) {
#pragma unroll
                for (int i = 15; i >= 0; --i) run = multiply_add(run, root, x[j + i]);
            } else {
                for (long i = n - 1; i >= j; --i) run = multiply_add(run, root, x[i]);
            }
            part = multiply_add(run, roots[turn], part);
            turn += turn + stride < n ? stride : stride - n;
        }
        sum += part;
    }
    out[unit] = sum;
})";

template <class Real>
cl::Buffer roots_for(const Session& session) {
    const auto exact = roots_of_unity(session.n);
    return session.constants<std::complex<Real>>(std::vector<std::complex<Real>>(exact.begin(), exact.end()));
}

}  // namespace

Kernels prepare_dft(Session& session) {
    const std::int64_t n = session.n;
    const std::int64_t bytes = 2 * session.real_bytes;
    const cl::Buffer roots = session.real_bytes == 4 ? roots_for<float>(session) : roots_for<double>(session);
    return {.enqueue =
                [&session, roots = roots, kernel = session.kernel(dft_source, "dft")](Range units) {
                    session.launch(kernel, units.count, roots, session.n, units.first, units.count);
                },
            .reads =
                [=](Range units) {
                    const std::int64_t first = units.first / n;
                    return in_bytes({first, (units.first + units.count - 1) / n + 1 - first}, n * bytes);
                },
            .writes = [=](Range units) { return in_bytes(units, bytes); }};
}

}  // namespace isoscope::opencl
