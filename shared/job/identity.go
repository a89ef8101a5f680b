package job

import (
	"math/rand/v2"
	"strings"

	"google.golang.org/protobuf/proto"
	"google.golang.org/protobuf/reflect/protoreflect"

	pb "github.com/graphex/graphex/proto/graphex/v1"
)

// SeedLimit bounds seeds, so that R and JSON readers, which hold numbers as doubles, keep them exactly.
const SeedLimit = 1 << 53

// FreshSeed draws a seed for a specification that has none.
func FreshSeed() uint64 {
	return rand.Uint64N(SeedLimit)
}

// Same reports whether two specifications are one job: equal apart from draws and the names of inputs.
// A seed that is omitted from asked matches any.
func Same(asked, known *pb.JobSpec) bool {
	asked, known = identity(asked), identity(known)
	if asked.Seed == nil {
		known.Seed = nil
	}
	return proto.Equal(asked, known)
}

func identity(spec *pb.JobSpec) *pb.JobSpec {
	spec = proto.CloneOf(spec)
	for _, input := range Find[*pb.Input](spec) {
		input.Name = ""
	}
	if kind, draws := drawsField(spec); draws != nil {
		kind.Clear(draws)
	}
	return spec
}

// Draws returns how far a specification asks its job to run, or 0 if it leaves that to the job.
func Draws(spec *pb.JobSpec) int64 {
	if kind, draws := drawsField(spec); draws != nil {
		return kind.Get(draws).Int()
	}
	return 0
}

// LeadsTo reports whether finishing a running job does no more than is asked of it now.
func LeadsTo(running, asked *pb.JobSpec) bool {
	return Draws(running) == Draws(asked) || 0 < Draws(running) && Draws(running) < Draws(asked)
}

// SetDraws changes how far a specification asks its job to run, and reports whether its kind has draws.
func SetDraws(spec *pb.JobSpec, count int32) bool {
	kind, draws := drawsField(spec)
	if draws != nil {
		kind.Set(draws, protoreflect.ValueOfInt32(count))
	}
	return draws != nil
}

func drawsField(spec *pb.JobSpec) (protoreflect.Message, protoreflect.FieldDescriptor) {
	message := spec.ProtoReflect()
	field := message.Descriptor().Fields().ByName(protoreflect.Name(KindName(spec)))
	if field == nil {
		return nil, nil
	}
	return message.Get(field).Message(), field.Message().Fields().ByName("draws")
}

// Ended reports whether a job has succeeded, failed or been cancelled.
func Ended(job *pb.Job) bool {
	return job.GetEndTime() != nil
}

// StateName is a state as people and metrics call it, such as "running".
func StateName(state pb.Job_State) string {
	return strings.ToLower(strings.TrimPrefix(state.String(), "STATE_"))
}
