#include "gpu/opencl/accelerator.hpp"

#include <algorithm>
#include <bit>

#include <fmt/format.h>

#include "core/base/error.hpp"
#include "core/base/text.hpp"

namespace isoscope::opencl {
namespace {

/// The bindings leave out what their oldest or newest version lacks. A device that does not know it gives zero.
template <class T>
T property(const cl::Device& device, cl_device_info name) {
    T value{};
    clGetDeviceInfo(device(), name, sizeof value, &value, nullptr);
    return value;
}

}  // namespace

void report(const cl::Error& error) {
    const std::string text = fmt::format("{} failed with OpenCL error {}", error.what(), error.err());
    if (error.err() == CL_MEM_OBJECT_ALLOCATION_FAILURE || error.err() == CL_OUT_OF_HOST_MEMORY)
        throw Unrunnable("memory ran out: " + text);
    if (error.err() == CL_INVALID_WORK_GROUP_SIZE || error.err() == CL_INVALID_WORK_ITEM_SIZE)
        throw Unrunnable("the work-group is too large for this kernel: " + text);
    throw RunError(text);
}

void check(cl_int status, const char* call) {
    if (status != CL_SUCCESS) report({status, call});
}

bool is_cpu(const cl::Device& device) {
    return (device.getInfo<CL_DEVICE_TYPE>() & (CL_DEVICE_TYPE_CPU | CL_DEVICE_TYPE_GPU)) == CL_DEVICE_TYPE_CPU;
}

bool shares_memory(const cl::Device& device) {
    return is_cpu(device) || property<cl_bool>(device, CL_DEVICE_HOST_UNIFIED_MEMORY) != 0;
}

Accelerator::Accelerator(const cl::Device& of)
    : device(of),
      context(of),
      is_cpu(opencl::is_cpu(of)),
      shares_memory(opencl::shares_memory(of)),
      compute_units(of.getInfo<CL_DEVICE_MAX_COMPUTE_UNITS>()),
      usual_group(std::bit_floor(std::min<std::size_t>(256, of.getInfo<CL_DEVICE_MAX_WORK_GROUP_SIZE>()))) {}

cl::Kernel Accelerator::kernel(const std::string& source, const char* name) {
    const std::scoped_lock lock(mutex_);
    if (!programs_.contains(source)) {
        const cl::Program program(context, source);
        try {
            program.build("-w");
        } catch (const cl::Error&) {
            throw RunError(fmt::format("the kernel {} did not build: {}", name,
                                       trim(program.getBuildInfo<CL_PROGRAM_BUILD_LOG>(device))));
        }
        programs_[source] = program;
    }
    return {programs_.at(source), name};
}

void Accelerator::check_size(std::size_t bytes) const {
    if (const auto most = device.getInfo<CL_DEVICE_MAX_MEM_ALLOC_SIZE>(); bytes > most)
        throw Unrunnable(fmt::format("it needs a buffer of {}, and the device allows {}",
                                     format_bytes(static_cast<double>(bytes)),
                                     format_bytes(static_cast<double>(most))));
}

cl::Buffer Accelerator::buffer(std::size_t bytes, cl_mem_flags flags, void* host) const {
    check_size(bytes);
    return {context, CL_MEM_READ_WRITE | flags, std::max<std::size_t>(bytes, 1), host};
}

std::shared_ptr<std::byte> Accelerator::pinned(std::size_t bytes) const {
    const cl::Buffer owner = buffer(bytes, CL_MEM_ALLOC_HOST_PTR);
    const cl::CommandQueue queue(context, device);
    return {static_cast<std::byte*>(queue.enqueueMapBuffer(owner, CL_TRUE, CL_MAP_READ | CL_MAP_WRITE, 0, bytes)),
            [owner = owner, queue = queue](std::byte* start) {
                clEnqueueUnmapMemObject(queue(), owner(), start, 0, nullptr, nullptr);
                clFinish(queue());
            }};
}

std::shared_ptr<std::byte> Accelerator::shared_virtual(std::size_t bytes) const {
    if (property<cl_device_svm_capabilities>(device, CL_DEVICE_SVM_CAPABILITIES) == 0)
        throw Unrunnable("the device has no shared virtual memory");
    check_size(bytes);
    std::shared_ptr<std::byte> memory(static_cast<std::byte*>(clSVMAlloc(context(), CL_MEM_READ_WRITE, bytes, 0)),
                                      [owner = context](std::byte* start) { clSVMFree(owner(), start); });
    if (!memory) throw Unrunnable("the device refused that much shared virtual memory");
    check(clEnqueueSVMMap(cl::CommandQueue(context, device)(), CL_TRUE, CL_MAP_READ | CL_MAP_WRITE, memory.get(), bytes,
                          0, nullptr, nullptr),
          "clEnqueueSVMMap");
    return memory;
}

void Accelerator::require_f64() const {
    if (property<cl_device_fp_config>(device, CL_DEVICE_DOUBLE_FP_CONFIG) == 0)
        throw Unrunnable("the device has no f64");
}

}  // namespace isoscope::opencl
