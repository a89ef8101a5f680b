package finite

import (
	"slices"

	"gonum.org/v1/gonum/floats"
)

// moveSites offers each unseen atom the site of another atom, seen or not. With the sites' shares of the size
// integrated out that is its prior, a Pólya urn, so only the energy is left in the ratio.
func (c *Chain) moveSites() {
	sites := len(c.sites)
	if sites == 1 {
		return
	}
	c.gatherMass()
	total, fromNodes := floats.Sum(c.mass), make([]float64, sites)
	c.kernel.field.Sum(fromNodes, slices.Concat(make([]float64, sites), c.mass[sites:]))
	var row []float32
	fieldAt := func(site int32) float64 {
		row = c.siteDistances[site].Kernel(c.kernel.Kernel, row)
		row[site] = 0
		field := fromNodes[site] + c.fromSamePoint(int(site), 0)
		for other, p := range row {
			field += float64(p) * c.mass[other]
		}
		return field
	}
	for unseen, from := range c.Sites {
		weight, to, allowance := c.weights[c.graph.Nodes+unseen], c.siteOfAnother(unseen), c.Random.Exp()
		c.mass[from] -= weight
		// No field exceeds the total mass, so most atoms are light enough to move unexamined.
		if 2*weight*total < allowance || 2*weight*(fieldAt(to)-fieldAt(from)) < allowance {
			c.Sites[unseen] = to
		}
		c.mass[c.Sites[unseen]] += weight
	}
}

func (c *Chain) siteOfAnother(unseen int) int32 {
	other := int(c.Random.Below(uint64(len(c.Sites)-1+len(c.seenSites)))) - len(c.seenSites)
	switch {
	case other < 0:
		return c.seenSites[-other-1]
	case other < unseen:
		return c.Sites[other]
	default:
		return c.Sites[other+1]
	}
}
