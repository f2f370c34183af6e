// An OpenMP program to try `isoscope-cli run` on: heat spreads along a ring of n cells that also burn.
//     g++ -O2 -fopenmp heat.cpp -o heat && ./heat 4096
#include <chrono>
#include <cmath>
#include <cstdio>
#include <cstdlib>
#include <vector>

int main(int argc, char** argv) {
    const long n = argc > 1 ? std::strtol(argv[1], nullptr, 10) : 0;
    if (n < 1) return 2;
    constexpr int steps = 2000;
    std::vector<double> even(n);
    std::vector<double> odd(n);
    for (long i = 0; i < n; ++i) even[i] = static_cast<double>(i % 7) / 7;

    std::chrono::steady_clock::time_point start;
#pragma omp parallel
    for (int step = -100; step < steps; ++step) {
        // The first steps wake the threads, and are not timed.
#pragma omp master
        if (step == 0) start = std::chrono::steady_clock::now();
        const std::vector<double>& from = step % 2 == 0 ? even : odd;
        std::vector<double>& to = step % 2 == 0 ? odd : even;
#pragma omp for schedule(static)
        for (long i = 0; i < n; ++i) {
            const double around = from[i > 0 ? i - 1 : n - 1] + from[i + 1 < n ? i + 1 : 0];
            to[i] = 0.25 * around + 0.25 * from[i] + 0.25 * std::exp(-from[i]);
        }
    }
    const std::chrono::duration<double> took = std::chrono::steady_clock::now() - start;
    // Every cell settles where x = exp(−x).
    std::printf("settled at %.6f\ntook %.9f s\n", even[n / 2], took.count());
}
