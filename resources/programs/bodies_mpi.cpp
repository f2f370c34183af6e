// bodies.cpp on MPI ranks. Each computes the forces on some of the bodies, and all gather them.
//     mpicxx -O2 bodies_mpi.cpp -o bodies-mpi && mpirun -n 2 ./bodies-mpi 1000
#include <algorithm>
#include <cmath>
#include <cstdio>
#include <cstdlib>
#include <numeric>
#include <vector>

#include <mpi.h>

int main(int argc, char** argv) {
    MPI_Init(&argc, &argv);
    int rank = 0;
    int ranks = 1;
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Comm_size(MPI_COMM_WORLD, &ranks);
    const long n = argc > 1 ? std::strtol(argv[1], nullptr, 10) : 0;
    if (n < 1) MPI_Abort(MPI_COMM_WORLD, 2);
    constexpr int steps = 50;
    const long each = (n + ranks - 1) / ranks;
    std::vector<double> places(n);
    std::vector<double> forces(each * ranks);
    std::vector<double> sorted(n);
    for (long i = 0; i < n; ++i) places[i] = std::sin(static_cast<double>(i * i));

    double start = 0;
    for (int step = -2; step < steps; ++step) {
        // The first steps bring the ranks into step, and are not timed.
        if (step == 0) start = MPI_Wtime();
        for (long i = rank * each; i < std::min(n, (rank + 1) * each); ++i) {
            double force = 0;
            for (const double other : places) force += (other - places[i]) / (0.01 + std::abs(other - places[i]));
            forces[i] = force / static_cast<double>(n);
        }
        MPI_Allgather(MPI_IN_PLACE, 0, MPI_DOUBLE, forces.data(), static_cast<int>(each), MPI_DOUBLE, MPI_COMM_WORLD);
        for (long i = 0; i < n; ++i) sorted[i] = places[i] += 0.01 * forces[i];
        std::stable_sort(sorted.begin(), sorted.end());
        for (double& place : places) place -= sorted[n / 2];
    }
    const double took = MPI_Wtime() - start;
    if (rank == 0)
        std::printf("net force %.6f\ntook %.9f s\n", std::abs(std::reduce(forces.begin(), forces.end())), took);
    MPI_Finalize();
}
