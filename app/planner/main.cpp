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
    if (words.size() != 10)
        throw InputError(
            "it takes SHAPE TRANSFORMS PRECISION PLACEMENT KIND THREADS RIGOUR rows|columns OFFSET OFFSET");
    Problem problem{"fft",
                    1,
                    std::stoll(words[1]),
                    parse_precision(words[2]),
                    parse_placement(words[3]),
                    parse_transform(words[4])};
    problem.set_sides(parse_shape(words[0]));
    const FftwPlan::Shape shape{problem, std::stoi(words[5]), words[6], words[7] == "columns"};
    const std::array offsets{std::stol(words[8]), std::stol(words[9])};
    const bool in_place = problem.placement == Placement::in_place;

    // When memory runs out, the kernel should kill this process and no other.
    std::ofstream("/proc/self/oom_score_adj") << 1000;
    const CoreBinding binding(0, std::max(shape.threads, cpu_layout().performance_cores), CoreBinding::Scope::thread);
    const HostBuffer input(offsets[0] + problem.input_bytes() * problem.batch);
    const HostBuffer output(in_place ? 0 : offsets[1] + problem.output_bytes() * problem.batch);

    const CoreWatch watch;
    const FftwPlan plan(shape, &input.bytes()[offsets[0]], &(in_place ? input : output).bytes()[offsets[1]]);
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
