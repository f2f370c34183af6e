// kernels NAME N: small OpenMP programs that lose efficiency in unlike ways, for scripts/reference-causes.
#include <math.h>
#include <omp.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static double* filled(long count) {
    double* values = malloc(count * sizeof(double));
#pragma omp parallel for
    for (long i = 0; i < count; ++i) values[i] = 1 + (double)(i * 7919 % 1000) / 1000;
    return values;
}

/// One long region, with three barriers in each step of a solver on a 3-D grid.
static double solver(long n, double* x, double* y) {
    double norm = 0;
#pragma omp parallel
    for (int step = 0; step < 100; ++step) {
#pragma omp for
        for (long i = n * n; i < n * n * (n - 1); ++i)
            y[i] = 6.1 * x[i] - x[i - 1] - x[i + 1] - x[i - n] - x[i + n] - x[i - n * n] - x[i + n * n];
#pragma omp for reduction(+ : norm)
        for (long i = 0; i < n * n * n; ++i) norm += x[i] * y[i];
#pragma omp for
        for (long i = 0; i < n * n * n; ++i) x[i] -= 0.01 * y[i];
    }
    return norm;
}

/// Gaussian elimination, with a serial search for each pivot.
static double eliminate(long n, double* a) {
    double largest = 0;
    for (long k = 0; k < n; ++k) {
        for (long i = k; i < n; ++i) largest = fmax(largest, a[i * n + k]);
        a[k * n + k] += (double)n;
#pragma omp parallel for
        for (long i = k + 1; i < n; ++i) {
            const double factor = a[i * n + k] / a[k * n + k];
            for (long j = k; j < n; ++j) a[i * n + j] -= factor * a[k * n + j];
        }
    }
    return largest;
}

/// Rows of very unequal cost, in equal blocks.
static double fractal(long n) {
    double total = 0;
#pragma omp parallel for reduction(+ : total)
    for (long row = 0; row < n; ++row) {
        for (long column = 0; column < n; ++column) {
            double x = 0, y = 0;
            for (int k = 0; k < 200 && x * x + y * y < 4; ++k, ++total) {
                const double next = x * x - y * y + 3.0 * (double)column / (double)n - 2;
                y = 2 * x * y + 2.6 * (double)row / (double)n - 1.3;
                x = next;
            }
        }
    }
    return total;
}

/// Many short regions. With `serial` above 0, one element in that many is also done between them.
static double regions(long n, double* x, long serial) {
    for (int step = 0; step < 4000; ++step) {
#pragma omp parallel for
        for (long i = 0; i < n; ++i) x[i] = sqrt(x[i] + 1) + 1 / (x[i] + 2);
        for (long i = 0; serial > 0 && i < n / serial; ++i) x[i] = sqrt(x[i] + 1) + 1 / (x[i] + 2);
    }
    return x[0];
}

int main(int argc, char** argv) {
    if (argc != 3) return 2;
    const char* name = argv[1];
    const long n = atol(argv[2]);
    const long count = strcmp(name, "solver") == 0 ? n * n * n : strcmp(name, "eliminate") == 0 ? n * n : n;
    double* x = filled(count);
    double* y = filled(count);
    const double start = omp_get_wtime();
    const double result = strcmp(name, "solver") == 0      ? solver(n, x, y)
                          : strcmp(name, "eliminate") == 0 ? eliminate(n, x)
                          : strcmp(name, "fractal") == 0   ? fractal(n)
                                                           : regions(n, x, strcmp(name, "mixed") == 0 ? 20 : 0);
    printf("took %.6f s for %g\n", omp_get_wtime() - start, result);
}
