package sampler

import (
	"math"
	"sort"

	"github.com/graphex/graphex/shared/space"
)

// Node is a node of a sampled graph.
type Node struct {
	Weight float64
	// Time is the arrival time, uniform up to the model's size. Given nodes have none.
	Time     float64
	Location space.Point
	// Row is the index of the node's site, or its own among the given nodes.
	Row int
}

// Node describes the node with the given key.
func (p *Population) Node(key Key) Node {
	found, row, dust := p.find(key)
	node := Node{Weight: found.weight, Location: found.location, Row: int(row)}
	if p.layers != nil {
		stream := p.seed.Child(labelStream).Child(uint64(key))
		node.Time = p.layers.size * stream.Float64()
		if dust {
			node.Weight = p.layers.drawDust(&stream)
		}
	}
	return node
}

// Row is the Row of a given node, without the rest of it.
func (p *Population) Row(key Key) int {
	return int(p.rows[key])
}

// Multiplicity is the count, at least 1, that an edge has in the model's multigraph. It is Poisson before the
// edge is known to exist, and asking for it leaves the graph as it is.
func (p *Population) Multiplicity(edge Edge) float64 {
	from, _, _ := p.find(edge.Source)
	to, _, _ := p.find(edge.Target)
	rate := from.weight * to.weight
	if edge.Source != edge.Target {
		rate *= 2 * p.kernel.exact(&from.location, &to.location)
	}
	stream := p.seed.Child(multiplicityStream).Child(uint64(edge.Source)).Child(uint64(edge.Target))
	if rate > 1<<53 { // The count may not fit an integer, and is normal to within rounding.
		return math.Round(rate + math.Sqrt(rate)*stream.Normal())
	}
	return float64(stream.PositivePoisson(rate))
}

func (p *Population) find(key Key) (found atom, row int32, dust bool) {
	if key < Key(len(p.atoms)) {
		if p.rows != nil {
			row = p.rows[key]
		}
		return p.atoms[key], row, false
	}
	layers := p.layers.virtual
	slot := sort.Search(len(p.firstVirtual), func(i int) bool { return p.firstVirtual[i] > key }) - 1
	layer := &layers[slot%len(layers)]
	row = p.virtualAtom(key, slot/len(layers), layer, &found)
	return found, row, layer.band == nil
}
