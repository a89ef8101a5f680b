package coordinator

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"log/slog"
	"net"
	"os"
	"path/filepath"

	"github.com/graphex/graphex/coordinator/ledger"
	"github.com/graphex/graphex/shared/access"
	"github.com/graphex/graphex/shared/blob"
	"github.com/graphex/graphex/shared/durable"
	"github.com/graphex/graphex/shared/fault"
	"github.com/graphex/graphex/shared/job"
)

// AddressFile is in the data directory, and says where the leading coordinator listens.
const AddressFile = "address"

// Options describe a coordinator on the network.
type Options struct {
	Listen, Data string
	// Etcd is empty for an embedded one.
	Etcd  []string
	Kinds job.Catalogue
	Log   *slog.Logger
	// Die ends the process when embedded etcd cannot go on.
	Die func(error)
}

// Serve runs a coordinator until ctx ends.
func Serve(ctx context.Context, o Options) error {
	listener, err := new(net.ListenConfig).Listen(ctx, "tcp", o.Listen)
	if err != nil {
		return fault.BadInput("cannot use --listen %s: %w", o.Listen, err)
	}
	defer func() { _ = listener.Close() }() // The server may have closed it.
	lock, err := durable.LockDir(o.Data)
	if errors.Is(err, durable.ErrLocked) {
		return fault.BadInput("another coordinator is using %s: stop it, or choose another --data", o.Data)
	}
	if err != nil {
		return fault.BadInput("cannot use --data: %w", err)
	}
	defer func() { _ = lock.Close() }() // The process is about to end.

	authority, err := access.OpenAuthority(o.Data)
	if err != nil {
		return err
	}
	security, err := authority.ServerOptions()
	if err != nil {
		return err
	}
	config := Config{Kinds: o.Kinds, Log: o.Log, Ledger: ledger.Embedded(filepath.Join(o.Data, "etcd"), o.Die)}
	if len(o.Etcd) > 0 {
		config.Ledger = ledger.Remote(o.Etcd, authority.Pin())
	}
	defer config.Ledger.Close()
	if config.Blobs, err = blob.OpenDir(filepath.Join(o.Data, "blobs")); err != nil {
		return err
	}
	server := NewServer(security...)
	defer server.Stop()
	go func() { _ = server.Serve(listener) }() // It ends with Stop.
	return o.lead(ctx, server, config, listener.Addr())
}

func (o Options) lead(ctx context.Context, server *Server, config Config, address net.Addr) error {
	if err := config.Ledger.Connect(); err != nil {
		return err
	}
	term, err := server.Begin(ctx, config)
	if err != nil {
		return err
	}
	reachable := advertised(address)
	if err := durable.WriteFile(filepath.Join(o.Data, AddressFile), []byte(reachable+"\n"), 0o600); err != nil {
		return fmt.Errorf("cannot write the address file: %w", err)
	}
	o.Log.Info("serving", "address", reachable, "token_file", filepath.Join(o.Data, access.ClientTokenFile))
	return cmp.Or(term.KeepRecords(), term.Flush())
}

// advertised names this machine if the listener takes every address.
func advertised(address net.Addr) string {
	host, port, _ := net.SplitHostPort(address.String())
	if name, err := os.Hostname(); err == nil && net.ParseIP(host).IsUnspecified() {
		host = name
	}
	return net.JoinHostPort(host, port)
}
