#include "core/workload/workload.hpp"

#include <algorithm>

#include "core/base/text.hpp"

namespace isoscope {

// Each file defines NAME_workloads.
#define FILES(each)                                                                                                   \
    each(fourier) each(monte_carlo) each(distributed) each(nbody) each(gemm) each(spmv) each(scan) each(md) each(aes) \
        each(fir) each(histogram)
#define DECLARE(name) std::vector<Workload> name##_workloads();
#define LIST(name) name##_workloads(),
FILES(DECLARE)

const std::vector<Workload>& workloads() {
    static const std::vector<Workload> all = [] {
        std::vector<Workload> listed;
        for (const auto& more : {FILES(LIST)}) listed.insert(listed.end(), more.begin(), more.end());
        return listed;
    }();
    return all;
}

const Workload& find_workload(std::string_view name) {
    const auto& all = workloads();
    if (const auto exact = std::ranges::find(all, name, &Workload::name); exact != all.end()) return *exact;
    std::vector<std::string> names(all.size());
    std::ranges::transform(all, names.begin(), &Workload::name);
    return find_workload(one_of(name, names, "workload"));
}

bool is_fft(const std::string& workload) {
    const auto ours = std::ranges::find(workloads(), workload, &Workload::name);
    return ours != workloads().end() ? ours->uses_fft_library : contains_any(lower(workload), {"fft"});
}

double work_of(const Problem& problem) {
    return problem.work_factor() *
           find_workload(problem.workload).work(static_cast<double>(problem.n), static_cast<double>(problem.batch));
}

}  // namespace isoscope
