// Package modelspec turns what a user said of a model into a whole one: it checks the parameters given, fills in
// defaults, and solves for those that a target size leaves open.
package modelspec

import (
	"math"
	"slices"

	pb "github.com/graphex/graphex/proto/graphex/v1"
	"github.com/graphex/graphex/shared/fault"
	"github.com/graphex/graphex/shared/levy"
	"github.com/graphex/graphex/shared/model"
	"github.com/graphex/graphex/shared/space"
)

// parameter is a real parameter of the model.
type parameter struct {
	name  string
	field func(*pb.Model) **float64
	// It lies from low to high. The solver searches the logarithm of its distance from origin.
	low, high, origin float64
}

var (
	size   = &parameter{"size", func(m *pb.Model) **float64 { return &m.Size }, 1e-100, 1e100, 0}
	sigma  = &parameter{"sigma", func(m *pb.Model) **float64 { return &m.Sigma }, -100, 0.999999, 1}
	tilt   = &parameter{"tilt", func(m *pb.Model) **float64 { return &m.Tilt }, 1e-30, 1e30, 0}
	gamma  = &parameter{"gamma", func(m *pb.Model) **float64 { return &m.Gamma }, 0, 1e4, 0}
	extent = &parameter{"extent", func(m *pb.Model) **float64 { return &m.Extent }, 1e-30, 1e30, 0}
	scale  = &parameter{"scale", func(m *pb.Model) **float64 { return &m.Scale }, 1e-30, 1e30, 0}

	parameters = []*parameter{size, sigma, tilt, gamma, extent, scale}
)

func (p *parameter) given(m *pb.Model) bool { return m != nil && *p.field(m) != nil }

func (p *parameter) set(m *pb.Model, value float64) { *p.field(m) = &value }

// Locations says where a model's nodes are.
type Locations int

// The kinds of location.
const (
	InBox Locations = iota
	AtSites
	Given
)

// Check refuses parameters and targets that are out of range, missing or beside the point.
func Check(m *pb.Model, target *pb.Target, locations Locations) error {
	for _, p := range parameters {
		if p.given(m) {
			if value := **p.field(m); !(p.low <= value && value <= p.high) {
				return fault.BadInput("--%s is %v: give a number from %v to %v", p.name, value, p.low, p.high)
			}
		}
	}
	if m != nil && m.Dim != nil && (m.GetDim() < 1 || m.GetDim() > 3) {
		return fault.BadInput("--dim is %d: give 1, 2 or 3", m.GetDim())
	}
	if locations != InBox && (extent.given(m) || m.GetDim() != 0) {
		return fault.BadInput("the file gives the locations: leave out --extent and --dim")
	}
	goals := goalsOf(target)
	if locations == Given {
		if len(goals) > 0 || size.given(m) || sigma.given(m) || tilt.given(m) {
			return fault.BadInput("the file gives the nodes and their weights: only --gamma and --scale apply")
		}
		return nil
	}
	return checkGoals(m, goals, locations)
}

func checkGoals(m *pb.Model, goals []goal, locations Locations) error {
	for _, g := range goals {
		if !(g.count > 0) || math.IsInf(g.count, 1) {
			return fault.BadInput("--%s is %v: give a positive number", g.name, g.count)
		}
	}
	if len(goals) == 2 && goals[1].count > 2*goals[0].count {
		return fault.BadInput("--nodes %v cannot be reached with --edges %v: every node has an edge, so there are at "+
			"most twice as many", goals[1].count, goals[0].count)
	}
	if len(goals) == 0 && !size.given(m) {
		return fault.BadInput("say how large the graph is, with --size, --nodes or --edges")
	}
	if len(open(m, locations)) < len(goals) {
		return fault.BadInput("too few parameters are left to solve for: for each of --nodes and --edges, " +
			"leave out one of --size, --extent, --sigma, --tilt and --gamma")
	}
	return nil
}

// open lists the parameters that can be solved for, in order of preference.
func open(m *pb.Model, locations Locations) []*parameter {
	flat := gamma.given(m) && m.GetGamma() == 0
	return slices.DeleteFunc([]*parameter{size, extent, sigma, tilt, gamma}, func(p *parameter) bool {
		return p.given(m) || p == extent && flat || (p == extent || p == gamma) && locations != InBox
	})
}

func fillIn(m *pb.Model, defaults map[*parameter]float64) {
	for p, value := range defaults {
		if !p.given(m) {
			p.set(m, value)
		}
	}
}

// Model is the mathematical form of a resolved model. Parameters that do not apply to it are 0.
func Model(m *pb.Model) model.Model {
	return model.Model{
		Size:    m.GetSize(),
		Weights: levy.GeneralisedGamma{Sigma: m.GetSigma(), Tilt: m.GetTilt()},
		Kernel:  space.Kernel{Gamma: m.GetGamma(), Scale: m.GetScale()},
		Extent:  m.GetExtent(),
		Dim:     int(m.GetDim()),
	}
}
