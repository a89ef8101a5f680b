package posterior

import (
	"cmp"
	"math"
	"slices"

	"github.com/graphex/graphex/shared/space"
)

// MaxSites bounds the sites, which take quadratic time to choose.
const MaxSites = 8192

// Site is a point that stands for the unseen nodes near some seen ones.
type Site struct {
	Centre space.Point
	// Nodes counts those seen nodes, apart from missing ones. In a box it is about their average.
	Nodes int
	// Sources are the locations that the site was made from, unless they are several nodes at one place.
	Sources []space.Point
}

// Affinity scales the kernel from a site to itself and to its sources. A node is evidence of unseen ones in its
// region, not on its very spot, so its own share of the site is left out as in a jackknife. Otherwise thinly filled
// sites would flatten the estimated kernel. Where seen nodes coincide, unseen ones do too.
func (s Site) Affinity() float64 {
	if len(s.Sources) == 0 {
		return 1
	}
	return 1 - 1/float64(len(s.Sources))
}

// Sites clusters the nodes into count sites, or as many as there are places, by cutting the most spread-out
// cluster in two again and again. A count of 0 cuts until sites are small beside a typical edge; if they are then
// thinly filled, the kernel is local enough to feel each one, and every place becomes a site.
func (g Graph) Sites(count int) []Site {
	if g.Locations == nil {
		return []Site{{Nodes: g.Nodes}}
	}
	if g.Extent > 0 {
		return g.gridSites(count)
	}
	g = g.Located()
	const cheapSites, leastFill = 64, 4
	filled, enough := g.Nodes/leastFill, 0.0
	if count == 0 {
		count, enough = MaxSites, float64(g.Nodes)*math.Pow(g.siteRadius(), 2)
	}
	clusters := []cluster{newCluster(slices.Clone(g.Locations))}
	for len(clusters) < count {
		worst, scatter := 0, 0.0
		for k, c := range clusters {
			scatter += c.scatter()
			if c.scatter() > clusters[worst].scatter() {
				worst = k
			}
		}
		if scatter == 0 || scatter <= enough && len(clusters) >= min(cheapSites, filled) && len(clusters) <= filled {
			break
		}
		low, high := clusters[worst].cut()
		clusters[worst] = low
		clusters = append(clusters, high)
	}
	sites := make([]Site, len(clusters))
	for k, c := range clusters {
		sites[k] = Site{Centre: g.Geometry.OnSurface(c.mean), Nodes: len(c.points)}
		if len(c.points) == 1 || c.scatter() > 0 {
			sites[k].Sources = c.points
		}
	}
	sites, _ = arrange(sites, func(s Site) space.Point { return s.Centre })
	return sites
}

// siteRadius is the root mean square distance from a node to its site that biases no estimate visibly.
// It is smaller when unseen nodes hold more of the weight, as they do when many edges end in a leaf.
func (g Graph) siteRadius() float64 {
	degree, leaves := make([]int32, g.Nodes), 0.0
	for _, edge := range g.Edges {
		degree[edge[0]]++
		degree[edge[1]]++
	}
	for _, d := range degree {
		if d == 1 {
			leaves++
		}
	}
	return g.TypicalDistance() / (10 + 25*leaves/float64(max(1, len(g.Edges))))
}

// cluster is a set of points, with their mean and their sum of squares about it along each axis.
type cluster struct {
	points        []space.Point
	mean, squares space.Point
}

func newCluster(points []space.Point) cluster {
	c := cluster{points: points}
	for k, point := range points {
		for axis, x := range point {
			step := x - c.mean[axis]
			c.mean[axis] += step / float64(k+1)
			c.squares[axis] += step * (x - c.mean[axis])
		}
	}
	return c
}

func (c cluster) scatter() float64 { return c.squares[0] + c.squares[1] + c.squares[2] }

// cut splits a cluster across its widest axis, where the halves have the least scatter along it.
func (c cluster) cut() (low, high cluster) {
	axis := slices.Index(c.squares[:], slices.Max(c.squares[:]))
	slices.SortStableFunc(c.points, func(a, b space.Point) int { return cmp.Compare(a[axis], b[axis]) })
	best, bestGain, sum := 1, 0.0, 0.0
	for k := 1; k < len(c.points); k++ {
		sum += c.points[k-1][axis] - c.mean[axis]
		gain := sum * sum / float64(k*(len(c.points)-k))
		if gain > bestGain && c.points[k][axis] > c.points[k-1][axis] {
			best, bestGain = k, gain
		}
	}
	return newCluster(c.points[:best]), newCluster(c.points[best:])
}
