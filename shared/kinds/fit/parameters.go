package fit

import (
	"google.golang.org/protobuf/proto"
	"google.golang.org/protobuf/reflect/protoreflect"

	pb "github.com/graphex/graphex/proto/graphex/v1"
	"github.com/graphex/graphex/shared/posterior"
)

// Parameter ties a parameter of the sampler to the fields of that name in Priors and Estimates.
type Parameter struct {
	Name  string
	prior func(*posterior.Priors) *posterior.Prior
	value func(*posterior.State) float64
}

// Parameters are those that a fit can estimate, in the order of its output.
var Parameters = []Parameter{
	{"size", func(p *posterior.Priors) *posterior.Prior { return &p.Size }, (*posterior.State).Size},
	{"sigma", func(p *posterior.Priors) *posterior.Prior { return &p.Sigma }, func(s *posterior.State) float64 { return s.Measure.Sigma }},
	{"tilt", func(p *posterior.Priors) *posterior.Prior { return &p.Tilt }, func(s *posterior.State) float64 { return s.Measure.Tilt }},
	{"gamma", func(p *posterior.Priors) *posterior.Prior { return &p.Gamma }, func(s *posterior.State) float64 { return s.Kernel.Gamma }},
	{"scale", func(p *posterior.Priors) *posterior.Prior { return &p.Scale }, func(s *posterior.State) float64 { return s.Kernel.Scale }},
}

// Prior returns the parameter's entry, or nil.
func (p Parameter) Prior(priors *pb.Priors) *pb.Prior { return get[*pb.Prior](priors, p.Name) }

// SetPrior fills in the parameter's entry.
func (p Parameter) SetPrior(priors *pb.Priors, prior *pb.Prior) { set(priors, p.Name, prior) }

// Estimate returns the parameter's entry, or nil if it was not estimated.
func (p Parameter) Estimate(result *pb.FitResult) *pb.Estimate {
	return get[*pb.Estimate](result.GetParameters(), p.Name)
}

// estimated returns the parameters that a fit estimates, which are those with a recorded prior.
func estimated(result *pb.FitResult) (parameters []Parameter) {
	for _, p := range Parameters {
		if p.Prior(result.GetPriors()) != nil {
			parameters = append(parameters, p)
		}
	}
	return parameters
}

func fieldNamed(message proto.Message, name string) protoreflect.FieldDescriptor {
	return message.ProtoReflect().Descriptor().Fields().ByName(protoreflect.Name(name))
}

func get[M proto.Message](message proto.Message, name string) M {
	value, _ := message.ProtoReflect().Get(fieldNamed(message, name)).Message().Interface().(M)
	return value
}

func set(message proto.Message, name string, value proto.Message) {
	message.ProtoReflect().Set(fieldNamed(message, name), protoreflect.ValueOfMessage(value.ProtoReflect()))
}
