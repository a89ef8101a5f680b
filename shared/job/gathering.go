package job

import (
	"context"
	"errors"
	"maps"
	"sync"
)

// Gathering is where the tasks of a group that share a process meet for [Env.Exchange].
type Gathering struct {
	size, local int
	forward     func(map[int32][]byte)

	mu    sync.Mutex
	round *round
}

type round struct {
	messages map[int32][]byte
	all      [][]byte
	complete chan struct{}
}

// NewGathering is for local of a group's size tasks. If they are not all, it hands each round's messages to forward,
// and waits for [Gathering.Complete].
func NewGathering(size, local int, forward func(byRank map[int32][]byte)) *Gathering {
	return &Gathering{size: size, local: local, forward: forward, round: newRound()}
}

func newRound() *round {
	return &round{messages: map[int32][]byte{}, complete: make(chan struct{})}
}

// Exchange adds a task's message to the round, and waits for everyone's. A nil gathering refuses.
func (g *Gathering) Exchange(ctx context.Context, rank int, message []byte) ([][]byte, error) {
	if g == nil {
		return nil, errors.New("a task outside a group has no one to exchange with")
	}
	g.mu.Lock()
	r := g.round
	r.messages[int32(rank)] = append([]byte(nil), message...)
	var local map[int32][]byte
	if len(r.messages) == g.local {
		local = maps.Clone(r.messages)
	}
	g.mu.Unlock()
	if len(local) == g.size {
		g.Complete(local)
	} else if local != nil {
		g.forward(local)
	}
	select {
	case <-r.complete:
		return r.all, nil
	case <-ctx.Done():
		return nil, context.Cause(ctx)
	}
}

// Complete ends the round with the whole group's messages.
func (g *Gathering) Complete(byRank map[int32][]byte) {
	g.mu.Lock()
	defer g.mu.Unlock()
	g.round.all = make([][]byte, g.size)
	for rank := range g.round.all {
		g.round.all[rank] = byRank[int32(rank)]
	}
	close(g.round.complete)
	g.round = newRound()
}
