#include "core/measure/quick_study.hpp"

#include <fmt/format.h>

#include "core/space/sweep_request.hpp"

namespace isoscope {

std::vector<Task> plan_quick_study(int cores, const std::optional<std::string>& gpu) {
    std::vector<Task> tasks;
    for (SweepRequest request :
         {SweepRequest{{"workload", "dft"}, {"n", "2^6:2^15:x2"}},
          SweepRequest{{"n", "1024"}, {"batch", "2^2:2^14:x4"}}, SweepRequest{{"n", "2^7:2^15:x4"}}}) {
        const auto add = [&] { std::ranges::copy(plan_sweep(request, cores), std::back_inserter(tasks)); };
        const bool is_direct = request.contains("workload");
        const bool divides = is_direct || request.contains("batch");
        request["threads"] = fmt::format("1:{0}:x{1},{0}", cores, cores > 16 ? 4 : 2);
        add();
        if (!gpu) continue;
        request["device"] = divides ? fmt::format("{0},cpu+{0}", *gpu) : *gpu;
        request.erase("threads");
        // A GPU is far from its peak at sizes that one core can finish quickly.
        if (is_direct) request["n"] = "2^6:2^18:x2";
        add();
        if (!divides) continue;
        request["device"] = "cpu+" + *gpu;
        request["split"] = "calibration";
        request[is_direct ? "n" : "batch"] = is_direct ? "26624,53248,106496" : "832,3328,13312";
        add();
    }
    return tasks;
}

SweepOptions quick_study_options() {
    // On few cores, passes with no rest between them would all fall within one state of a virtual machine.
    return {.measure = {.sampling = {.budget_seconds = 0.15}}, .visits = 5, .pass_seconds = 12};
}

std::vector<Task> plan_quick_study(Host& host) {
    const auto devices = host.list();
    const auto gpu = std::ranges::find_if(devices, [&](const DeviceListing& device) {
        if (!device.reason.empty() || device.id == "cpu" || device.id == "mpi") return false;
        return host.system(DeviceSet(device.id).members()).kind_of(device.id) != "cpu";
    });
    return plan_quick_study(core_count(), gpu == devices.end() ? std::nullopt : std::optional(gpu->id));
}

}  // namespace isoscope
