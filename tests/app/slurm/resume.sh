#!/bin/sh
set -e
cp "$(dirname "$0")/program.sh" 'my program.sh'
"$1" run --study 'a b.isoscope' --sbatch job.sh --n 1:3 --threads 2 --visits 1 --budget 0.001 \
    --time-from 'took (\d+)' -- sh 'my program.sh' '{n}' "it's \$(odd)"
sbatch --wait job.sh || true
while squeue --noheader | grep -q .; do sleep 0.2; done
mv runs first
sbatch --wait job.sh || { cat slurm-*.out >&2 && false; }
