#!/bin/sh
set -e
"$1" measure --study ranks.isoscope --sbatch job.sh --workload fft-transpose --devices mpi --ranks 2 --n 256 \
    --planner estimate --visits 1 --budget 0.01 --busy-limit 1
sbatch --wait job.sh || { cat slurm-*.out >&2 && false; }
