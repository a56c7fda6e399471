#!/bin/bash
# Refines a terrain on a Slurm cluster. Its arguments are those of gully refine:
#
#     sbatch refine.sh earth.gully --by 7 -o earth.pyramid
#
# Options of sbatch, such as --nodes=8, take the place of those below. If the job is stopped, submit
# it again, on any number of nodes, and it carries on.
#
#SBATCH --job-name=gully-refine
#SBATCH --nodes=2
#SBATCH --ntasks-per-node=1
#SBATCH --cpus-per-task=32
#SBATCH --mem=16G
#SBATCH --time=02:00:00
#SBATCH --requeue
set -euo pipefail

# One rank on each node holds the input once, and its threads share one cache. mpirun takes the
# nodes and the number of ranks from Slurm, and would bind a rank to a single core unless told.
exec mpirun --bind-to none gully-mpi refine --threads "$SLURM_CPUS_PER_TASK" "$@"
