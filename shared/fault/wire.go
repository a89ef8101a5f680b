package fault

import (
	"errors"
	"strings"

	pb "github.com/graphex/graphex/proto/graphex/v1"
)

// maxMessage keeps a failure small enough for an etcd record and a gRPC trailer.
const maxMessage = 4000

// Describe puts an error in the form that jobs and tasks report.
func Describe(err error) *pb.Failure {
	message := err.Error()
	message = strings.ToValidUTF8(message[:min(len(message), maxMessage)], "?")
	return &pb.Failure{Message: message, BadInput: IsBadInput(err)}
}

// Restore is the inverse of [Describe].
func Restore(failure *pb.Failure) error {
	if failure.GetBadInput() {
		return BadInput("%s", failure.GetMessage())
	}
	return errors.New(failure.GetMessage())
}
