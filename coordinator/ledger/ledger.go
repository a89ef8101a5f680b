// Package ledger is the one place where etcd is read and written.
//
// Its keys, each holding a [pb.Record], are:
//
//	/graphex/cluster                 the name that the blob store bears too
//	/graphex/jobs/JOB
//	/graphex/tasks/JOB/STAGE/INDEX
//	/graphex/workers/WORKER          under the worker's lease
//
// The coordinators' election is under /graphex/leader/.
package ledger

import (
	"context"
	"errors"
	"fmt"
	"sync"
	"sync/atomic"
	"time"

	clientv3 "go.etcd.io/etcd/client/v3"
	"google.golang.org/protobuf/proto"

	pb "github.com/graphex/graphex/proto/graphex/v1"
	"github.com/graphex/graphex/shared/fault"
)

const (
	formatVersion = 1

	clusterKey    = "/graphex/cluster"
	leaderPrefix  = "/graphex/leader"
	jobsPrefix    = "/graphex/jobs/"
	tasksPrefix   = "/graphex/tasks/"
	workersPrefix = "/graphex/workers/"

	// callTimeout bounds a request, since etcd's client would wait for a connection for ever.
	callTimeout = 5 * time.Second
)

// Ledger is a coordinator's hold on an etcd. It connects when it is first needed, and is safe for concurrent use.
type Ledger struct {
	embedded bool
	dial     func() (client *clientv3.Client, stop func(), err error)
	empty    bool // Known without connecting.

	once   sync.Once
	client *clientv3.Client
	stop   func()
	err    error

	// fence is nil in an embedded etcd, which no other process can reach.
	fence atomic.Pointer[fence]
	// sequence numbers commits, and revision is etcd's at the latest.
	sequence, revision atomic.Int64
}

// Connect makes the client, and starts etcd if it is embedded.
func (l *Ledger) Connect() error {
	l.once.Do(func() { l.client, l.stop, l.err = l.dial() })
	return l.err
}

// Close lets go of etcd, and stops it if it is embedded.
func (l *Ledger) Close() {
	l.once.Do(func() { l.err = errors.New("the ledger is closed") })
	if l.stop != nil {
		l.stop()
	}
}

// call bounds a request. Embedded etcd is never out of reach, only slow, as on a busy disk or in a suspended process,
// and applies requests in the order sent. So there one that timed out is repeated.
func call[R any](ctx context.Context, l *Ledger, request func(context.Context) (R, error)) (R, error) {
	const maxTries = 24
	for tries := 1; ; tries++ {
		start := time.Now()
		bounded, cancel := context.WithTimeout(ctx, callTimeout)
		response, err := request(bounded)
		cancel()
		if err == nil || !l.embedded || time.Since(start) < callTimeout || tries == maxTries {
			return response, err
		}
	}
}

// Load reads every job and task.
func (l *Ledger) Load(ctx context.Context) (jobs []*pb.JobRecord, tasks []*pb.TaskRecord, err error) {
	if l.empty {
		return nil, nil, nil
	}
	if err := l.Connect(); err != nil {
		return nil, nil, err
	}
	if err := l.scan(ctx, jobsPrefix, func(r *pb.Record) { jobs = append(jobs, r.GetJob()) }); err != nil {
		return nil, nil, err
	}
	err = l.scan(ctx, tasksPrefix, func(r *pb.Record) { tasks = append(tasks, r.GetTask()) })
	return jobs, tasks, err
}

func (l *Ledger) scan(ctx context.Context, prefix string, visit func(*pb.Record)) error {
	const pageSize = 2000
	for from, more := prefix, true; more; {
		page, err := call(ctx, l, func(ctx context.Context) (*clientv3.GetResponse, error) {
			return l.client.Get(ctx, from, clientv3.WithRange(clientv3.GetPrefixRangeEnd(prefix)), clientv3.WithLimit(pageSize))
		})
		if err != nil {
			return fmt.Errorf("cannot read from etcd (%w): check that it is running, and the --etcd flags", err)
		}
		for _, entry := range page.Kvs {
			record, err := decode(entry.Value)
			if err != nil {
				return fmt.Errorf("%s: %w", entry.Key, err)
			}
			visit(record)
			from = string(entry.Key) + "\x00"
		}
		more = page.More
	}
	return nil
}

func put(key string, record *pb.Record, options ...clientv3.OpOption) clientv3.Op {
	record.FormatVersion = formatVersion
	value, err := proto.Marshal(record)
	if err != nil {
		panic(err) // Only invalid UTF-8 fails, and every string here has crossed gRPC, which refuses that.
	}
	return clientv3.OpPut(key, string(value), options...)
}

func decode(value []byte) (*pb.Record, error) {
	record := new(pb.Record)
	if err := proto.Unmarshal(value, record); err != nil {
		return nil, fmt.Errorf("a record in etcd is damaged: %w", err)
	}
	if record.GetFormatVersion() != formatVersion {
		return nil, fault.BadInput("a record in etcd has format %d and this release reads format %d: use a later graphex",
			record.GetFormatVersion(), formatVersion)
	}
	return record, nil
}
