package sampler

import (
	"iter"
	"math"

	"github.com/graphex/graphex/shared/rng"
)

// poolKeys has the first key of each of a cell's virtual layers, and then the key past the last.
func (p *Population) poolKeys(cell int) []Key {
	layers := len(p.virtualLayers())
	return p.firstVirtual[cell*layers : (cell+1)*layers+1]
}

// virtualAtom makes an atom from its key, the same each time, and returns its site's row.
func (p *Population) virtualAtom(key Key, cell int, layer *layer, made *atom) (row int32) {
	stream := p.virtualStreams.Child(uint64(key))
	made.weight = layer.bound
	if layer.band != nil {
		made.weight = layer.band.draw(&stream)
	}
	return p.place(&p.tree.cells[cell], &stream, &made.location)
}

// poolHit is a virtual atom that a Poisson process hit.
type poolHit struct {
	source
	// hazard is how far into the atom's own hazard the first hit came.
	hazard float64
}

// hitPool runs a unit-rate Poisson process, whose first hit comes after wait, over a cell's virtual atoms.
// Each has the hazard of its layer's bound, so the caller must thin the hits by the atom's true weight.
func (p *Population) hitPool(
	cell int, stream *rng.Stream, wait float64, hazardOf func(weight float64) float64,
) iter.Seq[poolHit] {
	return func(yield func(poolHit) bool) {
		keys, layers := p.poolKeys(cell), p.virtualLayers()
		for i := range layers {
			each, key, end := hazardOf(layers[i].bound), keys[i], keys[i+1]
			for wait < each*float64(end-key) {
				missed := math.Floor(wait / each)
				key = min(key+Key(missed), end-1)
				hit := poolHit{source{key: key}, max(0, wait-missed*each)}
				if each < 0x1p-28 { // The remainder is uniform, and rounding has eaten its digits.
					hit.hazard = each * stream.Float64()
				}
				p.virtualAtom(key, cell, &layers[i], &hit.atom)
				if !yield(hit) {
					return
				}
				key, wait = key+1, stream.Exp()
			}
			wait -= each * float64(end-key)
		}
	}
}
