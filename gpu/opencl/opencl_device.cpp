// The module's entry: every device of every OpenCL driver.
#include "core/base/text.hpp"
#include "core/device/workload_table.hpp"
#include "gpu/opencl/opencl_profiler.hpp"
#include "gpu/opencl/opencl_queues.hpp"
#include "gpu/opencl/session.hpp"

namespace isoscope::opencl {

using Prepare = MakeKernels;
BACK_END_WORKLOADS(DECLARE_WORKLOAD)

namespace {

const WorkloadTable<Prepare> runnable{{BACK_END_WORKLOADS(LIST_WORKLOAD)}};

class OpenclDevice : public Device {
public:
    OpenclDevice(cl::Device device, std::size_t index) : device_(std::move(device)), index_(index) {}

    std::string name() const override {
        return reporting([this] { return std::string(trim(device_.getInfo<CL_DEVICE_NAME>())); });
    }

    Facts facts() const override {
        return reporting([this] {
            return Facts{
                {fmt::format("opencl:{} driver", index_),
                 fmt::format("{} {}, {} compute units",
                             cl::Platform(device_.getInfo<CL_DEVICE_PLATFORM>()).getInfo<CL_PLATFORM_NAME>(),
                             device_.getInfo<CL_DRIVER_VERSION>(), device_.getInfo<CL_DEVICE_MAX_COMPUTE_UNITS>())},
                {fmt::format("opencl:{} kind", index_), is_cpu(device_)          ? "cpu"
                                                        : shares_memory(device_) ? "integrated"
                                                                                 : "discrete"}};
        });
    }

    std::shared_ptr<std::byte> allocate(const std::string& memory, std::size_t bytes) override {
        return reporting([&]() -> std::shared_ptr<std::byte> {
            if (memory == "svm") return accelerator().shared_virtual(bytes);
            return memory == "pinned" && !accelerator().shares_memory ? accelerator().pinned(bytes) : nullptr;
        });
    }

    std::unique_ptr<Executor> prepare(const Job& job) override {
        Prepare& make = runnable.at(job.problem.workload, " has no OpenCL kernel");
        return reporting([&] {
            auto passes = job.problem.workload == "fft" ? make_passes_if_needed(accelerator(), job) : nullptr;
            return passes ? std::move(passes) : make_executor(accelerator(), job, make);
        });
    }

    std::unique_ptr<Profiler> profiler(const DeviceName& /*name*/) override {
        return reporting([this] { return make_profiler(accelerator()); });
    }

private:
    /// A context takes memory on a GPU, so listing the devices makes none.
    Accelerator& accelerator() {
        const std::scoped_lock lock(mutex_);
        return accelerator_ ? *accelerator_ : accelerator_.emplace(device_);
    }

    cl::Device device_;
    std::size_t index_;
    std::mutex mutex_;
    std::optional<Accelerator> accelerator_;
};

}  // namespace
}  // namespace isoscope::opencl

extern "C" void isoscope_find_devices(isoscope::Devices& found) {
    cl_uint count = 0;
    if (clGetPlatformIDs(0, nullptr, &count) != CL_SUCCESS || count == 0)
        throw isoscope::RunError("no OpenCL driver is installed");
    std::vector<cl::Platform> platforms;
    isoscope::opencl::reporting([&] { return cl::Platform::get(&platforms); });
    std::vector<cl::Device> all;
    for (const cl::Platform& platform : platforms) {
        std::vector<cl::Device> devices;
        try {
            platform.getDevices(CL_DEVICE_TYPE_ALL, &devices);
        } catch (const cl::Error&) {
            continue;  // a driver whose hardware is missing must not hide the others
        }
        all.insert(all.end(), devices.begin(), devices.end());
    }
    if (all.empty()) throw isoscope::RunError("no OpenCL driver has a device");
    for (const cl::Device& device : all)
        found.push_back(std::make_unique<isoscope::opencl::OpenclDevice>(device, found.size()));
}
