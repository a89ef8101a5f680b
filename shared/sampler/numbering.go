package sampler

import (
	"iter"
	"math/bits"
	"slices"
)

// Numbering gives the nodes of a tidy roster the ids 0, 1, 2, ... in the order of their keys.
type Numbering struct {
	*Roster
	// before[i] is how many bits are set ahead of word i.
	before []uint32
}

// Number fixes the ids.
func (r *Roster) Number() *Numbering {
	before := make([]uint32, len(r.stored)+1)
	for i, word := range r.stored {
		before[i+1] = before[i] + uint32(bits.OnesCount64(word))
	}
	return &Numbering{r, before}
}

func (n *Numbering) storedNodes() int {
	return int(n.before[len(n.stored)])
}

// Len is the number of nodes.
func (n *Numbering) Len() int {
	return n.storedNodes() + len(n.virtual)
}

// ID is the id of an enrolled key.
func (n *Numbering) ID(key Key) int {
	if key < n.storedKeys {
		return int(n.before[key/64]) + bits.OnesCount64(n.stored[key/64]&(1<<(key%64)-1))
	}
	rank, _ := slices.BinarySearch(n.virtual, key)
	return n.storedNodes() + rank
}

// Keys yields the keys of the ids from first up to end.
func (n *Numbering) Keys(first, end int) iter.Seq[Key] {
	return func(yield func(Key) bool) {
		after, _ := slices.BinarySearch(n.before, uint32(first)+1)
		for i := after - 1; i < len(n.stored) && int(n.before[i]) < end; i++ {
			for id, word := int(n.before[i]), n.stored[i]; word != 0 && id < end; id, word = id+1, word&(word-1) {
				if id >= first && !yield(Key(64*i+bits.TrailingZeros64(word))) {
					return
				}
			}
		}
		for id := max(first, n.storedNodes()); id < end; id++ {
			if !yield(n.virtual[id-n.storedNodes()]) {
				return
			}
		}
	}
}
