package coordinator

import (
	"cmp"
	"context"
	"errors"
	"log/slog"
	"net"
	"os"
	"path/filepath"
	"strings"
	"time"

	"google.golang.org/grpc"
	"google.golang.org/grpc/keepalive"

	"github.com/graphex/graphex/coordinator/bucket"
	"github.com/graphex/graphex/coordinator/ledger"
	"github.com/graphex/graphex/shared/access"
	"github.com/graphex/graphex/shared/blob"
	"github.com/graphex/graphex/shared/client"
	"github.com/graphex/graphex/shared/durable"
	"github.com/graphex/graphex/shared/fault"
	"github.com/graphex/graphex/shared/job"
)

// AddressFile is in the data directory, and says where the leading coordinator listens.
const AddressFile = "address"

// Options describe a coordinator on the network.
type Options struct {
	// Advertise and Metrics are addresses too, and may be empty.
	Listen, Advertise, Metrics string
	// Blobs is a directory or a bucket, by default in Data.
	Data, Blobs string
	S3          bucket.Config
	// Etcd has no endpoints for an embedded one.
	Etcd ledger.RemoteConfig
	// CertFile and KeyFile are shown to callers that ask for one of the certificate's names.
	CertFile, KeyFile string
	// UploadRate is in bytes a second, over all uploads.
	UploadRate float64

	Kinds job.Catalogue
	Log   *slog.Logger
	// Die ends the process when embedded etcd cannot go on.
	Die func(error)
}

// Serve runs a coordinator until ctx ends. It stands by while another leads.
func Serve(ctx context.Context, o Options) error {
	listener, err := new(net.ListenConfig).Listen(ctx, "tcp", o.Listen)
	if err != nil {
		return fault.BadInput("cannot use --listen %s: %w", o.Listen, err)
	}
	defer func() { _ = listener.Close() }() // The server may have closed it.
	o.Advertise = cmp.Or(o.Advertise, reachable(listener.Addr()))

	config := Config{Kinds: o.Kinds, Log: o.Log, UploadRate: o.UploadRate, Ledger: ledger.Remote(o.Etcd)}
	if len(o.Etcd.Endpoints) == 0 {
		dir := filepath.Join(o.Data, "etcd")
		lock, err := durable.LockDir(dir)
		if errors.Is(err, durable.ErrLocked) {
			return fault.BadInput("another coordinator is using %s: stop it, or choose another --data", o.Data)
		}
		if err != nil {
			return fault.BadInput("cannot use --data: %w", err)
		}
		defer func() { _ = lock.Close() }() // The process is about to end.
		config.Ledger = ledger.Embedded(dir, o.Die)
	}
	defer config.Ledger.Close()
	authority, err := access.OpenAuthority(o.Data)
	if err != nil {
		return err
	}
	if config.Blobs, err = o.openBlobs(); err != nil {
		return err
	}
	server, err := o.newServer(authority)
	if err != nil {
		return err
	}
	defer server.Stop()
	if err := config.Ledger.Check(ctx, authority.Pin(), config.Blobs); err != nil {
		return err
	}
	if err := server.serveMetrics(ctx, o.Metrics, o.Log); err != nil {
		return err
	}
	go func() { _ = server.Serve(listener) }() // It ends with Stop.
	o.Log.Info("listening", "address", o.Advertise, "token_file", filepath.Join(o.Data, access.ClientTokenFile))
	return o.standForElection(ctx, server, config, authority.Pin())
}

func (o Options) openBlobs() (*blob.Vault, error) {
	if !strings.HasPrefix(o.Blobs, bucket.Scheme) {
		return blob.OpenDir(cmp.Or(o.Blobs, filepath.Join(o.Data, "blobs")))
	}
	backend, err := bucket.Open(o.Blobs, o.S3)
	if err != nil {
		return nil, err
	}
	return blob.NewVault(backend, o.Data)
}

func (o Options) newServer(authority *access.Authority) (*Server, error) {
	security, err := authority.ServerOptions(o.CertFile, o.KeyFile)
	if err != nil {
		return nil, err
	}
	const maxStreams = 10_000
	return NewServer(append(security,
		grpc.MaxConcurrentStreams(maxStreams), grpc.ConnectionTimeout(client.PingInterval),
		grpc.KeepaliveEnforcementPolicy(keepalive.EnforcementPolicy{MinTime: client.PingInterval / 2, PermitWithoutStream: true}),
		grpc.KeepaliveParams(keepalive.ServerParameters{Time: client.PingInterval, Timeout: client.Silence}),
	)...), nil
}

// standForElection leads whenever it can, until ctx ends.
func (o Options) standForElection(ctx context.Context, server *Server, config Config, authority string) error {
	for {
		leading, resign, err := config.Ledger.Lead(ctx)
		if err == nil {
			err = o.lead(leading, server, config, authority)
			resign()
		}
		switch {
		case fault.IsBadInput(err):
			return err
		case ctx.Err() != nil:
			o.Log.Info("stopped")
			return nil //nolint:nilerr // Being told to stop is no failure, however the term ended.
		}
		o.Log.Warn("not leading", "cause", cmp.Or(err, ledger.ErrDeposed))
		time.Sleep(retryInterval)
	}
}

func (o Options) lead(ctx context.Context, server *Server, config Config, authority string) error {
	ctx, end := context.WithCancel(ctx)
	defer end()
	if err := errors.Join(config.Ledger.Bind(ctx, authority, config.Blobs), config.Blobs.DropUnfinished()); err != nil {
		return err
	}
	term, err := server.Begin(ctx, config)
	if err != nil {
		return err
	}
	if err := durable.WriteFile(filepath.Join(o.Data, AddressFile), []byte(o.Advertise+"\n"), 0o600); err != nil {
		o.Log.Error("cannot write the address file", "cause", err)
	}
	o.Log.Info("leading")
	if err := term.KeepRecords(); err != nil {
		return err
	}
	return term.Flush()
}

// reachable names this machine if the listener takes every address.
func reachable(address net.Addr) string {
	host, port, _ := net.SplitHostPort(address.String())
	if name, err := os.Hostname(); err == nil && net.ParseIP(host).IsUnspecified() {
		host = name
	}
	return net.JoinHostPort(host, port)
}
