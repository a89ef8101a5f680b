package sampler

import (
	"iter"
	"math/bits"
	"slices"
)

// Roster is a set of keys: the nodes that some edges touch. It holds no more than this, so that it can be stored
// and merged with the rosters of other cells.
type Roster struct {
	// Stored has a bit for each stored atom, of which there are StoredKeys.
	Stored     []uint64
	StoredKeys Key
	// Virtual lists the other keys, in order and once each after Tidy.
	Virtual []Key
}

// NewRoster returns an empty roster.
func (p *Population) NewRoster() *Roster {
	return &Roster{Stored: make([]uint64, (len(p.atoms)+63)/64), StoredKeys: Key(len(p.atoms))}
}

// Add enrols both ends of each edge, and returns how many of the edges are self-loops.
func (r *Roster) Add(edges []Edge) (loops int) {
	for _, edge := range edges {
		r.add(edge.Source)
		r.add(edge.Target)
		loops += one(edge.Source == edge.Target)
	}
	return loops
}

func (r *Roster) add(key Key) {
	if key < r.StoredKeys {
		r.Stored[key/64] |= 1 << (key % 64)
	} else {
		r.Virtual = append(r.Virtual, key)
	}
}

// Tidy ends a series of calls to Add.
func (r *Roster) Tidy() {
	slices.Sort(r.Virtual)
	r.Virtual = slices.Compact(r.Virtual)
}

// Merge enrols the nodes of another tidy roster of the same population.
func (r *Roster) Merge(other *Roster) {
	for i, word := range other.Stored {
		r.Stored[i] |= word
	}
	a, b := r.Virtual, other.Virtual
	merged := make([]Key, 0, len(a)+len(b))
	for len(a) > 0 && len(b) > 0 {
		least := min(a[0], b[0])
		merged = append(merged, least)
		a, b = a[one(a[0] == least):], b[one(b[0] == least):]
	}
	r.Virtual = append(append(merged, a...), b...)
}

// Numbering gives the nodes of a tidy roster the ids 0, 1, 2, ... in the order of their keys.
type Numbering struct {
	*Roster
	// before[i] is how many bits are set ahead of word i.
	before []uint32
}

// Number fixes the ids.
func (r *Roster) Number() *Numbering {
	before := make([]uint32, len(r.Stored)+1)
	for i, word := range r.Stored {
		before[i+1] = before[i] + uint32(bits.OnesCount64(word))
	}
	return &Numbering{r, before}
}

func (n *Numbering) storedNodes() int {
	return int(n.before[len(n.Stored)])
}

// Len is the number of nodes.
func (n *Numbering) Len() int {
	return n.storedNodes() + len(n.Virtual)
}

// ID is the id of an enrolled key.
func (n *Numbering) ID(key Key) int {
	if key < n.StoredKeys {
		return int(n.before[key/64]) + bits.OnesCount64(n.Stored[key/64]&(1<<(key%64)-1))
	}
	rank, _ := slices.BinarySearch(n.Virtual, key)
	return n.storedNodes() + rank
}

// Keys yields the ids from first up to end, each with its key.
func (n *Numbering) Keys(first, end int) iter.Seq2[int, Key] {
	return func(yield func(int, Key) bool) {
		after, _ := slices.BinarySearch(n.before, uint32(first)+1)
		for i := after - 1; i < len(n.Stored) && int(n.before[i]) < end; i++ {
			for id, word := int(n.before[i]), n.Stored[i]; word != 0 && id < end; id, word = id+1, word&(word-1) {
				if id >= first && !yield(id, Key(64*i+bits.TrailingZeros64(word))) {
					return
				}
			}
		}
		for id := max(first, n.storedNodes()); id < end; id++ {
			if !yield(id, n.Virtual[id-n.storedNodes()]) {
				return
			}
		}
	}
}
