package ledger

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"time"

	clientv3 "go.etcd.io/etcd/client/v3"
	"go.etcd.io/etcd/server/v3/embed"
	"go.etcd.io/etcd/server/v3/etcdserver/api/v3client"
	"go.etcd.io/etcd/server/v3/storage/backend"
	"go.etcd.io/etcd/server/v3/storage/wal"
	"go.uber.org/zap"
	"go.uber.org/zap/zapcore"

	"github.com/graphex/graphex/shared/host"
)

const startTimeout = time.Minute

// etcd's defaults reserve 128 MB of disk and 10 GB of address space, which quotas and ulimit forbid.
func init() {
	wal.SegmentSizeBytes = 1 << 20
	backend.InitialMmapSize = 16 << 20
}

// Embedded returns a ledger in an etcd inside this process, which opens no socket. The caller holds a lock
// on dir. When etcd cannot go on, as on a full disk, it calls die, which must end the process.
func Embedded(dir string, die func(error)) *Ledger {
	_, err := os.Stat(dir)
	return &Ledger{embedded: true, empty: errors.Is(err, fs.ErrNotExist), dial: func() (*clientv3.Client, func(), error) {
		server, err := embed.StartEtcd(embeddedConfig(dir, die))
		if err != nil {
			return nil, nil, host.ExplainFullDisk(fmt.Errorf("cannot start etcd in %s: %w", dir, err))
		}
		select {
		case <-server.Server.ReadyNotify():
		case <-time.After(startTimeout):
			server.Server.HardStop()
			return nil, nil, fmt.Errorf("etcd in %s did not start within %v", dir, startTimeout)
		}
		client := v3client.New(server.Server)
		return client, func() { _ = client.Close(); server.Close() }, nil
	}}
}

func embeddedConfig(dir string, die func(error)) *embed.Config {
	config := embed.NewConfig()
	config.Dir = dir
	config.ListenPeerUrls, config.ListenClientUrls = nil, nil
	config.TickMs, config.ElectionMs = 10, 50 // A lone member still waits out an election.
	config.SnapshotCount = 2000               // Old log files are removed only behind a snapshot.
	config.ZapLoggerBuilder = embed.NewZapLoggerBuilder(zap.New(fatalCore{zapcore.NewNopCore(), die}))
	return config
}

// fatalCore drops etcd's log, except for the entry after which etcd would panic or exit.
type fatalCore struct {
	zapcore.Core

	die func(error)
}

func (c fatalCore) With([]zapcore.Field) zapcore.Core { return c }

func (c fatalCore) Check(entry zapcore.Entry, checked *zapcore.CheckedEntry) *zapcore.CheckedEntry {
	if entry.Level < zapcore.PanicLevel {
		return checked
	}
	return checked.AddCore(entry, c)
}

func (c fatalCore) Write(entry zapcore.Entry, fields []zapcore.Field) error {
	err := errors.New("etcd: " + entry.Message)
	for _, field := range fields {
		if cause, ok := field.Interface.(error); ok {
			err = fmt.Errorf("%w: %w", err, cause)
		}
	}
	c.die(host.ExplainFullDisk(err))
	return nil
}
