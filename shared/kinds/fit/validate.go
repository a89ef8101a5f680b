package fit

import (
	"math"
	"slices"

	pb "github.com/graphex/graphex/proto/graphex/v1"
	"github.com/graphex/graphex/shared/fault"
	"github.com/graphex/graphex/shared/posterior"
)

const (
	maxChains = 64
	maxDraws  = 1_000_000
	maxGamma  = 1000

	maxNodeDraws = 10_000
)

// Validate implements [job.Kind].
func (Kind) Validate(job *pb.JobSpec) error {
	for _, check := range []func(*pb.FitSpec) error{checkInputs, checkLatent, checkCounts, checkTempering, checkKernel, checkPriors, checkMethod} {
		if err := check(job.GetFit()); err != nil {
			return err
		}
	}
	return nil
}

func checkInputs(spec *pb.FitSpec) error {
	if spec.GetEdges() == nil {
		return fault.BadInput("a fit needs an edge list: set edges")
	}
	if spec.GetLocations() != nil {
		return nil
	}
	needed := "locations: add --locations FILE"
	options := []option{
		{"--where", spec.Where != nil}, {"--id-column", spec.GetIdColumn() != ""},
		{"--drop-unlocated", spec.GetDropUnlocated()}, {"--infer-missing", spec.GetInferMissing()},
	}
	if spec.Dim == nil && !slices.ContainsFunc(options, option.isSet) {
		needed += " or --dim D"
		options = []option{
			{"--gamma", spec.GetGamma() != 0}, {"--scale", spec.Scale != nil}, {"--sites", spec.Sites != nil},
			{"a prior for gamma", spec.GetPriors().GetGamma() != nil}, {"a prior for scale", spec.GetPriors().GetScale() != nil},
		}
	}
	if k := slices.IndexFunc(options, option.isSet); k >= 0 {
		return fault.BadInput("%s needs %s, or leave it out", options[k].name, needed)
	}
	return nil
}

type option struct {
	name string
	set  bool
}

func (o option) isSet() bool { return o.set }

func checkCounts(spec *pb.FitSpec) error {
	for _, count := range []struct {
		name  string
		value *int32
		most  int32
	}{
		{"--chains", spec.Chains, maxChains}, {"--sites", spec.Sites, posterior.MaxSites},
		{"--draws", spec.Draws, maxDraws}, {"--max-draws", spec.MaxDraws, maxDraws},
		{"--node-draws", spec.NodeDraws, maxNodeDraws},
	} {
		if count.value != nil && (*count.value < 1 || *count.value > count.most) {
			return fault.BadInput("%s is %d: give a number from 1 to %d", count.name, *count.value, count.most)
		}
	}
	return nil
}

func checkKernel(spec *pb.FitSpec) error {
	priors := spec.GetPriors()
	switch gamma, scale := spec.GetGamma(), spec.GetScale(); {
	case !(gamma >= 0 && gamma <= maxGamma):
		return fault.BadInput("--gamma is %g: give a number from 0 to %d, or leave it out to estimate it", gamma, maxGamma)
	case spec.Scale != nil && !(scale > 0 && scale <= math.MaxFloat64):
		return fault.BadInput("--scale is %g: give a positive distance, or leave it out to estimate it", scale)
	case spec.Gamma != nil && priors.GetGamma() != nil:
		return fault.BadInput("gamma is both fixed and given a prior: leave out one of them")
	case spec.Scale != nil && priors.GetScale() != nil:
		return fault.BadInput("scale is both fixed and given a prior: leave out one of them")
	case ignoresSpace(spec) && (spec.Scale != nil || priors.GetScale() != nil || spec.Sites != nil):
		return fault.BadInput("--gamma 0 ignores distance, so a scale or sites mean nothing: leave them out")
	}
	return nil
}

func ignoresSpace(spec *pb.FitSpec) bool { return spec.Gamma != nil && spec.GetGamma() == 0 }

func checkPriors(spec *pb.FitSpec) error {
	const minSD, maxSD = 0.01, 100
	for _, p := range Parameters {
		prior, maxMean := p.Prior(spec.GetPriors()), 50.0
		if p.Name == "sigma" || p.Name == "gamma" { // These are exponents themselves.
			maxMean = 5
		}
		if prior != nil && !(math.Abs(prior.GetMean()) <= maxMean && prior.GetSd() >= minSD && prior.GetSd() <= maxSD) {
			return fault.BadInput("the prior of %s has mean %g and sd %g: they are of a logarithm, so give a mean within ±%g and an sd from %g to %d",
				p.Name, prior.GetMean(), prior.GetSd(), maxMean, minSD, maxSD)
		}
	}
	return nil
}
