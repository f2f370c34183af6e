// Whether a long sweep grows: resident memory after its thousandth point, and after its ten thousandth.
#include <algorithm>
#include <fstream>
#include <random>

#include <fmt/format.h>
#include <unistd.h>

#include "core/device/topology.hpp"
#include "core/measure/sweep.hpp"
#include "tests/benchmarks/comparison.hpp"

using namespace isoscope;

namespace {

double resident_megabytes() {
    double pages = 0;
    std::ifstream("/proc/self/statm") >> pages >> pages;
    return pages * getpagesize() / 1e6;
}

void compare(bench::Report& report) {
    const auto path = std::filesystem::temp_directory_path() / fmt::format("bench-memory-{}.isoscope", getpid());
    std::vector<Task> tasks =
        plan_sweep({{"workload", "dft,monte-carlo"}, {"n", "1:2000"}, {"threads", "1,2"}}, core_count());
    std::ranges::copy(
        plan_sweep({{"device", "cpu,cpu@0+cpu@1"}, {"n", "1:500"}, {"batch", "2,4"}, {"planner", "estimate"}},
                   core_count()),
        std::back_inserter(tasks));
    // So that the first thousand have every kind and size.
    std::ranges::shuffle(tasks, std::mt19937(1));
    SweepOptions options{.visits = 1};
    options.measure.sampling = {.budget_seconds = 1e-3, .sample_seconds = 1e-5};
    std::vector<double> megabytes;
    Host host;
    Study study = Study::open_or_create(path);
    run_sweep(study, host, tasks, options,
              {.finished = [&](const Point&) { megabytes.push_back(resident_megabytes()); }});
    std::filesystem::remove(path);
    report.at_most(fmt::format("growth over {} points, MB", megabytes.size()), megabytes.back() - megabytes.at(999), 5,
                   fmt::format("from {:.1f} MB, and {:.1f} halfway", megabytes.at(999), megabytes.at(4999)));
}

}  // namespace

int main() {
    return bench::run(compare);
}
