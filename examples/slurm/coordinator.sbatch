#!/usr/bin/env bash
# A coordinator that Slurm may pre-empt and start again on any node. The directory must be on a shared file system
# whose locks hold across nodes.
#
#   sbatch coordinator.sbatch ~/cluster
#
#SBATCH --job-name=graphex-coordinator
#SBATCH --cpus-per-task=2
#SBATCH --mem=2G
#SBATCH --time=24:00:00
#SBATCH --requeue
#SBATCH --open-mode=append
# Submit it several times to outlast the time limit: each starts when the one before has ended.
#SBATCH --dependency=singleton
set -euo pipefail
data=${1:?give the directory of the cluster}

# Port 0 is any free one. The host and port go to $data/address, where workers and clients look.
exec graphex coordinator --listen :0 --data "$data"
