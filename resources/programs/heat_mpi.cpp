// heat.cpp on MPI ranks. Each has a stretch of the ring, and swaps its ends with its neighbours at every step.
//     mpicxx -O2 heat_mpi.cpp -o heat-mpi && mpirun -n 2 ./heat-mpi 4096
#include <cmath>
#include <cstdio>
#include <cstdlib>
#include <vector>

#include <mpi.h>

int main(int argc, char** argv) {
    MPI_Init(&argc, &argv);
    int rank = 0;
    int ranks = 1;
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Comm_size(MPI_COMM_WORLD, &ranks);
    const long n = argc > 1 ? std::strtol(argv[1], nullptr, 10) : 0;
    if (n < ranks) MPI_Abort(MPI_COMM_WORLD, 2);
    constexpr int steps = 2000;
    const long own = n * (rank + 1) / ranks - n * rank / ranks;
    const int left = (rank + ranks - 1) % ranks;
    const int right = (rank + 1) % ranks;
    std::vector<double> from(own + 2);
    std::vector<double> to(own + 2);
    for (long i = 0; i < own; ++i) from[i + 1] = static_cast<double>((n * rank / ranks + i) % 7) / 7;

    double start = 0;
    for (int step = -100; step < steps; ++step) {
        // The first steps bring the ranks into step, and are not timed.
        if (step == 0) start = MPI_Wtime();
        MPI_Sendrecv(&from[1], 1, MPI_DOUBLE, left, 0, &from[own + 1], 1, MPI_DOUBLE, right, 0, MPI_COMM_WORLD,
                     MPI_STATUS_IGNORE);
        MPI_Sendrecv(&from[own], 1, MPI_DOUBLE, right, 1, from.data(), 1, MPI_DOUBLE, left, 1, MPI_COMM_WORLD,
                     MPI_STATUS_IGNORE);
        for (long i = 1; i <= own; ++i)
            to[i] = 0.25 * (from[i - 1] + from[i + 1]) + 0.25 * from[i] + 0.25 * std::exp(-from[i]);
        from.swap(to);
    }
    const double took = MPI_Wtime() - start;
    double slowest = 0;
    MPI_Reduce(&took, &slowest, 1, MPI_DOUBLE, MPI_MAX, 0, MPI_COMM_WORLD);
    if (rank == 0) std::printf("settled at %.6f\ntook %.9f s\n", from[1], slowest);
    MPI_Finalize();
}
