package sampler_test

import (
	"fmt"
	"log"

	"github.com/graphex/graphex/shared/levy"
	"github.com/graphex/graphex/shared/model"
	"github.com/graphex/graphex/shared/sampler"
	"github.com/graphex/graphex/shared/space"
)

func ExampleDesign_Sample() {
	design, err := sampler.ForModel(model.Model{
		Size:    80,
		Weights: levy.GeneralisedGamma{Sigma: 0.2, Tilt: 1.5},
		Kernel:  space.Kernel{Gamma: 1, Scale: 1},
		Extent:  5,
		Dim:     1,
	}, 450)
	if err != nil {
		log.Fatal(err)
	}
	graph := design.Sample(1)
	fmt.Println(len(graph.Nodes), "nodes and", len(graph.Edges), "edges")
	// Output: 465 nodes and 1490 edges
}
