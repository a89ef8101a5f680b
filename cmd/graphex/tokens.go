package main

import (
	"github.com/spf13/cobra"

	"github.com/graphex/graphex/shared/access"
)

func tokensCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use: "tokens", Short: "Rotate a cluster's tokens while it runs",
		Example: "  graphex tokens rotate --data cluster\n  graphex tokens retire --data cluster",
		Args:    cobra.NoArgs, RunE: func(cmd *cobra.Command, _ []string) error { return cmd.Help() },
	}
	data := cmd.PersistentFlags().String("data", "", "the coordinator's --data")
	worker := cmd.PersistentFlags().Bool("worker", false, "change the workers' token instead of the clients'")
	change := func(name, short string, apply func(dir, file string) error) *cobra.Command {
		return &cobra.Command{
			Use: name + " --data DIR", Short: short, Args: cobra.NoArgs, Example: "  graphex tokens " + name + " --data cluster --worker",
			RunE: func(*cobra.Command, []string) error {
				if *worker {
					return apply(*data, access.WorkerTokenFile)
				}
				return apply(*data, access.ClientTokenFile)
			},
		}
	}
	cmd.AddCommand(
		change("rotate", "Add a new token; the old ones stay valid", access.Rotate),
		change("retire", "Revoke every token but the newest", access.Retire),
	)
	return cmd
}
