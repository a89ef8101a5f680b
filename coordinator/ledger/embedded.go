package ledger

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"time"

	clientv3 "go.etcd.io/etcd/client/v3"
	"go.etcd.io/etcd/server/v3/embed"
	"go.etcd.io/etcd/server/v3/etcdserver/api/v3client"
	"go.etcd.io/etcd/server/v3/storage/backend"
	"go.etcd.io/etcd/server/v3/storage/wal"
	"go.uber.org/zap"
	"go.uber.org/zap/zapcore"

	"github.com/graphex/graphex/shared/durable"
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
	return &Ledger{embedded: true, empty: !exists(dir), dial: func() (*clientv3.Client, func(), error) {
		server, err := start(embeddedConfig(dir, die))
		if err != nil {
			return nil, nil, explainFullDisk(fmt.Errorf("cannot start etcd in %s: %w", dir, err))
		}
		client := v3client.New(server.Server)
		return client, func() { _ = client.Close(); server.Close() }, nil
	}}
}

// start undoes a first start that was cut short, after which etcd would have no member to elect. No record is
// written until the mark of such a start is durably gone.
func start(config *embed.Config) (*embed.Etcd, error) {
	member, mark := filepath.Join(config.Dir, "member"), filepath.Join(config.Dir, "first-start")
	first := exists(mark) || !exists(member)
	if first {
		if err := errors.Join(os.RemoveAll(member), os.MkdirAll(config.Dir, 0o700), durable.WriteFile(mark, nil, 0o600)); err != nil {
			return nil, err
		}
	}
	server, err := embed.StartEtcd(config)
	if err != nil {
		return nil, err
	}
	select {
	case <-server.Server.ReadyNotify():
	case <-time.After(startTimeout):
		server.Server.HardStop()
		return nil, fmt.Errorf("it was not ready within %v", startTimeout)
	}
	if first {
		server.Server.Backend().ForceCommit() // The membership is read from there.
		if err := errors.Join(os.Remove(mark), durable.SyncDir(config.Dir)); err != nil {
			server.Close()
			return nil, err
		}
	}
	return server, nil
}

func exists(path string) bool {
	_, err := os.Stat(path)
	return !errors.Is(err, fs.ErrNotExist)
}

// explainFullDisk also knows the errors of which etcd keeps only the text.
func explainFullDisk(err error) error {
	for _, errno := range []error{syscall.ENOSPC, syscall.EDQUOT, syscall.EFBIG} {
		if before, ok := strings.CutSuffix(err.Error(), errno.Error()); ok {
			err = fmt.Errorf("%s%w", before, errno)
		}
	}
	return host.ExplainFullDisk(err)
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
	c.die(explainFullDisk(err))
	return nil
}
