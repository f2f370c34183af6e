#include "tests/benchmarks/comparison.hpp"

#include <fmt/format.h>

#include "core/device/topology.hpp"

namespace isoscope::bench {
namespace {

void print(const char* verdict, const std::string& what, double value, const std::string& target,
           const std::string& detail) {
    fmt::print("{:<7}{:<66}{:>9.4g}  {:<9}{}\n", verdict, what, value, target, detail);
    std::fflush(stdout);
}

}  // namespace

void Report::at_least(const std::string& what, double value, double target, const std::string& detail) {
    all_met_ &= value >= target;
    print(value >= target ? "met" : "MISSED", what, value, fmt::format(">= {:g}", target), detail);
}

void Report::at_most(const std::string& what, double value, double target, const std::string& detail) {
    all_met_ &= value <= target;
    print(value <= target ? "met" : "MISSED", what, value, fmt::format("<= {:g}", target), detail);
}

void Report::note(const std::string& what, double value, const std::string& detail) {
    print("", what, value, "", detail);
}

int run(const std::function<void(Report&)>& benchmark) noexcept {
    try {
        Report report;
        benchmark(report);
        return report.all_met() ? 0 : 1;
    } catch (const std::exception& error) {
        std::fprintf(stderr, "the benchmark failed: %s\n", error.what());
        return 1;
    }
}

std::vector<double> side_by_side(const std::vector<Timer>& timers, double seconds) {
    std::vector<std::int64_t> repeats(timers.size());
    std::ranges::transform(timers, repeats.begin(),
                           [](const Timer& timer) { return warm_up({timer}, {.sample_seconds = 5e-3}); });
    std::vector<std::vector<double>> samples(timers.size());
    for (const Stopwatch watch; samples.front().size() < 5 || watch.seconds() < seconds;) {
        for (std::size_t t = 0; t < timers.size(); ++t) samples[t].push_back(timers[t](repeats[t]));
    }
    std::vector<double> medians(timers.size());
    std::ranges::transform(samples, medians.begin(), median);
    return medians;
}

Task task_of(const SweepRequest& request) {
    return plan_sweep(request, core_count()).at(0);
}

}  // namespace isoscope::bench
