#include "gpu/cuda/cufft_plan.hpp"

#include <array>

#include <cufftXt.h>
#include <fmt/format.h>

#include "core/base/error.hpp"
#include "core/base/stopwatch.hpp"

namespace isoscope::cuda {
namespace {

void check_cufft(cufftResult result, const char* doing) {
    if (result == CUFFT_ALLOC_FAILED) throw Unrunnable(fmt::format("cuFFT ran out of GPU memory while {}", doing));
    if (result == CUFFT_INVALID_SIZE || result == CUFFT_NOT_SUPPORTED)
        throw Unrunnable("cuFFT does not support this size");
    if (result != CUFFT_SUCCESS)
        throw RunError(fmt::format("cuFFT gave error {} while {}", static_cast<int>(result), doing));
}

cufftType type_of(const Problem& problem) {
    const auto types = problem.precision == Precision::f32 ? std::array{CUFFT_C2C, CUFFT_R2C, CUFFT_C2R}
                                                           : std::array{CUFFT_Z2Z, CUFFT_D2Z, CUFFT_Z2D};
    return types.at(static_cast<std::size_t>(problem.transform));
}

}  // namespace

CufftPlan::CufftPlan(const Problem& problem) : problem_(problem) {
    const Stopwatch watch;
    cufftHandle handle = 0;
    check_cufft(cufftCreate(&handle), "creating a plan");
    plan_.reset(new cufftHandle(handle), [](const cufftHandle* plan) {
        cufftDestroy(*plan);
        delete plan;
    });
    const Sides plain = problem.without_unit_sides().sides();
    std::vector<long long> sides(plain.begin(), plain.end());
    std::size_t work_bytes = 0;
    check_cufft(cufftMakePlanMany64(handle, static_cast<int>(sides.size()), sides.data(), nullptr, 1, 0, nullptr, 1, 0,
                                    type_of(problem), problem.batch, &work_bytes),
                "planning");
    plan_seconds = watch.seconds();
}

void CufftPlan::transform(std::byte* input, std::byte* output, const Stream& stream) const {
    check_cufft(cufftSetStream(*plan_, stream.get()), "choosing a stream");
    check_cufft(
        cufftXtExec(*plan_, input, output, problem_.transform == TransformKind::c2r ? CUFFT_INVERSE : CUFFT_FORWARD),
        "transforming");
}

}  // namespace isoscope::cuda
