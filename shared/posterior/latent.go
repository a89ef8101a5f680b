package posterior

import (
	"math"
	"slices"

	"github.com/graphex/graphex/shared/field"
	"github.com/graphex/graphex/shared/space"
)

// MaxLatentNodes is the most nodes that a fit with latent locations takes: a sweep's time grows as their square.
const MaxLatentNodes = 30000

// LatentMemory is [Memory] for a problem with latent locations.
func LatentMemory(points, edges int) (problem, chain int64) {
	return 160*int64(points) + 40*int64(edges), 400*int64(points) + 24*int64(edges)
}

// terrain is what a problem needs to move nodes. Each node is then a place of its own, in the graph's order.
//
// In a box all sites have the same size, and every location is as likely as any other. Otherwise a site's
// nodes are scattered about its centre, so a missing location has the density Σ size·scatter(distance to site).
type terrain struct {
	frame   field.Frame
	missing []bool
	// known has the graph's locations, of which the missing ones mean nothing.
	known []space.Point
	// extent is the side of the box, or 0. span is about the greatest distance between nodes.
	extent, span float64
	scatter      space.Kernel
	centres      *field.Cloud
	// collective says whether to move many nodes at once.
	collective bool

	// ends follows the problem's edges. Node i has the links from firstLink[i] up to firstLink[i+1].
	ends      [][2]int32
	firstLink []int32
	links     []link
}

type link struct{ neighbour, edge int32 }

func (p *Problem) newTerrain(graph Graph) *terrain {
	t := &terrain{
		frame:   field.Frame{Geometry: graph.Geometry, Origin: p.sites[0].Centre, Unit: p.unit},
		missing: graph.Missing, known: graph.Locations, extent: graph.Extent, span: graph.Extent, collective: graph.Extent > 0,
	}
	if graph.Extent == 0 {
		t.scatterAbout(p.sites)
	}
	var owners []int32
	for i := range int32(graph.Nodes) {
		for _, j := range p.target[p.firstEdge[i]:p.firstEdge[i+1]] {
			t.ends, owners = append(t.ends, [2]int32{i, j}), append(owners, i, j)
		}
	}
	var order []int32
	t.firstLink, order = groupBy(owners, graph.Nodes)
	for _, end := range order {
		t.links = append(t.links, link{neighbour: owners[end^1], edge: end / 2})
	}
	return t
}

// scatterAbout makes a node's typical distance from its site that between neighbouring sites.
func (t *terrain) scatterAbout(sites []Site) {
	t.centres = field.NewCloud(t.frame, len(sites))
	for k, site := range sites {
		t.centres.Place(k, site.Centre)
	}
	spacing, span, lengths := 0.0, 1.0, field.NewDistances(len(sites))
	for k, site := range sites {
		t.centres.Distances(lengths, site.Centre)
		span = max(span, float64(slices.Max(lengths)))
		lengths[k] = float32(span)
		spacing += float64(slices.Min(lengths)) / float64(len(sites))
	}
	t.span, t.scatter = span*t.frame.Unit, space.Kernel{Gamma: 6, Scale: 1.5 * spacing}
}

func (t *terrain) linksOf(i int) []link { return t.links[t.firstLink[i]:t.firstLink[i+1]] }

// dimensions is that of the surface, for a sphere.
func (t *terrain) dimensions() float64 {
	if t.frame.Geometry.Sphere {
		return 2
	}
	return float64(t.frame.Geometry.Dim)
}

// typicalEdge is roughly the length of an edge under a kernel.
func (t *terrain) typicalEdge(kernel space.Kernel) float64 {
	return 1 / (kernel.Gamma/(t.dimensions()*kernel.Scale) + 3/t.span)
}

func (p *Problem) inBox() bool { return p.terrain != nil && p.terrain.extent > 0 }

// KeepMovesLocal turns off the moves of many nodes at once, which leaves folds to annealing and tempering.
func (p *Problem) KeepMovesLocal() {
	if p.terrain != nil {
		p.terrain.collective = false
	}
}

// gridSites fills a box with about count sites, the first axis varying fastest.
// A count of 0 gives a site to every few nodes, but no more than a map of that dimension can resolve.
func (g Graph) gridSites(count int) []Site {
	dim := g.Geometry.Dim
	if count == 0 {
		count = min(max(16, g.Nodes/[]int{16, 6, 4}[dim-1]), []int{256, 1024, 1728}[dim-1])
	}
	side := gridSide(count, dim)
	sites := make([]Site, int(math.Pow(float64(side), float64(dim))))
	for k := range sites {
		sites[k].Nodes = 1 + g.Nodes/len(sites)
		for axis, rest := 0, k; axis < dim; axis, rest = axis+1, rest/side {
			sites[k].Centre[axis] = (float64(rest%side) + 0.5) * g.Extent / float64(side)
		}
	}
	return sites
}

// GridSitesFor is the number of sites across each of which the kernel falls by about e, if it does so falls times across the box.
func GridSitesFor(dim int, falls float64) int {
	return int(math.Pow(math.Ceil(min(falls, MaxSites)), float64(dim)))
}

func gridSide(sites, dim int) int { return int(math.Pow(float64(sites), 1/float64(dim)) + 1e-9) }

// scatterFrom returns the scatter of each site at a location. It is good until the next call.
func (c *Chain) scatterFrom(location space.Point) []float32 {
	if c.toSites == nil {
		c.toSites = field.NewDistances(len(c.sites))
	}
	c.terrain.centres.Distances(c.toSites, location)
	c.scatters = c.toSites.Kernel(c.terrain.scatter, c.scatters)
	return c.scatters
}

// locationPrior is a density up to a constant factor.
func (c *Chain) locationPrior(location space.Point) (density float64) {
	if c.inBox() {
		return 1
	}
	for site, scatter := range c.scatterFrom(location) {
		density += c.Sizes[site] * float64(scatter)
	}
	return density
}

// countMissingNodes draws the site that each missing node belongs to, and adds 1 to its count.
func (c *Chain) countMissingNodes(counts []float64) {
	for i, missing := range c.terrain.missing {
		if !missing {
			continue
		}
		site := 0
		for left := c.Random.Float64() * c.locationPrior(c.Locations[i]); site < len(counts)-1; site++ {
			if left -= c.Sizes[site] * float64(c.scatters[site]); left < 0 {
				break
			}
		}
		counts[site]++
	}
}
