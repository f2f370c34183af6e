#include "core/device/cpu/cpu_device.hpp"

#include "core/device/cpu/dft_kernel.hpp"
#include "core/device/cpu/fft_executors.hpp"
#include "core/device/cpu/fftw_plan.hpp"
#include "core/device/topology.hpp"
#include "core/device/workload_table.hpp"

namespace isoscope {

using Prepare = std::unique_ptr<Executor>(const Job&);
BACK_END_WORKLOADS(DECLARE_WORKLOAD)

namespace {

const WorkloadTable<Prepare> runnable{{BACK_END_WORKLOADS(LIST_WORKLOAD)}};

class CpuDevice : public Device {
public:
    std::string name() const override { return processor_name(); }

    Facts facts() const override {
        return {{"physical cores", std::to_string(cpu_layout().physical_cores)},
                {performance_cores_fact, std::to_string(cpu_layout().performance_cores)},
                {"vector instructions", to_string(supported_instructions().back())},
                {"fftw", fftw_library_version()}};
    }

    Facts plans() const override { return FftwPlan::wisdom(); }
    void use_plans(const Facts& plans) override { FftwPlan::use_wisdom(plans); }

    Names libraries(const Job& job) const override {
        const std::string& asked = job.setup.word(setting::library);
        return job.problem.workload == "fft" && (asked.empty() || asked == "auto") ? fft_libraries_to_try(job)
                                                                                   : Names{asked};
    }

    std::unique_ptr<Executor> prepare(const Job& job) override {
        return runnable.at(job.problem.workload,
                           " runs on OpenCL, whose drivers such as PoCL also make the CPU a device")(job);
    }

    std::unique_ptr<Profiler> profiler(const DeviceName& name) override { return make_cpu_profiler(name); }
};

}  // namespace

std::unique_ptr<Device> make_cpu_device() {
    return std::make_unique<CpuDevice>();
}

}  // namespace isoscope
