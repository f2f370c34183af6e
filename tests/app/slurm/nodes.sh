#!/bin/sh
# Sweeps in three allocations, the second from a shell that srun has bound. Each rank notes its node and its CPUs.
set -e
# shellcheck disable=SC2016 # the ranks' shell expands it
note='echo "$0" "$SLURMD_NODENAME" $(grep Cpus_allowed_list /proc/self/status | cut -f2) >>places; echo took 1.000'
set -- "$1" run --study nodes.isoscope --visits 1 --budget 0.001 --time-from 'took (\S+)' --match max
salloc --quiet --nodes=1 --exclusive "$@" --ranks 1 --threads 1,2 -- sh -c "$note" '{ranks}x{threads}'
salloc --quiet --nodes=1 --exclusive srun --ntasks=1 --cpus-per-task=4 --cpu-bind=verbose,threads \
    "$@" --ranks 2,4 -- sh -c "$note" '{ranks}x{threads}'
salloc --quiet --nodes=4 --exclusive "$@" --ranks 4 -- sh -c "$note" '{ranks}x{threads}'
