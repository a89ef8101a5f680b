package coordinator

import (
	"context"
	"sync"
	"time"

	pb "github.com/graphex/graphex/proto/graphex/v1"
	"github.com/graphex/graphex/shared/client"
)

// outbox holds a worker's orders, so that a slow worker never holds up the scheduler.
type outbox struct {
	mu     sync.Mutex
	orders []*pb.WorkResponse
	filled chan struct{}
}

func (o *outbox) add(order *pb.WorkResponse) {
	o.mu.Lock()
	defer o.mu.Unlock()
	o.orders = append(o.orders, order)
	wake(o.filled)
}

func (o *outbox) take() (orders []*pb.WorkResponse) {
	o.mu.Lock()
	defer o.mu.Unlock()
	orders, o.orders = o.orders, nil
	return orders
}

func (o *outbox) deliver(ctx context.Context, stream workStream) error {
	pulse := time.NewTicker(client.Pulse)
	defer pulse.Stop()
	for {
		select {
		case <-o.filled:
		case <-pulse.C:
			o.add(new(pb.WorkResponse))
		case <-ctx.Done():
			return ctx.Err()
		}
		for _, order := range o.take() {
			if err := stream.Send(order); err != nil {
				return err
			}
		}
	}
}
