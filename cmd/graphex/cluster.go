package main

import (
	"time"

	"github.com/spf13/cobra"

	"github.com/graphex/graphex/shared/access"
	"github.com/graphex/graphex/shared/client"
	"github.com/graphex/graphex/shared/fault"
)

// forever is how long a lost coordinator is waited for: on a batch system it may return after days.
const forever = 100 * 365 * 24 * time.Hour

// clusterFlags say how to reach a cluster.
type clusterFlags struct {
	coordinator, tokenFile string
}

func addClusterFlags(cmd *cobra.Command) *clusterFlags {
	f, flags := new(clusterFlags), cmd.PersistentFlags()
	flags.StringVar(&f.coordinator, "coordinator", "", "the cluster: HOST:PORT, several with commas, or @FILE for an address file")
	flags.StringVar(&f.tokenFile, "token-file", "", "file that holds the cluster's token (default: $"+access.TokenVariable+")")
	return f
}

func (f *clusterFlags) cluster(cmd *cobra.Command) (*client.Remote, error) {
	if f.coordinator == "" {
		return nil, fault.BadInput("name the cluster with --coordinator HOST:PORT")
	}
	token, err := access.LoadToken(f.tokenFile)
	return &client.Remote{Addresses: f.coordinator, Token: token, Patience: time.Second, Loyalty: forever, Log: newLog(cmd)}, err
}

// call makes some calls that do not wait for a job.
func (f *clusterFlags) call(cmd *cobra.Command, attempt client.Attempt) error {
	cluster, err := f.cluster(cmd)
	if err != nil {
		return err
	}
	cluster.Loyalty = 30 * time.Second
	return cluster.Do(cmd.Context(), attempt)
}
