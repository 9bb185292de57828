#!/bin/sh
# One shard of a suite for each task of a Slurm array. The arguments go to `searchbench bench`:
#
#   job=$(sbatch --parsable --array=1-8 slurm-array.sh --suite full --label cluster)
#   sbatch --dependency="afterany:$job" --wrap 'searchbench bench merge --label cluster'
#
# Submit the same array again to go on with what is unfinished.
#SBATCH --job-name=searchbench
#SBATCH --nodes=1
#SBATCH --exclusive
#SBATCH --mem=0
#SBATCH --time=2:00:00
set -eu
shard=$((${SLURM_ARRAY_TASK_ID:?submit this with sbatch --array=1-N} - SLURM_ARRAY_TASK_MIN + 1))
exec "${SEARCHBENCH:-searchbench}" bench --shard "$shard/$SLURM_ARRAY_TASK_COUNT" "$@"
