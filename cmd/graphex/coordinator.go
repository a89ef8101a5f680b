package main

import (
	"github.com/spf13/cobra"

	"github.com/graphex/graphex/coordinator"
)

func coordinatorCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "coordinator --data DIR",
		Short: "Serve a cluster: accept jobs and share them among workers",
		Example: "  graphex coordinator --listen :7420 --data cluster\n" +
			"  graphex coordinator --listen :7420 --data /shared/cluster --etcd http://a:2379,http://b:2379,http://c:2379",
		Args: cobra.NoArgs,
	}
	o, flags := coordinator.Options{Kinds: catalogue, Die: die}, cmd.Flags()
	flags.SortFlags = false
	flags.StringVar(&o.Listen, "listen", "localhost:7420", "HOST:PORT to serve on; :PORT serves other machines too")
	flags.StringVar(&o.Data, "data", "", "directory for the credentials, and by default the blobs and embedded etcd")
	flags.StringVar(&o.Advertise, "advertise", "", "HOST:PORT to write to the address file (default: this host and the port listened on)")
	flags.StringVar(&o.CertFile, "tls-cert", "", "your own certificate chain, shown to clients that connect by host name")
	flags.StringVar(&o.KeyFile, "tls-key", "", "its private key")
	flags.StringSliceVar(&o.Etcd.Endpoints, "etcd", nil, "client URLs of an etcd to use instead of the embedded one")
	flags.StringVar(&o.Etcd.CAFile, "etcd-ca", "", "certificate of the authority that signed etcd's")
	flags.StringVar(&o.Etcd.CertFile, "etcd-cert", "", "client certificate for etcd")
	flags.StringVar(&o.Etcd.KeyFile, "etcd-key", "", "its private key")
	flags.StringVar(&o.Etcd.User, "etcd-user", "", "user name for etcd")
	flags.StringVar(&o.Etcd.PasswordFile, "etcd-password-file", "", "file that holds its password")
	flags.StringVar(&o.Blobs, "blobs", "", "blob store: a directory or s3://BUCKET/PREFIX (default: blobs in --data)")
	flags.StringVar(&o.S3.Endpoint, "s3-endpoint", "", "URL of the S3 service")
	flags.StringVar(&o.S3.Region, "s3-region", "us-east-1", "its region")
	flags.StringVar(&o.S3.CredentialsFile, "s3-credentials-file", "", "file that holds the access key and the secret key")
	flags.StringVar(&o.Metrics, "metrics", "", "HOST:PORT on which to serve Prometheus metrics, without TLS or a token")
	uploadRate := addSizeFlag(cmd, "upload-rate", 1<<30, "most bytes that are uploaded in a second, by clients and workers together")
	addLogFlag(cmd)
	_ = cmd.MarkFlagRequired("data") // It fails only for an unknown flag.
	cmd.MarkFlagsRequiredTogether("tls-cert", "tls-key")
	cmd.MarkFlagsRequiredTogether("etcd-cert", "etcd-key")
	cmd.MarkFlagsRequiredTogether("etcd-user", "etcd-password-file")
	cmd.RunE = func(cmd *cobra.Command, _ []string) error {
		o.Log, o.UploadRate = newLog(cmd), float64(*uploadRate)
		return coordinator.Serve(cmd.Context(), o)
	}
	return cmd
}
