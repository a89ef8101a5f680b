package modelspec

import (
	"math"

	"google.golang.org/protobuf/proto"

	pb "github.com/graphex/graphex/proto/graphex/v1"
	"github.com/graphex/graphex/shared/fault"
	"github.com/graphex/graphex/shared/network"
	"github.com/graphex/graphex/shared/space"
	"github.com/graphex/graphex/shared/theory"
)

// Resolve returns a whole model and its expected counts. Its locations are the sites or, if nil, uniform in a box.
func Resolve(given *pb.Model, target *pb.Target, sites *network.Weighted) (*pb.Model, *pb.Expectation, error) {
	locations, geometry := InBox, space.Geometry{Dim: 2}
	if sites != nil {
		locations, geometry = AtSites, sites.Geometry
	} else if given.GetDim() != 0 {
		geometry.Dim = int(given.GetDim())
	}
	if err := Check(given, target, locations); err != nil {
		return nil, nil, err
	}
	m, err := WithKernel(given, geometry)
	if err != nil {
		return nil, nil, err
	}
	fillIn(m, map[*parameter]float64{size: 100, sigma: 0.2, tilt: 1})
	if sites == nil {
		fillIn(m, map[*parameter]float64{extent: 10 * m.GetScale()})
		m.Dim = new(int32(geometry.Dim))
	}

	s := &solver{model: m, sites: sites}
	if err := s.solve(goalsOf(target), open(given, locations)); err != nil {
		return nil, nil, err
	}
	counts := s.counts()
	if math.IsNaN(counts.Nodes+counts.Edges) || math.IsInf(counts.Edges, 0) {
		return nil, nil, fault.BadInput("the model's expected counts overflow: lower --size or bring --tilt nearer 1")
	}
	return s.model, &pb.Expectation{
		Nodes: counts.Nodes, Edges: counts.Edges, SelfLoops: counts.SelfLoops, OfDegree: counts.OfDegree[:],
	}, nil
}

// WithKernel returns a copy of a model in which γ and the scale are set. By default the kernel falls just fast
// enough for a node's degree not to grow with the space around it.
func WithKernel(given *pb.Model, geometry space.Geometry) (*pb.Model, error) {
	m := new(pb.Model)
	proto.Merge(m, given)
	dim := geometry.Dim
	if geometry.Sphere {
		dim = 2
	}
	fillIn(m, map[*parameter]float64{gamma: float64(dim + 1)})
	if geometry.Sphere && m.GetGamma() > 0 && !scale.given(m) {
		return nil, fault.BadInput("with latitude and longitude, give --scale: the kilometres over which links thin out")
	}
	fillIn(m, map[*parameter]float64{scale: 1})
	return m, nil
}

// solver adjusts a model.
type solver struct {
	model *pb.Model
	sites *network.Weighted

	// The neighbourhoods are the costly part, and depend on little of the model.
	neighbourhoods *theory.Neighbourhoods
	kernel         space.Kernel
	extent         float64
}

func (s *solver) counts() theory.Counts {
	m := Model(s.model)
	if s.neighbourhoods == nil || m.Kernel != s.kernel || m.Extent != s.extent {
		s.kernel, s.extent = m.Kernel, m.Extent
		if s.sites == nil {
			s.neighbourhoods = theory.InBox(m.Kernel, m.Extent, m.Dim)
		} else {
			s.neighbourhoods = theory.AtSites(m.Kernel, s.sites.Geometry, s.sites.Points, s.sites.Weights)
		}
	}
	return s.neighbourhoods.Expect(m.Size, m.Weights)
}
