package ledger

import (
	"context"
	"crypto/rand"
	"fmt"
	"strings"

	pb "github.com/graphex/graphex/proto/graphex/v1"
	"github.com/graphex/graphex/shared/blob"
	"github.com/graphex/graphex/shared/fault"
)

// tentative marks a store's label until etcd has it too.
const tentative = "tentative "

// Check refuses an etcd, a blob store and an authority that do not belong together. Otherwise a coordinator with the
// wrong etcd would free every blob, and one with the wrong store would find none.
func (l *Ledger) Check(ctx context.Context, authority string, blobs *blob.Vault) error {
	_, _, err := l.names(ctx, authority, blobs)
	return err
}

// Bind is Check for a leader. It also gives a new etcd and a new store their common name.
func (l *Ledger) Bind(ctx context.Context, authority string, blobs *blob.Vault) error {
	name, label, err := l.names(ctx, authority, blobs)
	if err != nil || name != "" && name == label {
		return err
	}
	if name == "" {
		name = authority + " " + rand.Text()
		if err := blobs.SetLabel(ctx, tentative+name); err != nil {
			return fmt.Errorf("cannot write to the blob store: %w", err)
		}
		if err := l.transact(ctx, nil, put(clusterKey, &pb.Record{Body: &pb.Record_Cluster{Cluster: name}})); err != nil {
			return err
		}
	}
	return blobs.SetLabel(ctx, name)
}

func (l *Ledger) names(ctx context.Context, authority string, blobs *blob.Vault) (name, label string, err error) {
	if err := l.Connect(); err != nil {
		return "", "", err
	}
	// A leader may be binding them meanwhile, so etcd is read on both sides of the store.
	for before := "?"; before != name; {
		before = name
		if label, err = blobs.Label(ctx); err != nil {
			return "", "", fmt.Errorf("cannot read the blob store: %w", err)
		}
		if err := l.scan(ctx, clusterKey, func(r *pb.Record) { name = r.GetCluster() }); err != nil {
			return "", "", err
		}
	}
	switch {
	case name == "" && label != "" && !strings.HasPrefix(label, tentative):
		err = fault.BadInput("the blob store belongs to a cluster that this etcd does not know: " +
			"give the same --etcd as before, or an empty --data and --blobs to start afresh")
	case name != "" && !strings.HasPrefix(name, authority):
		err = fault.BadInput("this etcd holds a cluster with other credentials: use that cluster's --data, or another etcd")
	case name != "" && strings.TrimPrefix(label, tentative) != name:
		err = fault.BadInput("this etcd holds a cluster with another blob store: give the same --blobs as its other coordinators")
	}
	return name, label, err
}
