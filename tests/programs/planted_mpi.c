// The timed part of each case takes 200 ms on one rank, and has known losses on two. The case `counts` sends known
// messages.
#include <mpi.h>
#include <stdio.h>

#include "work.h"

static double data[4096];
static double received[4096];

/// On p ranks, each sends 7 messages of 1000 bytes in all, and takes part in 5 collectives.
static void send_known(int rank, int ranks) {
    const int next = (rank + 1) % ranks;
    const int before = (rank + ranks - 1) % ranks;
    MPI_Datatype every_other;
    MPI_Type_vector(10, 1, 2, MPI_DOUBLE, &every_other);
    MPI_Type_commit(&every_other);
    MPI_Request requests[2];
    MPI_Recv_init(received, 10, MPI_DOUBLE, before, 0, MPI_COMM_WORLD, &requests[0]);
    MPI_Send_init(data, 1, every_other, next, 0, MPI_COMM_WORLD, &requests[1]);
    for (int k = 0; k < 5; ++k) {
        MPI_Startall(2, requests);
        MPI_Waitall(2, requests, MPI_STATUSES_IGNORE);
    }
    MPI_Comm reversed;
    MPI_Comm_split(MPI_COMM_WORLD, 0, -rank, &reversed);
    MPI_Irecv(received, 100, MPI_INT, MPI_ANY_SOURCE, 1, reversed, &requests[0]);
    MPI_Isend(data, 100, MPI_INT, ranks - 1 - next, 1, reversed, &requests[1]);
    MPI_Waitall(2, requests, MPI_STATUSES_IGNORE);
    MPI_Sendrecv_replace(data, 200, MPI_BYTE, next, 2, before, 2, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
    MPI_Send(data, 9, MPI_INT, MPI_PROC_NULL, 3, MPI_COMM_WORLD);
    int counts[256];
    int starts[256];
    for (int k = 0; k < ranks; ++k) counts[k] = 2, starts[k] = 2 * k;
    MPI_Allgatherv(MPI_IN_PLACE, 0, MPI_DATATYPE_NULL, received, counts, starts, MPI_DOUBLE, reversed);
    MPI_Alltoall(data, 3, MPI_DOUBLE, received, 3, MPI_DOUBLE, MPI_COMM_WORLD);
    MPI_Gather(rank == 0 ? MPI_IN_PLACE : data, 1, rank == 0 ? MPI_DATATYPE_NULL : MPI_DOUBLE, received, 1,
               rank == 0 ? MPI_DOUBLE : MPI_DATATYPE_NULL, 0, MPI_COMM_WORLD);
    MPI_Iallreduce(data, received, 4, MPI_DOUBLE, MPI_SUM, MPI_COMM_WORLD, &requests[0]);
    MPI_Wait(&requests[0], MPI_STATUS_IGNORE);
    MPI_Comm_free(&reversed);
}

int main(int argc, char** argv) {
    int rank = 0;
    int ranks = 1;
    int level = 0;
    MPI_Init_thread(&argc, &argv, MPI_THREAD_FUNNELED, &level);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Comm_size(MPI_COMM_WORLD, &ranks);
    MPI_Barrier(MPI_COMM_WORLD);
    const double start = MPI_Wtime();
    for (int turn = 0; turn < 10; ++turn) {
        if (IS("turns")) {
            for (int i = rank; i < 2; i += ranks) work(i == turn % 2 ? 15 : 5);
            MPI_Allreduce(data, received, 1, MPI_DOUBLE, MPI_SUM, MPI_COMM_WORLD);
        } else if (IS("relay")) {
            // The ranks work equally long, but one after the other.
            if (rank > 0) MPI_Recv(data, 1, MPI_DOUBLE, rank - 1, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
            work(20.0 / ranks);
            if (ranks > 1) MPI_Send(data, 1, MPI_DOUBLE, (rank + 1) % ranks, 0, MPI_COMM_WORLD);
            if (ranks > 1 && rank == 0) MPI_Recv(data, 1, MPI_DOUBLE, ranks - 1, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
        } else if (IS("hybrid")) {
            work(4);
#pragma omp parallel for schedule(static)
            for (int i = 0; i < 2; ++i) work(i == turn % 2 ? 12 : 4);
            MPI_Allreduce(data, received, 1, MPI_DOUBLE, MPI_SUM, MPI_COMM_WORLD);
        } else if (IS("counts")) {
            work(20.0 / ranks);
            if (turn == 5) send_known(rank, ranks);
        }
    }
    const double seconds = MPI_Wtime() - start;
    if (rank == 0) printf("took %.6f s\n", seconds);
    if (IS("counts")) {
        MPI_File file;
        MPI_File_open(MPI_COMM_SELF, argv[0], MPI_MODE_RDONLY, MPI_INFO_NULL, &file);
        MPI_File_close(&file);
    }
    MPI_Finalize();
}
