// Package ladder is the logic of non-reversible parallel tempering (Syed, Bouchard-Côté, Deligiannidis and Doucet, 2022).
//
// Replicas stand on rungs of rising heat, and rung 0 is the posterior. Neighbours are offered a swap in turn with the
// rung above and the rung below, so a replica keeps its direction until a swap is refused. They trade rungs, never states.
package ladder

import (
	"math"

	"github.com/graphex/graphex/shared/rng"
)

// Ladder is plain data. Every replica keeps a copy, and the copies stay equal because they see the same ratios.
type Ladder struct {
	// Rungs and Legs have an entry for each replica.
	Rungs  []int
	Legs   []Leg
	Rounds int
	Random rng.Stream
	Tally  Tally
}

// Leg is how far a replica is on a trip from the coldest rung to the hottest and back.
type Leg uint8

// The legs of a trip.
const (
	notBegun Leg = iota
	rising
	falling
)

// New puts each of two or more replicas on the rung of its number.
func New(replicas int, random rng.Stream) *Ladder {
	l := &Ladder{Legs: make([]Leg, replicas), Random: random, Tally: NewTally(replicas)}
	for replica := range replicas {
		l.Rungs = append(l.Rungs, replica)
	}
	l.followTrips()
	return l
}

// Offered is the rung that a replica may swap to in this round. It is its own if it sits the round out.
func (l *Ladder) Offered(replica int) int {
	rung := l.Rungs[replica]
	if (rung+l.Rounds)%2 == 0 {
		return min(rung+1, len(l.Rungs)-1)
	}
	return max(rung-1, 0)
}

// Swap ends a round, given each replica's log ratio of its density at the offered rung to that at its own.
// It returns for each replica the one whose rung it now has.
func (l *Ladder) Swap(logRatios []float64) (from []int) {
	on, from := make([]int, len(l.Rungs)), make([]int, len(l.Rungs))
	for replica, rung := range l.Rungs {
		on[rung], from[replica] = replica, replica
	}
	for rung := l.Rounds % 2; rung+1 < len(on); rung += 2 {
		a, b := on[rung], on[rung+1]
		chance := 0.0
		if sum := logRatios[a] + logRatios[b]; sum < math.Inf(1) { // This refuses NaN too.
			chance = math.Exp(min(0, sum))
		}
		l.Tally.Offers[rung]++
		l.Tally.Chances[rung] += chance
		if l.Random.Float64() < chance {
			l.Rungs[a], l.Rungs[b], from[a], from[b] = rung+1, rung, b, a
		}
	}
	l.Rounds++
	l.followTrips()
	return from
}

func (l *Ladder) followTrips() {
	for replica, rung := range l.Rungs {
		switch leg := &l.Legs[replica]; {
		case rung == 0:
			if *leg == falling {
				l.Tally.RoundTrips++
			}
			*leg = rising
		case rung == len(l.Rungs)-1 && *leg == rising:
			*leg = falling
		}
	}
}
