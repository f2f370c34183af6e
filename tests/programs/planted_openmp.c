// Each case takes 200 ms on one thread, and has known losses on two.
#include <omp.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

#include "work.h"

static void take_turns(void) {
#pragma omp parallel
    for (int turn = 0; turn < 8; ++turn) {
#pragma omp for schedule(static)
        for (int i = 0; i < 2; ++i) work(i == turn % 2 ? 15 : 5);
    }
}

int main(int argc, char** argv) {
    if (argc < 2) return 2;
    if (IS("turns")) {
        work(40);
        take_turns();
    } else if (IS("single")) {
#pragma omp parallel
        {
#pragma omp single
            work(40);
#pragma omp master
            work(40);
#pragma omp barrier
#pragma omp for schedule(dynamic)
            for (int i = 0; i < 24; ++i) work(5);
        }
    } else if (IS("critical")) {
#pragma omp parallel for
        for (int i = 0; i < 40; ++i) {
#pragma omp critical
            work(5);
        }
    } else if (IS("tasks")) {
#pragma omp parallel
#pragma omp single
        for (int i = 0; i < 2; ++i) {
#pragma omp task
            work(i == 0 ? 150 : 50);
        }
    } else if (IS("timed")) {
        work(100);
        const double start = omp_get_wtime();
        work(40);
        take_turns();
        printf("took %.6f s\n", omp_get_wtime() - start);
        work(50);
    } else if (IS("wild")) {
        take_turns();
        if (fork() == 0) execlp("echo", "echo", "child", NULL);
        wait(NULL);
        if (fork() == 0) exit(0);
        wait(NULL);
        if (argc > 2) abort();
        puts("parent");
        return 3;
    }
}
