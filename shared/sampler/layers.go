package sampler

import (
	"math"

	"gonum.org/v1/gonum/mathext"

	"github.com/graphex/graphex/shared/fault"
	"github.com/graphex/graphex/shared/levy"
	"github.com/graphex/graphex/shared/rng"
)

const (
	// MaxNodes is the most nodes that a graph may be expected to have.
	MaxNodes = 1e9
	// maxVirtualAtoms keeps keys within 63 bits.
	maxVirtualAtoms = 1 << 61
	// dustDegree is the highest expected degree of an atom of dust. Treating dust as alike changes no expected
	// count by more than about its square.
	dustDegree = 1.0 / 256
)

// layers splits the Lévy measure by weight. The heaviest atoms, at most as many as there will be nodes, are stored.
// Below them lie virtual layers, each half as heavy as the last, and at the bottom the infinitely many atoms of
// dust, which act as finitely many equal ones with the same total weight and squared weight.
type layers struct {
	size          float64
	measure       levy.GeneralisedGamma
	expectedNodes float64

	stored    *band
	virtual   []layer
	dustLimit float64
	// virtualWeight is the expected length of the virtual layers on the axis.
	virtualWeight float64
}

// layer is a virtual layer.
type layer struct {
	// bound is the highest weight that an atom of the layer acts with.
	bound float64
	// atoms is the expected number of them.
	atoms float64
	// band is nil for dust.
	band *band
}

// newLayers takes a bound on the mean kernel between any one place and a random node.
func newLayers(size float64, measure levy.GeneralisedGamma, expectedNodes, peakKernel float64) (*layers, error) {
	if !(expectedNodes <= MaxNodes) {
		return nil, fault.BadInput("the graph would have about %.3g nodes, and the limit is %.3g: lower --size",
			expectedNodes, MaxNodes)
	}
	l := &layers{size: size, measure: measure, expectedNodes: expectedNodes}
	lightest, heaviest := measure.Support()
	degreePerWeight := 2 * (size*measure.Mass()*peakKernel + heaviest)
	l.dustLimit = dustDegree / (degreePerWeight + measure.Tilt)
	floor := max(l.dustLimit, lightest)

	// At high σ most nodes are leaves far below any threshold, and storing more atoms would catch few of them.
	storedShare := 0.9999 - 1.8*max(0, measure.Sigma-0.5)
	l.stored = newBand(measure, floor, heaviest, storedShare*expectedNodes/size)
	atoms := 0.0
	for high := l.stored.low; high > floor && atoms < maxVirtualAtoms; {
		next := newBand(measure, max(floor, high/2), high, math.Inf(1))
		atoms += l.add(layer{bound: high, atoms: size * next.counts.length, band: next})
		high = next.low
	}
	atoms += l.add(l.dust())
	if !(atoms < maxVirtualAtoms) {
		return nil, fault.BadInput("with sigma %v and tilt %v the weights span too many orders of magnitude to "+
			"sample: bring --tilt nearer 1, or lower --sigma", measure.Sigma, measure.Tilt)
	}
	return l, nil
}

// add keeps a layer unless it is sure to be empty, and returns its expected number of atoms.
func (l *layers) add(next layer) float64 {
	if next.atoms > 1e-20 {
		l.virtual = append(l.virtual, next)
		l.virtualWeight += next.atoms * next.bound
	}
	return next.atoms
}

func (l *layers) dust() layer {
	shape, limit := 1-l.measure.Sigma, l.measure.Tilt*l.dustLimit
	weight := mathext.GammaIncReg(shape, limit)
	squaredWeight := mathext.GammaIncReg(shape+1, limit) * shape / l.measure.Tilt
	if squaredWeight == 0 {
		return layer{}
	}
	each := squaredWeight / weight
	return layer{bound: each, atoms: l.size * l.measure.Mass() * weight / each}
}

// drawDust draws the true weight of an atom of dust that has an edge, whose law is biased by weight.
func (l *layers) drawDust(stream *rng.Stream) float64 {
	const smallestNormal = 0x1p-1022
	for {
		w := l.dustLimit * math.Exp(-stream.Exp()/(1-l.measure.Sigma))
		if stream.Exp() > l.measure.Tilt*w {
			return max(w, smallestNormal)
		}
	}
}

func (l *layers) crowd(r region) (nodes, hits float64) {
	nodes, pool := r.share*l.expectedNodes, r.share*l.virtualWeight
	return nodes, distinctHits(nodes, r.share*l.size*l.measure.Mass()) + pool*pool
}
