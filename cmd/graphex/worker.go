package main

import (
	"time"

	"github.com/spf13/cobra"

	"github.com/graphex/graphex/worker"
)

const checkpointEvery = 10 * time.Second

func workerCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:     "worker --coordinator HOST:PORT",
		Short:   "Join a cluster and run its tasks",
		Example: "  graphex worker --coordinator head:7420 --token-file cluster/worker-token",
		Args:    cobra.NoArgs,
	}
	reach, threads := addClusterFlags(cmd), addThreadsFlag(cmd)
	wait := cmd.Flags().Duration("wait", 10*time.Second, "how long to wait for the coordinator at the start")
	every := cmd.Flags().Duration("checkpoint-every", checkpointEvery, "time between a chain's checkpoints")
	cmd.RunE = func(cmd *cobra.Command, _ []string) error {
		if err := checkThreads(*threads); err != nil {
			return err
		}
		cluster, err := reach.cluster(cmd)
		if err != nil {
			return err
		}
		cluster.Patience = *wait
		return worker.Run(cmd.Context(), cluster, worker.Config{
			Kinds: catalogue, Threads: *threads, CheckpointEvery: *every, Log: cluster.Log,
		})
	}
	return cmd
}
