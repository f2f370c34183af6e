#include "gpu/cuda/context.hpp"

#include <map>
#include <mutex>

#include <cuda.h>
#include <dlfcn.h>
#include <fmt/format.h>

#include "core/base/error.hpp"
#include "gpu/cuda/handles.hpp"

namespace isoscope::cuda {
namespace {

constexpr const char* too_old = "confining the GPU to some multiprocessors needs CUDA 12.4, in toolkit and driver";

/// The driver's functions are looked up, not linked, so that the module loads and can say why where there is none.
template <class Function, class... Arguments>
void call_driver(const char* name, Arguments... arguments) {
    static void* const driver = dlopen("libcuda.so.1", RTLD_NOW);
    void* const function = driver != nullptr ? dlsym(driver, name) : nullptr;
    if (function == nullptr) throw Unrunnable(too_old);
    if (const CUresult result = reinterpret_cast<Function*>(function)(arguments...); result != CUDA_SUCCESS) {
        throw Unrunnable(
            fmt::format("the driver cannot confine this GPU: {} gave error {}", name, static_cast<int>(result)));
    }
}

#define DRIVER(function, ...) call_driver<decltype(function)>(#function, __VA_ARGS__)

/// Green contexts last as long as the process, because cuFFT keeps state for each context that it has seen.
std::pair<CUcontext, int> green_context([[maybe_unused]] int index, [[maybe_unused]] int wanted_sms,
                                        [[maybe_unused]] int all_sms) {
#if CUDA_VERSION >= 12040
    CUdevice device = 0;
    CUdevResource whole{};
    CUdevResource part{};
    unsigned groups = 1;
    DRIVER(cuDeviceGet, &device, index);
    DRIVER(cuDeviceGetDevResource, device, &whole, CU_DEV_RESOURCE_TYPE_SM);
    const int granule = 8;  // the coarsest that any architecture has
    if ((wanted_sms + granule - 1) / granule * granule > all_sms) return {nullptr, all_sms};
    DRIVER(cuDevSmResourceSplitByCount, &part, &groups, &whole, nullptr, 0U, static_cast<unsigned>(wanted_sms));
    const auto granted = static_cast<int>(part.sm.smCount);
    if (groups == 0 || granted >= all_sms) return {nullptr, all_sms};

    static std::mutex mutex;
    static std::map<std::pair<int, int>, CUcontext> made;
    const std::scoped_lock lock(mutex);
    CUcontext& context = made[{index, granted}];
    if (context == nullptr) {
        CUdevResourceDesc description = nullptr;
        CUgreenCtx green = nullptr;
        DRIVER(cuDevResourceGenerateDesc, &description, &part, 1U);
        DRIVER(cuGreenCtxCreate, &green, description, device, static_cast<unsigned>(CU_GREEN_CTX_DEFAULT_STREAM));
        DRIVER(cuCtxFromGreenCtx, &context, green);
    }
    return {context, granted};
#else
    throw Unrunnable(too_old);
#endif
}

}  // namespace

Context::Context(int device, int wanted_sms) : device_(device) {
    check(cudaDeviceGetAttribute(&sms_, cudaDevAttrMultiProcessorCount, device), "counting multiprocessors");
    if (wanted_sms == 0 || wanted_sms >= sms_) return;
    enter();
    std::tie(green_, sms_) = green_context(device, wanted_sms, sms_);
}

void Context::enter() const {
    if (green_ != nullptr) {
        DRIVER(cuCtxSetCurrent, green_);
    } else {
        check(cudaSetDevice(device_), "choosing the GPU");
    }
}

}  // namespace isoscope::cuda
