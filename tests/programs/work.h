// Work of a known length in milliseconds, and a test for the case that a program is asked to run.
#include <string.h>
#include <time.h>

#define IS(name) (strcmp(argv[1], name) == 0)

static inline double worked(void) {
    struct timespec time;
    clock_gettime(CLOCK_THREAD_CPUTIME_ID, &time);
    return 1e3 * (double)time.tv_sec + 1e-6 * (double)time.tv_nsec;
}

static inline void work(double milliseconds) {
    const double start = worked();
    while (worked() - start < milliseconds) {
    }
}
