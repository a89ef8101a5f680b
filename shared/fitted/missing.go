package fitted

import (
	"cmp"
	"context"
	"slices"

	"github.com/graphex/graphex/shared/space"
)

// Link is a pair of nodes, the lower index first, with its probability.
type Link struct {
	Pair        [2]int32
	Probability float64
}

func likelierFirst(a, b Link) int {
	if a.Probability != b.Probability {
		return cmp.Compare(b.Probability, a.Probability)
	}
	return slices.Compare(a.Pair[:], b.Pair[:])
}

// latentViews is how many draws of latent locations are searched.
const latentViews = 12

// Missing returns the count likeliest pairs that have no edge, likeliest first, in about linear time.
// A tree search shortlists several times as many by mean weights and the mean kernel, and the draws then rank them.
func (f *Fit) Missing(ctx context.Context, count int) ([]Link, error) {
	weights, kernel := f.means()
	views, listed := 1, map[[2]int32]bool{}
	if f.Latent() {
		views = latentViews
	}
	var links []Link
	for view := range views {
		locations := f.Locations(f.Pick(view, views))
		if locations == nil {
			locations = make([]space.Point, f.Graph.Nodes)
		}
		shortlist, err := f.newSearch(weights, locations, kernel, 3*count+1000).run(ctx)
		if err != nil {
			return nil, err
		}
		for _, link := range shortlist {
			if !listed[link.Pair] {
				listed[link.Pair], links = true, append(links, Link{link.Pair, f.Probability(link.Pair[0], link.Pair[1])})
			}
		}
	}
	slices.SortFunc(links, likelierFirst)
	return links[:min(count, len(links))], nil
}

// means averages weights and kernels over the draws. A draw can trade one for the other, so its total weight is
// first moved into its kernel.
func (f *Fit) means() (weights []float64, kernel *Table[float64]) {
	weights, totals := make([]float64, f.Graph.Nodes), make([]float64, len(f.Draws))
	for k, draw := range f.Draws {
		for _, weight := range draw.Weights {
			totals[k] += float64(weight)
		}
		for node, weight := range draw.Weights {
			weights[node] += float64(weight) / max(totals[k], 1e-100)
		}
	}
	return weights, NewTable(f.Draws[0].Kernel.Scale, func(distance float64) (sum float64) {
		for k, total := range totals {
			sum += total * total * f.Draws[k].Kernel.At(distance)
		}
		return sum
	})
}
