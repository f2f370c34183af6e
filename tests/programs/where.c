// Adds a line to the file `places` for each thread: its rank, the size of MPI's world, and the CPUs that it may use.
// With the argument `mixed` it starts a thread of its own too, and with `abort` its last rank fails.
#define _GNU_SOURCE
#include <pthread.h>
#include <sched.h>
#include <stdio.h>
#include <string.h>
#ifdef WITH_MPI
#include <mpi.h>
#endif

static int rank = 0;
static int ranks = 1;

static void* write_place(void* unused) {
    cpu_set_t own;
    sched_getaffinity(0, sizeof own, &own);
    FILE* file = fopen("places", "a");
    fprintf(file, "%d/%d", rank, ranks);
    for (int cpu = 0; cpu < CPU_SETSIZE; ++cpu) {
        if (CPU_ISSET(cpu, &own)) fprintf(file, " %d", cpu);
    }
    fprintf(file, "\n");
    fclose(file);
    return unused;
}

int main(int argc, char** argv) {
#ifdef WITH_MPI
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Comm_size(MPI_COMM_WORLD, &ranks);
    if (strcmp(argv[argc - 1], "abort") == 0 && rank == ranks - 1) {
        fprintf(stderr, "the mesh is too small\n");
        MPI_Abort(MPI_COMM_WORLD, 7);
    }
    MPI_Barrier(MPI_COMM_WORLD);
#endif
#pragma omp parallel
    write_place(NULL);
    pthread_t thread;
    if (strcmp(argv[argc - 1], "mixed") == 0 && pthread_create(&thread, NULL, write_place, NULL) == 0)
        pthread_join(thread, NULL);
#ifdef WITH_MPI
    MPI_Finalize();
#endif
}
