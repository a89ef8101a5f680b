package job

import (
	pb "github.com/graphex/graphex/proto/graphex/v1"
	"github.com/graphex/graphex/shared/fault"
)

// Catalogue finds the kind that runs a specification.
type Catalogue func(spec *pb.JobSpec) (Kind, error)

// KindName names the field of JobSpec.kind that is set, as in "sample". It is empty if none is.
func KindName(spec *pb.JobSpec) string {
	message := spec.ProtoReflect()
	if field := message.WhichOneof(message.Descriptor().Oneofs().ByName("kind")); field != nil {
		return string(field.Name())
	}
	return ""
}

// Validate refuses a specification that cannot run, without reading its inputs.
func (c Catalogue) Validate(spec *pb.JobSpec) (err error) {
	defer fault.Recover(&err)
	if spec.GetSeed() >= SeedLimit {
		return fault.BadInput("seed %d is too large: choose one below 2^53 (%d)", spec.GetSeed(), uint64(SeedLimit))
	}
	kind, err := c(spec)
	if err != nil {
		return err
	}
	return kind.Validate(spec)
}

// FileNames returns the names of a job's result files, as far as its kind can tell them beforehand.
func (c Catalogue) FileNames(spec *pb.JobSpec) []string {
	kind, _ := c(spec)
	if namer, ok := kind.(FileNamer); ok {
		return namer.FileNames(spec)
	}
	return nil
}
