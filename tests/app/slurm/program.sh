#!/bin/sh
# Checks its second argument, notes how it was started, and ends its job the first time that its size is 3.
[ "$2" = "it's \$(odd)" ] || exit
echo "$1 $SLURM_NTASKS ${SLURM_STEP_ID:+step}" >>runs
if [ "$1" = 3 ] && mkdir ended; then
    scancel "$SLURM_JOB_ID"
    sleep 60
fi
echo took "$1"
