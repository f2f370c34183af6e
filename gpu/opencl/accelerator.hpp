// One OpenCL device with its context, and the programs that were built for it.
#pragma once

#include <map>
#include <memory>
#include <mutex>

#include <CL/opencl.hpp>

namespace isoscope::opencl {

/// Throws Unrunnable when memory ran out, and RunError for any other failure.
[[noreturn]] void report(const cl::Error& error);

/// For the calls of OpenCL 2, which the bindings are not built for.
void check(cl_int status, const char* call);

/// The library's errors have only a number, so every call into this module goes through here.
template <class Action>
auto reporting(const Action& action) {
    try {
        return action();
    } catch (const cl::Error& error) {
        report(error);
    }
}

bool is_cpu(const cl::Device& device);
bool shares_memory(const cl::Device& device);

class Accelerator {
public:
    explicit Accelerator(const cl::Device& of);

    /// Throws RunError, with the build log, if it does not compile.
    cl::Kernel kernel(const std::string& source, const char* name);
    /// Throws Unrunnable if it is larger than the device allows.
    cl::Buffer buffer(std::size_t bytes, cl_mem_flags flags = 0, void* host = nullptr) const;
    /// Host memory that the driver has pinned.
    std::shared_ptr<std::byte> pinned(std::size_t bytes) const;
    /// Shared virtual memory, mapped for the host. Throws Unrunnable if the device has none.
    std::shared_ptr<std::byte> shared_virtual(std::size_t bytes) const;
    /// Throws Unrunnable if the device lacks it.
    void require_f64() const;

    const cl::Device device;
    const cl::Context context;
    const bool is_cpu;
    /// It works in the host's memory, as an integrated GPU does.
    const bool shares_memory;
    const std::size_t compute_units;
    /// 256, or the largest power of two below that which the device takes.
    const std::size_t usual_group;

private:
    void check_size(std::size_t bytes) const;

    std::mutex mutex_;
    std::map<std::string, cl::Program> programs_;
};

}  // namespace isoscope::opencl
