package main

import (
	"cmp"
	"time"

	"github.com/spf13/cobra"

	"github.com/graphex/graphex/shared/fault"
	"github.com/graphex/graphex/shared/host"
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
	idleExit := cmd.Flags().Duration("idle-exit", 0, "leave after so long without a task, as in 10m (default: never)")
	memory := addSizeFlag(cmd, "memory", 0, "memory that tasks may use (default: what is allotted to the process)")
	addLogFlag(cmd)
	cmd.RunE = func(cmd *cobra.Command, _ []string) error {
		if err := checkThreads(*threads); err != nil {
			return err
		}
		if *wait < 0 || *every < 0 || *idleExit < 0 {
			return fault.BadInput("--wait, --checkpoint-every and --idle-exit cannot be negative")
		}
		cluster, err := reach.cluster(cmd)
		if err != nil {
			return err
		}
		cluster.Patience = *wait
		return worker.Run(cmd.Context(), cluster, worker.Config{
			Kinds: catalogue, Threads: *threads, Memory: cmp.Or(int64(*memory), host.Memory()),
			CheckpointEvery: *every, IdleExit: *idleExit, Log: cluster.Log,
		})
	}
	return cmd
}
