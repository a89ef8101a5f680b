package main

import (
	"math/rand/v2"
	"slices"
)

// role is what a fault aims at. The first three are also the names of services.
type role string

const (
	worker      role = "worker"
	coordinator role = "coordinator"
	etcd        role = "etcd"
	everything  role = "everything"
)

var roles = []role{worker, coordinator, etcd, everything}

// fault is a harm to the container of a role that pick chooses, or to all containers.
type fault struct {
	harm
	role role
	pick int
}

// round is faults that begin and end together.
type round struct {
	faults []fault
	// timed says that its one fault takes the leader or a busy worker, and lasts until work has resumed.
	timed bool
	// length and rest are shares of the longest fault.
	length, rest float64
}

// dealer draws rounds from its seed alone. It shuffles decks, so that even a short run meets most faults.
type dealer struct {
	random *rand.Rand
	deck   []round
}

func (d *dealer) peek() round {
	if len(d.deck) == 0 {
		d.shuffle()
	}
	return d.deck[0]
}

func (d *dealer) discard() { d.deck = d.deck[1:] }

// shuffle makes a round of each harm to everything, a timed one of each to a worker and to the leader, and mixed
// rounds. Those may take both coordinators, or etcd's quorum.
func (d *dealer) shuffle() {
	var mixed []fault
	for _, h := range harms {
		d.deck = append(d.deck, round{faults: []fault{{harm: h, role: everything}}},
			round{faults: []fault{{harm: h, role: worker}}, timed: true}, round{faults: []fault{{harm: h, role: coordinator}}, timed: true})
		for _, r := range []role{worker, worker, coordinator, coordinator, etcd, etcd, etcd} {
			mixed = append(mixed, fault{h, r, d.random.IntN(1 << 30)})
		}
	}
	d.random.Shuffle(len(mixed), func(i, j int) { mixed[i], mixed[j] = mixed[j], mixed[i] })
	for faults := range slices.Chunk(mixed, 3) {
		d.deck = append(d.deck, round{faults: faults})
	}
	d.random.Shuffle(len(d.deck), func(i, j int) { d.deck[i], d.deck[j] = d.deck[j], d.deck[i] })
	for i := range d.deck {
		d.deck[i].length, d.deck[i].rest = d.random.Float64(), d.random.Float64()/4
	}
}
