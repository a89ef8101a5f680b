package main

import (
	"context"

	"github.com/spf13/cobra"

	"github.com/graphex/graphex/shared/fault"
	"github.com/graphex/graphex/shared/version"
)

func commands() []*cobra.Command {
	return []*cobra.Command{
		sampleCommand(),
		expectCommand(),
		fitCommand(),
		replicateCommand(),
		scoreCommand(),
		compareCommand(),
		coordinatorCommand(),
		workerCommand(),
		jobsCommand(),
		workersCommand(),
		healthCommand(),
		tokensCommand(),
	}
}

// execute runs a command line. Whatever cobra refuses before the command starts is bad usage.
func execute(ctx context.Context, args []string) error {
	started := false
	root := &cobra.Command{
		Use:           "graphex",
		Short:         "Sample and fit sparse spatial random graphs, on one machine or on a cluster",
		Version:       version.Number,
		SilenceErrors: true,
		SilenceUsage:  true,
		PersistentPreRunE: func(cmd *cobra.Command, _ []string) error {
			if err := cmd.ValidateRequiredFlags(); err != nil {
				return err
			}
			err := cmd.ValidateFlagGroups()
			started = err == nil
			return err
		},
	}
	cobra.EnableCommandSorting = false
	root.AddCommand(commands()...)
	root.SetArgs(args)
	cmd, err := root.ExecuteContextC(ctx)
	if err != nil && !started {
		return fault.BadInput("%w\nSee '%s --help'.", err, cmd.CommandPath())
	}
	return err
}
