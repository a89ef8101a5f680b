package ledger

import (
	"context"
	"errors"
	"fmt"
	"time"

	clientv3 "go.etcd.io/etcd/client/v3"
	"go.etcd.io/etcd/client/v3/concurrency"
)

// leaderLife is how long, in seconds, a silent leader keeps its place.
const leaderLife = 5

// ErrDeposed means that this coordinator no longer leads.
var ErrDeposed = errors.New("this coordinator has lost the lead")

// fence is the key that a leader holds. Every write is made on the condition that it still does.
type fence struct {
	key     string
	created int64
}

func (f *fence) holds() clientv3.Cmp {
	return clientv3.Compare(clientv3.CreateRevision(f.key), "=", f.created)
}

// Lead waits until this coordinator leads. The context that it returns ends when it no longer does, and resign
// hands the lead on at once.
func (l *Ledger) Lead(ctx context.Context) (term context.Context, resign func(), err error) {
	if err := l.Connect(); err != nil {
		return nil, nil, err
	}
	term, end := context.WithCancel(ctx)
	if l.embedded { // The lock on its directory is election enough.
		return term, end, nil
	}
	call, cancel := context.WithTimeout(ctx, callTimeout)
	defer cancel()
	lease, err := l.client.Grant(call, leaderLife)
	if err != nil {
		end()
		return nil, nil, fmt.Errorf("cannot stand for election in etcd: %w", err)
	}
	resign = func() { end(); l.revoke(context.WithoutCancel(ctx), lease.ID) }
	if err := l.campaign(term, lease.ID, end); err != nil {
		resign()
		return nil, nil, fmt.Errorf("cannot stand for election in etcd: %w", err)
	}
	return term, resign, nil
}

func (l *Ledger) campaign(term context.Context, lease clientv3.LeaseID, end func()) error {
	session, err := concurrency.NewSession(l.client, concurrency.WithLease(lease), concurrency.WithContext(term))
	if err != nil {
		return err
	}
	go func() { <-session.Done(); end() }()
	election, won := concurrency.NewElection(session, leaderPrefix), make(chan error, 1)
	// A cancelled campaign tries to resign with no deadline, so it is not waited for.
	go func() { won <- election.Campaign(clientv3.WithRequireLeader(term), "") }()
	select {
	case err = <-won:
	case <-term.Done():
		err = term.Err()
	}
	if err != nil {
		return err
	}
	l.fence.Store(&fence{election.Key(), election.Rev()})
	return l.Confirm(term) // Campaign can succeed for a candidate whose lease is gone.
}

// Confirm returns nil only if this coordinator still leads.
func (l *Ledger) Confirm(ctx context.Context) error {
	return l.transact(ctx, nil)
}

// transact applies operations if the fence and any further conditions hold.
func (l *Ledger) transact(ctx context.Context, conditions []clientv3.Cmp, operations ...clientv3.Op) error {
	if err := l.Connect(); err != nil {
		return err
	}
	if f := l.fence.Load(); f != nil {
		conditions = append(conditions, f.holds())
	}
	response, err := call(ctx, l, func(ctx context.Context) (*clientv3.TxnResponse, error) {
		return l.client.Txn(ctx).If(conditions...).Then(operations...).Commit()
	})
	if err != nil {
		return fmt.Errorf("cannot write to etcd: %w", err)
	}
	if !response.Succeeded {
		return ErrDeposed
	}
	l.revision.Store(response.Header.GetRevision())
	return nil
}

// transactInOrder numbers a transaction in the fence's value, so that one that timed out cannot land after a later one.
func (l *Ledger) transactInOrder(ctx context.Context, operations []clientv3.Op) error {
	f := l.fence.Load()
	if f == nil {
		return l.transact(ctx, nil, operations...)
	}
	number := fmt.Sprintf("%020d", l.sequence.Add(1))
	return l.transact(ctx, []clientv3.Cmp{clientv3.Compare(clientv3.Value(f.key), "<", number)},
		append([]clientv3.Op{clientv3.OpPut(f.key, number, clientv3.WithIgnoreLease())}, operations...)...)
}

// historyLife is short because etcd keeps an index of its history in memory.
const historyLife = 5 * time.Second

// Compact drops etcd's history, a few seconds behind, until ctx ends.
func (l *Ledger) Compact(ctx context.Context) {
	for {
		revision := l.revision.Load()
		select {
		case <-ctx.Done():
			return
		case <-time.After(historyLife):
		}
		if revision == 0 { // Nothing was written, so there may be no client yet.
			continue
		}
		call, cancel := context.WithTimeout(ctx, callTimeout)
		_, _ = l.client.Compact(call, revision) // It may be compacted already, and otherwise the next round does it.
		cancel()
	}
}
