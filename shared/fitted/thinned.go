package fitted

// Thinned keeps a bounded number of one chain's draws, evenly spaced however long the chain turns out to be.
// It is plain data, and the zero value is ready.
type Thinned struct {
	Draws []Draw
	// Offered counts the chain's draws, of which one in 2^Halvings is kept.
	Offered, Halvings int
}

// DefaultKept is the least number of draws to keep of each chain. It is lower where a draw is large.
func DefaultKept(nodes int) int { return min(max(250_000/nodes, 8), 24) }

// Offer counts a draw, and makes it only if it is to be kept. Fewer than twice least are held.
func (t *Thinned) Offer(least int, draw func() Draw) {
	if t.Offered++; t.Offered%(1<<t.Halvings) != 0 {
		return
	}
	t.Draws = append(t.Draws, draw())
	t.Draws[len(t.Draws)-1].Iteration = t.Offered
	if len(t.Draws) == 2*least {
		for k := range least {
			t.Draws[k] = t.Draws[2*k+1]
		}
		clear(t.Draws[least:])
		t.Draws = t.Draws[:least]
		t.Halvings++
	}
}
