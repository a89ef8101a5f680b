package job

import (
	"fmt"

	"google.golang.org/protobuf/proto"
	"google.golang.org/protobuf/types/known/anypb"

	pb "github.com/graphex/graphex/proto/graphex/v1"
)

// Pack wraps a kind's message, listing every blob and piece of a result file found anywhere inside it.
func Pack(message proto.Message) *pb.Parcel {
	packed := new(anypb.Any)
	if err := anypb.MarshalFrom(packed, message, proto.MarshalOptions{Deterministic: true}); err != nil {
		panic(err) // Only invalid UTF-8 in a string field fails, and input text is validated when read.
	}
	return &pb.Parcel{Message: packed, Blobs: Find[*pb.Blob](message), Files: Find[*pb.File](message)}
}

// Unpack returns the message of a parcel, which must have type M.
func Unpack[M proto.Message](parcel *pb.Parcel) (M, error) {
	unpacked, err := parcel.GetMessage().UnmarshalNew()
	message, ok := unpacked.(M)
	if err == nil && !ok {
		err = fmt.Errorf("parcel holds %T, not %T", unpacked, message)
	}
	return message, err
}

// UnpackAll unpacks the outputs of a stage.
func UnpackAll[M proto.Message](parcels []*pb.Parcel) ([]M, error) {
	messages := make([]M, len(parcels))
	for i, parcel := range parcels {
		var err error
		if messages[i], err = Unpack[M](parcel); err != nil {
			return nil, err
		}
	}
	return messages, nil
}
