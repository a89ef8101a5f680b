// Package jsonform renders protobuf messages as the JSON that R, Python and jq users expect.
//
// Names are snake_case, 64-bit integers are numbers, zeros are present, and NaN and infinities are null.
// Unset optional fields are left out. protojson reads the text back.
package jsonform

import (
	"bytes"
	"encoding/json"
	"math"

	"google.golang.org/protobuf/proto"
	"google.golang.org/protobuf/reflect/protoreflect"
	"google.golang.org/protobuf/types/known/timestamppb"
)

// Object is a JSON object that keeps its members in order.
type Object []Member

// Member is a name and a value that encoding/json accepts.
type Member struct {
	Name  string
	Value any
}

// Of returns a message's fields in the order of their declaration.
func Of(message proto.Message) Object {
	reflected := message.ProtoReflect()
	fields := reflected.Descriptor().Fields()
	object := Object{}
	for i := range fields.Len() {
		if field := fields.Get(i); !field.HasPresence() || reflected.Has(field) {
			object = append(object, Member{string(field.Name()), fieldValue(field, reflected.Get(field))})
		}
	}
	return object
}

// Text returns the object indented, with a final newline.
func (o Object) Text() []byte {
	text, err := json.MarshalIndent(o, "", "  ")
	if err != nil {
		panic(err) // Of yields only values that JSON can hold.
	}
	return append(text, '\n')
}

// MarshalJSON implements [json.Marshaler].
func (o Object) MarshalJSON() ([]byte, error) {
	members := make([][]byte, len(o))
	for i, member := range o {
		one, err := json.Marshal(map[string]any{member.Name: member.Value})
		if err != nil {
			return nil, err
		}
		members[i] = one[1 : len(one)-1]
	}
	return append(append([]byte{'{'}, bytes.Join(members, []byte{','})...), '}'), nil
}

func fieldValue(field protoreflect.FieldDescriptor, value protoreflect.Value) any {
	switch {
	case field.IsList():
		items := make([]any, value.List().Len())
		for i := range items {
			items[i] = singleValue(field, value.List().Get(i))
		}
		return items
	case field.IsMap():
		entries := map[string]any{}
		for key, entry := range value.Map().Range {
			entries[key.String()] = singleValue(field.MapValue(), entry)
		}
		return entries
	default:
		return singleValue(field, value)
	}
}

func singleValue(field protoreflect.FieldDescriptor, value protoreflect.Value) any {
	switch v := value.Interface().(type) {
	case protoreflect.Message:
		if timestamp, ok := v.Interface().(*timestamppb.Timestamp); ok {
			return timestamp.AsTime()
		}
		return Of(v.Interface())
	case protoreflect.EnumNumber:
		if named := field.Enum().Values().ByNumber(v); named != nil {
			return named.Name()
		}
	case float32, float64:
		if math.IsNaN(value.Float()) || math.IsInf(value.Float(), 0) {
			return nil
		}
	}
	return value.Interface()
}
