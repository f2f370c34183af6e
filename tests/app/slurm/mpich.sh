#!/bin/sh
# MPICH has no PMIx, so it starts as one job only with another plug-in.
set -e
mpicc.mpich -DWITH_MPI "$(dirname "$0")/../../programs/where.c" -o where
set -- "$1" run --study mpich.isoscope --ranks 2 --visits 1 --budget 0.001
SLURM_MPI_TYPE=none salloc --quiet --nodes=1 --exclusive "$@" --name alone -- ./where || true
salloc --quiet --nodes=1 --exclusive "$@" --name joined -- ./where
