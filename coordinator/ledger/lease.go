package ledger

import (
	"context"
	"errors"
	"time"

	"go.etcd.io/etcd/api/v3/v3rpc/rpctypes"
	clientv3 "go.etcd.io/etcd/client/v3"

	pb "github.com/graphex/graphex/proto/graphex/v1"
)

// ErrLeaseEnded means that a worker was silent for the whole life of its lease.
var ErrLeaseEnded = errors.New("the worker's lease has ended")

// Enrol keeps a worker's membership until ctx or the lease ends. The lease is renewed whenever heard
// reports a message since its last call, so etcd decides when a silent worker is gone.
func (l *Ledger) Enrol(ctx context.Context, worker *pb.Worker, life time.Duration, heard func() bool) error {
	if err := l.Connect(); err != nil {
		return err
	}
	lease := clientv3.NoLease
	defer func() { l.revoke(context.WithoutCancel(ctx), lease) }()
	ticker := time.NewTicker(life / 4)
	defer ticker.Stop()
	for {
		// Any other error is etcd's trouble and not the worker's, so the next tick tries again.
		if lease == clientv3.NoLease {
			lease = l.grant(ctx, worker, life)
		} else if l.ended(ctx, lease, heard()) {
			return ErrLeaseEnded
		}
		select {
		case <-ticker.C:
		case <-ctx.Done():
			return ctx.Err()
		}
	}
}

func (l *Ledger) grant(ctx context.Context, worker *pb.Worker, life time.Duration) clientv3.LeaseID {
	ctx, cancel := context.WithTimeout(ctx, callTimeout)
	defer cancel()
	lease, err := l.client.Grant(ctx, int64(life.Seconds()))
	if err != nil {
		return clientv3.NoLease
	}
	record := &pb.Record{Body: &pb.Record_Worker{Worker: worker}}
	if l.transact(ctx, nil, put(workersPrefix+worker.GetId(), record, clientv3.WithLease(lease.ID))) != nil {
		return clientv3.NoLease
	}
	return lease.ID
}

func (l *Ledger) ended(ctx context.Context, lease clientv3.LeaseID, renew bool) bool {
	ctx, cancel := context.WithTimeout(ctx, callTimeout)
	defer cancel()
	if renew {
		_, err := l.client.KeepAliveOnce(ctx, lease)
		return errors.Is(err, rpctypes.ErrLeaseNotFound)
	}
	left, err := l.client.TimeToLive(ctx, lease)
	return err == nil && left.TTL < 0
}

func (l *Ledger) revoke(ctx context.Context, lease clientv3.LeaseID) {
	if lease != clientv3.NoLease {
		ctx, cancel := context.WithTimeout(ctx, time.Second)
		defer cancel()
		_, _ = l.client.Revoke(ctx, lease) // Otherwise it expires.
	}
}
