// Package ledger is the one place where etcd is read and written.
//
// Its keys, each holding a [pb.Record], are:
//
//	/graphex/cluster                 the owner of the records; its revision fences every commit
//	/graphex/jobs/JOB
//	/graphex/tasks/JOB/STAGE/INDEX
//	/graphex/workers/WORKER          under the worker's lease
package ledger

import (
	"context"
	"errors"
	"fmt"
	"sync"
	"time"

	clientv3 "go.etcd.io/etcd/client/v3"
	"google.golang.org/protobuf/proto"

	pb "github.com/graphex/graphex/proto/graphex/v1"
	"github.com/graphex/graphex/shared/fault"
)

const (
	formatVersion = 1

	clusterKey    = "/graphex/cluster"
	jobsPrefix    = "/graphex/jobs/"
	tasksPrefix   = "/graphex/tasks/"
	workersPrefix = "/graphex/workers/"

	// callTimeout bounds a request, since etcd's client would wait for a connection for ever.
	callTimeout = 5 * time.Second
)

// Ledger is a coordinator's hold on an etcd. It connects when it is first needed, and is safe for concurrent use.
type Ledger struct {
	cluster string
	dial    func() (client *clientv3.Client, stop func(), err error)
	empty   bool // Known without connecting.

	once   sync.Once
	client *clientv3.Client
	stop   func()
	fence  clientv3.Cmp
	err    error
}

// Connect reaches etcd and takes its records over from any earlier coordinator, whose commits then fail.
func (l *Ledger) Connect() error {
	l.once.Do(func() {
		if l.client, l.stop, l.err = l.dial(); l.err == nil {
			l.err = l.takeOver()
		}
	})
	return l.err
}

// Close lets go of etcd, and stops it if it is embedded.
func (l *Ledger) Close() {
	l.once.Do(func() { l.err = errors.New("the ledger is closed") })
	if l.stop != nil {
		l.stop()
	}
}

func (l *Ledger) takeOver() error {
	ctx, cancel := context.WithTimeout(context.Background(), callTimeout)
	defer cancel()
	found, err := l.client.Get(ctx, clusterKey)
	if err != nil {
		return fmt.Errorf("cannot read from etcd (%w): check that it is running and that --etcd names its client URLs", err)
	}
	for _, entry := range found.Kvs {
		record, err := decode(entry.Value)
		if err != nil {
			return err
		}
		if record.GetCluster() != l.cluster {
			return fault.BadInput("this etcd holds the jobs of a coordinator with another --data directory: " +
				"use that directory, or another etcd")
		}
	}
	written, err := l.client.Do(ctx, put(clusterKey, &pb.Record{Body: &pb.Record_Cluster{Cluster: l.cluster}}))
	if err != nil {
		return fmt.Errorf("cannot write to etcd: %w", err)
	}
	l.fence = clientv3.Compare(clientv3.ModRevision(clusterKey), "=", written.Put().Header.GetRevision())
	return nil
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
	const pageSize = 10000
	for from, more := prefix, true; more; {
		call, cancel := context.WithTimeout(ctx, callTimeout)
		page, err := l.client.Get(call, from, clientv3.WithRange(clientv3.GetPrefixRangeEnd(prefix)), clientv3.WithLimit(pageSize))
		cancel()
		if err != nil {
			return fmt.Errorf("cannot read from etcd: %w", err)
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
		return nil, fmt.Errorf("a record in etcd has format %d and this release reads format %d: use a later graphex",
			record.GetFormatVersion(), formatVersion)
	}
	return record, nil
}
