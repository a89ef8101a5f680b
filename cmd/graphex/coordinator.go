package main

import (
	"github.com/spf13/cobra"

	"github.com/graphex/graphex/coordinator"
)

func coordinatorCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:     "coordinator --data DIR",
		Short:   "Serve a cluster: accept jobs and share them among workers",
		Example: "  graphex coordinator --listen :7420 --data cluster",
		Args:    cobra.NoArgs,
	}
	options, flags := coordinator.Options{Kinds: catalogue, Die: die}, cmd.Flags()
	flags.StringVar(&options.Listen, "listen", "localhost:7420", "HOST:PORT to serve on; :PORT serves other machines too")
	flags.StringVar(&options.Data, "data", "", "directory for the credentials, the blobs and embedded etcd")
	flags.StringSliceVar(&options.Etcd, "etcd", nil, "client URLs of an etcd to use instead of the embedded one")
	_ = cmd.MarkFlagRequired("data") // It fails only for an unknown flag.
	cmd.RunE = func(cmd *cobra.Command, _ []string) error {
		options.Log = newLog(cmd)
		return coordinator.Serve(cmd.Context(), options)
	}
	return cmd
}
