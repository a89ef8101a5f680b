package fitfile

import (
	"math"
	"slices"

	pb "github.com/graphex/graphex/proto/graphex/v1"
)

// isWhole reports whether the lists agree in length and every number is in its range.
func isWhole(p *pb.Posterior) bool {
	nodes, sites, observed := len(p.GetIds()), len(p.GetSiteNodes()), p.GetLocations()
	if p.GetFormatVersion() != formatVersion || len(p.GetDraws()) == 0 || len(p.GetEdges()) == 0 || sites == 0 {
		return false
	}
	latent := len(p.GetDraws()[0].GetLocations())
	isBroken := func(d *pb.PosteriorDraw) bool {
		return len(d.GetWeights()) != nodes || len(d.GetSizes()) != sites || len(d.GetLocations()) != latent || !inRange(d)
	}
	return len(p.GetEdges())%2 == 0 && allWithin(p.GetEdges(), 0, float64(nodes-1)) &&
		len(p.GetSites()) == 3*sites && allFinite(p.GetSites()) &&
		(len(observed) == 0 || len(observed) == 3*nodes) && allFinite(observed) && (latent == 0 || latent == 3*nodes) &&
		p.GetDim() >= 0 && p.GetDim() <= 3 && (p.GetDim() > 0) == (len(observed)+latent > 0) &&
		allWithin([]float64{p.GetExtent()}, 0, math.MaxFloat64) && !slices.ContainsFunc(p.GetDraws(), isBroken)
}

func inRange(d *pb.PosteriorDraw) bool {
	positive := []float64{1 - d.GetSigma(), d.GetTilt(), d.GetScale()}
	return allWithin(positive, math.SmallestNonzeroFloat64, math.MaxFloat64) &&
		allWithin(append([]float64{d.GetGamma()}, d.GetSizes()...), 0, math.MaxFloat64) &&
		allWithin(d.GetWeights(), 0, math.MaxFloat32) && allFinite(d.GetLocations())
}

func allFinite(values []float64) bool { return allWithin(values, -math.MaxFloat64, math.MaxFloat64) }

func allWithin[T int32 | float32 | float64](values []T, low, high float64) bool {
	return !slices.ContainsFunc(values, func(x T) bool { return !(float64(x) >= low && float64(x) <= high) })
}
