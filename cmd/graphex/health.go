package main

import (
	"fmt"

	"github.com/spf13/cobra"
)

func healthCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use: "health", Short: "Say whether a coordinator leads or stands by, and fail if none answers", Args: cobra.NoArgs,
		Example: "  graphex health --coordinator localhost:7420 --token-file cluster/worker-token",
	}
	reach := addClusterFlags(cmd)
	cmd.RunE = func(cmd *cobra.Command, _ []string) error {
		cluster, err := reach.cluster(cmd)
		if err != nil {
			return err
		}
		leading, err := cluster.Probe(cmd.Context())
		if err != nil {
			return err
		}
		_, err = fmt.Fprintln(cmd.OutOrStdout(), map[bool]string{true: "leading", false: "standing by"}[leading])
		return err
	}
	return cmd
}
