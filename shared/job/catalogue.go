package job

import (
	pb "github.com/graphex/graphex/proto/graphex/v1"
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
