// An OpenMP program to try `isoscope-cli run` on: n bodies on a line attract each other. The n² forces are computed in
// parallel, but one thread finds the bodies' median, so a larger machine needs a larger n.
//     g++ -O2 -fopenmp bodies.cpp -o bodies && ./bodies 1000
#include <algorithm>
#include <chrono>
#include <cmath>
#include <cstdio>
#include <cstdlib>
#include <numeric>
#include <vector>

int main(int argc, char** argv) {
    const long n = argc > 1 ? std::strtol(argv[1], nullptr, 10) : 0;
    if (n < 1) return 2;
    constexpr int steps = 50;
    std::vector<double> places(n);
    std::vector<double> forces(n);
    std::vector<double> sorted(n);
    for (long i = 0; i < n; ++i) places[i] = std::sin(static_cast<double>(i * i));

    std::chrono::steady_clock::time_point start;
    for (int step = -2; step < steps; ++step) {
        // The first steps wake the threads, and are not timed.
        if (step == 0) start = std::chrono::steady_clock::now();
#pragma omp parallel for schedule(dynamic, 8)
        for (long i = 0; i < n; ++i) {
            double force = 0;
            for (const double other : places) force += (other - places[i]) / (0.01 + std::abs(other - places[i]));
            forces[i] = force / static_cast<double>(n);
        }
        for (long i = 0; i < n; ++i) sorted[i] = places[i] += 0.01 * forces[i];
        std::stable_sort(sorted.begin(), sorted.end());
        for (double& place : places) place -= sorted[n / 2];
    }
    const std::chrono::duration<double> took = std::chrono::steady_clock::now() - start;
    // Each pull has an equal and opposite one.
    std::printf("net force %.6f\ntook %.9f s\n", std::abs(std::reduce(forces.begin(), forces.end())), took.count());
}
