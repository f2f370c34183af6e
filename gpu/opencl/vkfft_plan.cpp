#include "gpu/opencl/vkfft_plan.hpp"

#include <algorithm>

#include <fmt/format.h>
#include <vkFFT.h>

#include "core/base/error.hpp"
#include "gpu/opencl/printed.hpp"

namespace isoscope::opencl {

/// The library keeps pointers to all of these.
struct VkfftPlan::State {
    cl_command_queue queue;
    /// To VkFFT, the real side of c2r is an input to which the inverse returns.
    cl_mem signal;
    cl_mem spectrum;
    bool is_inverse;
    std::uint64_t signal_bytes;
    std::uint64_t spectrum_bytes;
    std::uint64_t signal_batch_bytes = 0;
    std::uint64_t spectrum_batch_bytes = 0;
    cl_device_id device = nullptr;
    cl_context context = nullptr;
    cl_platform_id platform = nullptr;
    VkFFTApplication application = {};
};

VkfftPlan::VkfftPlan(cl_command_queue queue, cl_mem input, cl_mem output, const Problem& problem)
    : state_(std::make_unique<State>(State{queue, input, output, problem.transform == TransformKind::c2r,
                                           static_cast<std::uint64_t>(problem.input_bytes()),
                                           static_cast<std::uint64_t>(problem.output_bytes())})) {
    State& state = *state_;
    if (state.is_inverse) {
        std::swap(state.signal, state.spectrum);
        std::swap(state.signal_bytes, state.spectrum_bytes);
    }
    state.signal_batch_bytes = state.signal_bytes * problem.batch;
    state.spectrum_batch_bytes = state.spectrum_bytes * problem.batch;
    clGetCommandQueueInfo(queue, CL_QUEUE_DEVICE, sizeof(cl_device_id), &state.device, nullptr);
    clGetCommandQueueInfo(queue, CL_QUEUE_CONTEXT, sizeof(cl_context), &state.context, nullptr);
    clGetDeviceInfo(state.device, CL_DEVICE_PLATFORM, sizeof(cl_platform_id), &state.platform, nullptr);
    VkFFTConfiguration settings{};
    const Problem plain = problem.without_unit_sides();
    Sides sides = plain.sides();
    Sides bins = plain.spectrum_sides();
    if (sides.back() == 1) throw Unrunnable("VkFFT needs at least two points along the last side");
    settings.FFTdim = sides.size();
    // Its first side is our last.
    for (Sides* each : {&sides, &bins}) {
        std::ranges::reverse(*each);
        each->resize(3, 1);
    }
    for (std::size_t d = 0; d < 3; ++d) {
        settings.size[d] = sides[d];
        settings.inputBufferStride[d] = product(std::span(sides).first(d + 1));
        settings.bufferStride[d] = product(std::span(bins).first(d + 1));
    }
    settings.performR2C = problem.is_real() ? 1 : 0;
    (state.is_inverse ? settings.inverseReturnToInputBuffer : settings.makeForwardPlanOnly) = 1;
    settings.numberBatches = problem.batch;
    settings.doublePrecision = problem.precision == Precision::f64 ? 1 : 0;
    settings.useLUT = settings.specifyOffsetsAtLaunch = 1;
    settings.platform = &state.platform;
    settings.device = &state.device;
    settings.context = &state.context;
    settings.buffer = &state.spectrum;
    settings.bufferSize = &state.spectrum_batch_bytes;
    if (input != output) {
        settings.isInputFormatted = 1;
        settings.inputBuffer = &state.signal;
        settings.inputBufferSize = &state.signal_batch_bytes;
    }
    VkFFTResult result = VKFFT_SUCCESS;
    const std::string log = printed_by([&] { result = initializeVkFFT(&state.application, settings); });
    // The whole kernel follows the log.
    if (result == VKFFT_ERROR_FAILED_TO_COMPILE_PROGRAM)
        throw RunError(fmt::format("VkFFT's kernel did not build: {:.4000}", log));
    if (result == VKFFT_ERROR_UNSUPPORTED_FFT_LENGTH || result == VKFFT_ERROR_UNSUPPORTED_RADIX ||
        result == VKFFT_ERROR_UNSUPPORTED_FFT_LENGTH_R2C || result == VKFFT_ERROR_FAILED_TO_ALLOCATE)
        throw Unrunnable(
            fmt::format("VkFFT cannot do that size on this device (its error {})", static_cast<int>(result)));
    if (result != VKFFT_SUCCESS)
        throw RunError(fmt::format("VkFFT's planning failed with its error {}", static_cast<int>(result)));
}

VkfftPlan::~VkfftPlan() {
    deleteVkFFT(&state_->application);
}

void VkfftPlan::enqueue(std::int64_t first) {
    VkFFTLaunchParams launch{};
    launch.commandQueue = &state_->queue;
    launch.bufferOffset = launch.outputBufferOffset = first * state_->spectrum_bytes;
    launch.inputBufferOffset = first * state_->signal_bytes;
    if (const VkFFTResult result = VkFFTAppend(&state_->application, state_->is_inverse ? 1 : -1, &launch);
        result != VKFFT_SUCCESS)
        throw RunError(fmt::format("VkFFT failed with its error {}", static_cast<int>(result)));
}

}  // namespace isoscope::opencl
