package sampler

import "math"

const (
	// repeatsPerHit is how often a source may expect to hit an atom again before it counts as heavy.
	repeatsPerHit  = 8
	bucketsPerAtom = 2
)

// layAxis lays the atoms' weights end to end.
func (p *Population) layAxis() {
	total, squares := p.measureWeights()
	p.heavy = repeatsPerHit * total / (2 * squares)
	_, exponent := math.Frexp(total)
	p.unit = math.Ldexp(1, max(exponent-52, -1000))

	perUnit := 1 / p.unit
	for i, weight := range p.axis.marks {
		p.axis.marks[i] = p.axis.length
		p.axis.length += math.Ceil(weight*perUnit) * p.unit
	}
	p.axis.index(bucketsPerAtom)

	branches := p.tree.branches
	p.branchSpans = make([]span, len(branches)-1)
	for i := range p.branchSpans {
		p.branchSpans[i] = p.cellSpan(int(branches[i].firstCell), int(branches[branches[i].next].firstCell))
	}
}

// measureWeights leaves each atom's and pool's weight in the axis's marks, and sums them and their squares.
func (p *Population) measureWeights() (total, squares float64) {
	p.axis = newLargeRuler(len(p.atoms), bucketsPerAtom)
	for cell := range p.Cells() {
		pool, keys := 0.0, p.poolKeys(cell)
		for i, layer := range p.virtualLayers() {
			weight := float64(keys[i+1]-keys[i]) * layer.bound
			pool += weight
			squares += weight * layer.bound
		}
		p.axis.marks = append(p.axis.marks, pool)
		total += pool
		for i := p.firstAtom[cell] + 1; i < p.firstAtom[cell+1]; i++ {
			weight := p.atoms[i].weight
			p.axis.marks = append(p.axis.marks, weight)
			total += weight
			squares += weight * weight
		}
	}
	return total, squares
}

// cellSpan is the part of the axis under the cells from first up to end.
func (p *Population) cellSpan(first, end int) span {
	return span{p.axis.start(p.firstAtom[first]), p.axis.start(p.firstAtom[end])}
}
