#!/usr/bin/env bash
# Workers for the coordinator of coordinator.sbatch. Each takes its threads and memory from its allocation, and
# gives that back after ten minutes without a task.
#
#   sbatch --array=1-16 workers.sbatch ~/cluster
#   graphex fit edges.csv --out fit --coordinator "@$HOME/cluster/address" --token-file ~/cluster/token
#
#SBATCH --job-name=graphex-worker
#SBATCH --cpus-per-task=4
#SBATCH --mem-per-cpu=2G
#SBATCH --time=08:00:00
#SBATCH --requeue
#SBATCH --open-mode=append
# SIGTERM makes the worker checkpoint and leave.
#SBATCH --signal=B:TERM@60
set -euo pipefail
data=${1:?give the directory of the cluster}

# The coordinator writes the token on its first start, and may still be in the queue.
for _ in {1..120}; do
	[[ -e $data/worker-token ]] || sleep 5
done

exec graphex worker --coordinator "@$data/address" --token-file "$data/worker-token" --wait 10m --idle-exit 10m
