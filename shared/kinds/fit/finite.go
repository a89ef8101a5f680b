package fit

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	pb "github.com/graphex/graphex/proto/graphex/v1"
	"github.com/graphex/graphex/shared/fault"
	"github.com/graphex/graphex/shared/finite"
)

// The finite method needs some hundreds of sweeps for an effective draw, and more with more atoms.
const defaultAtomsPerNode, finiteMaxDraws = 10, 200_000

func checkMethod(spec *pb.FitSpec) error {
	isFinite := spec.GetMethod() == pb.Method_METHOD_FINITE
	switch {
	case pb.Method_name[int32(spec.GetMethod())] == "" || pb.Update_name[int32(spec.GetUpdate())] == "":
		return fault.BadInput("the method is %v and the update %v, and this graphex does not know both", spec.GetMethod(), spec.GetUpdate())
	case !isFinite && (spec.Atoms != nil || spec.GetUpdate() != pb.Update_UPDATE_UNSPECIFIED):
		return fault.BadInput("--atoms and --update belong to the finite method: add --method finite, or leave them out")
	case spec.Atoms != nil && (spec.GetAtoms() < 1 || spec.GetAtoms() > finite.MaxAtoms):
		return fault.BadInput("--atoms is %d: give more than the graph's nodes, and at most %d", spec.GetAtoms(), finite.MaxAtoms)
	}
	return nil
}

// chooseFinite returns the finite method's options, which it records in the result, or nil for the collapsed method.
func chooseFinite(spec *pb.FitSpec, result *pb.FitResult) (*finite.Options, error) {
	if spec.GetMethod() != pb.Method_METHOD_FINITE {
		return nil, nil
	}
	nodes, most := result.GetData().GetNodes(), int64(finite.MaxAtoms/defaultAtomsPerNode)
	if result.GetSpatial() {
		most = finite.MaxLocatedNodes
	}
	if nodes > most {
		return nil, fault.BadInput("the graph has %d nodes, and --method finite takes at most %d here: leave out --method", nodes, most)
	}
	result.Atoms = cmp.Or(spec.GetAtoms(), int32(defaultAtomsPerNode*nodes))
	if int64(result.GetAtoms()) <= nodes {
		return nil, fault.BadInput("--atoms is %d, and each of the graph's %d nodes takes one: give several times as many, "+
			"or leave it out for %d", result.GetAtoms(), nodes, defaultAtomsPerNode*nodes)
	}
	result.Notes = append(result.Notes, fmt.Sprintf("This is the finite approximation by %d atoms, which assumes that sigma is between 0 and 1.", result.GetAtoms()))
	return &finite.Options{Atoms: int(result.GetAtoms()), Hamiltonian: spec.GetUpdate() == pb.Update_UPDATE_HMC}, nil
}

// noteTruncation says when the finite model does not suit its own estimate of σ, in place of what an earlier review said.
func noteTruncation(result *pb.FitResult) {
	const (
		tooFew = "The atoms are too few for this graph, which biases sigma and the size. Raise --atoms, or leave out --method."
		dense  = "Sigma is close to 0, so the graph may be dense, which this method cannot show. Leave out --method."
	)
	if result.GetAtoms() == 0 {
		return
	}
	result.Notes = slices.DeleteFunc(result.Notes, func(note string) bool { return note == tooFew || note == dense })
	// The cut-off is about seen^(1/σ) times a leaf's weight, and so removes about seen^((1-σ)/σ) of the leaves.
	seen, sigma := float64(result.GetData().GetNodes())/float64(result.GetAtoms()), result.GetParameters().GetSigma()
	if seen > 0.25 || math.Pow(seen, 1/sigma.GetMedian()-1) > 0.01 {
		result.Notes = append(result.Notes, tooFew)
	}
	if sigma.GetMedian() < max(0.05, 2*sigma.GetSd()) {
		result.Notes = append(result.Notes, dense)
	}
}
