package job

import (
	"google.golang.org/protobuf/proto"
	"google.golang.org/protobuf/reflect/protopath"
	"google.golang.org/protobuf/reflect/protorange"
	"google.golang.org/protobuf/reflect/protoreflect"
)

// Find returns every message of type M inside message, in field order.
func Find[M proto.Message](message proto.Message) []M {
	var found []M
	collect := func(path protopath.Values) error {
		if inner, ok := path.Index(-1).Value.Interface().(protoreflect.Message); ok {
			if match, ok := inner.Interface().(M); ok {
				found = append(found, match)
			}
		}
		return nil
	}
	_ = protorange.Options{Stable: true}.Range(message.ProtoReflect(), collect, nil) // collect never fails.
	return found
}
