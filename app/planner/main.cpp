// isoscope-planner: makes one FFTW plan for the other programs, which can kill it and survive it. It prints the share
// of its cores that other programs took, and then the StoredPlan.
#include <algorithm>
#include <fstream>

#include <fmt/format.h>

#include "core/base/error.hpp"
#include "core/device/core_watch.hpp"
#include "core/device/cpu/fftw_plan.hpp"
#include "core/device/host_memory.hpp"
#include "core/device/topology.hpp"

namespace {

using namespace isoscope;

void plan(const std::vector<std::string>& words) {
    if (words.size() != 8)
        throw InputError("it takes N TRANSFORMS THREADS PRECISION RIGOUR rows|columns OFFSET PLACEMENT");
    const FftwPlan::Shape shape{
        std::stoll(words[0]), std::stoll(words[1]), std::stoi(words[2]), parse_precision(words[3]), words[4],
        words[5] == "columns"};
    const std::size_t offset = std::stoul(words[6]);
    const bool in_place = parse_placement(words[7]) == Placement::in_place;

    // When memory runs out, the kernel should kill this process and no other.
    std::ofstream("/proc/self/oom_score_adj") << 1000;
    const CoreBinding binding(0, std::max(shape.threads, cpu_layout().performance_cores), CoreBinding::Scope::thread);
    const std::size_t bytes =
        offset + shape.n * shape.transforms * Problem{.precision = shape.precision}.complex_bytes();
    const HostBuffer input(bytes);
    const HostBuffer output(in_place ? 0 : bytes);

    const CoreWatch watch;
    const FftwPlan plan(shape, &input.bytes()[offset], &(in_place ? input : output).bytes()[offset]);
    const CoreUsage usage = watch.usage();
    // A short search times each candidate so briefly, and so often, that other programs hardly sway it.
    const bool is_swayed = usage.wall_seconds >= CoreWatch::least_seconds && shape.rigour != "estimate" &&
                           shape.threads <= cpu_layout().quota_cores;
    fmt::print("{}\n{}", is_swayed ? usage.busy_share() : 0, plan.stored().to_text());
}

}  // namespace

int main(int argc, char** argv) try {
    plan({argv + 1, argv + argc});
    return 0;
} catch (const std::exception& error) {
    std::fputs(error.what(), stderr);
    return 1;
}
