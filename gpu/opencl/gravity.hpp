// The OpenCL C that both n-body kernels start with.
#pragma once

#include "core/workload/nbody.hpp"
#include "gpu/opencl/session.hpp"

namespace isoscope::opencl {

inline std::string gravity_source(const Session& session, bool is_tiled) {
    const bool takes_ptx =
        session.accelerator.device.getInfo<CL_DEVICE_EXTENSIONS>().find("cl_nv_compiler_options") != std::string::npos;
    return fmt::format("#define SOFTENING ((real){})\n#define TILED {:d}\n#define PTX {:d}\n", nbody::softening_squared,
                       is_tiled, takes_ptx) +
           R"(
#ifndef SINGLE
#define rsqrt1 rsqrt
#define rsqrt4 rsqrt
#elif PTX
// NVIDIA's native_rsqrt guards against subnormal values, which softening rules out.
float rsqrt1(float x) { float y; asm("rsqrt.approx.ftz.f32 %0, %1;" : "=f"(y) : "f"(x)); return y; }
float4 rsqrt4(float4 v) { return (float4)(rsqrt1(v.x), rsqrt1(v.y), rsqrt1(v.z), rsqrt1(v.w)); }
#else
#define rsqrt1 native_rsqrt
#define rsqrt4 native_rsqrt
#endif

// Adds the pull of `other` on a body at x, y, z. They may be vectors of four bodies.
#define ATTRACT(T, RSQRT, other, x_, y_, z_, ax, ay, az) { \
    const T dx = other.x - x_, dy = other.y - y_, dz = other.z - z_; \
    const T inverse = RSQRT(dx * dx + (dy * dy + (dz * dz + SOFTENING))); \
    const T pull = other.w * inverse * (inverse * inverse); \
    ax += pull * dx; ay += pull * dy; az += pull * dz; }
)";
}

}  // namespace isoscope::opencl
