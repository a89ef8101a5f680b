package modelspec

import (
	"math"
	"strings"
	"testing"

	"google.golang.org/protobuf/encoding/prototext"
	"google.golang.org/protobuf/proto"

	pb "github.com/graphex/graphex/proto/graphex/v1"
	"github.com/graphex/graphex/shared/fault"
	"github.com/graphex/graphex/shared/theory"
)

func parse(t *testing.T, model, target string) (*pb.Model, *pb.Target) {
	t.Helper()
	spec := new(pb.SampleSpec)
	if err := prototext.Unmarshal([]byte("model {"+model+"} target {"+target+"}"), spec); err != nil {
		t.Fatal(err)
	}
	return spec.GetModel(), spec.GetTarget()
}

func TestTargetsAreMetAndGivenParametersKept(t *testing.T) {
	for _, c := range [][2]string{
		{"", "nodes: 1e6 edges: 1e7"},
		{"dim: 1", "nodes: 1000 edges: 1e5"},      // Too dense for any extent at the default σ.
		{"sigma: 0.2", "nodes: 1.5e4 edges: 2e6"}, // No parameter reaches it alone.
		{"gamma: 0", "nodes: 1e5 edges: 2e5"},
		{"sigma: -1 dim: 3", "nodes: 5000"},
		{"sigma: 0.9", "edges: 12"},
		{"size: 500 dim: 1", "edges: 3000"},
		{"size: 500 dim: 1", "nodes: 3000 edges: 9000"},
		{"size: 80 sigma: 0.2 tilt: 1.5 extent: 5 dim: 1", "edges: 1390.954"},
	} {
		given, target := parse(t, c[0], c[1])
		m, _, err := Resolve(given, target, nil)
		if err != nil {
			t.Fatalf("%v: %v", c, err)
		}
		for _, g := range goalsOf(target) {
			if got := g.of(theory.Expect(Model(m))); math.Abs(got/g.count-1) > 1e-6 {
				t.Errorf("%v: %v gives %v %s", c, m, got, g.name)
			}
		}
		kept := proto.CloneOf(m)
		if proto.Merge(kept, given); !proto.Equal(kept, m) {
			t.Errorf("%v: became %v", c, m)
		}
	}
}

func TestBadModelsAreRefusedWithTheirCause(t *testing.T) {
	for _, c := range [][3]string{
		{"size: nan", "", "--size is NaN"},
		{"size: 5 sigma: 1", "", "--sigma is 1"},
		{"size: 5 tilt: 0", "", "--tilt is 0"},
		{"size: 5 gamma: -1", "", "--gamma is -1"},
		{"size: 5 extent: inf", "", "--extent is +Inf"},
		{"size: 5 dim: 0", "", "--dim is 0"},
		{"", "nodes: -3", "--nodes is -3"},
		{"sigma: 0.5", "", "--size, --nodes or --edges"},
		{"size: 5 sigma: 0.5 tilt: 1 gamma: 0", "nodes: 10", "too few parameters"},
		{"dim: 1", "nodes: 10 edges: 1e6", "--nodes 10 cannot be reached with those edges"},
		{"dim: 1", "nodes: 1000 edges: 10", "cannot be reached"},
		{"size: 1e100 sigma: -100 tilt: 1e-30", "", "overflow"},
	} {
		given, target := parse(t, c[0], c[1])
		if _, _, err := Resolve(given, target, nil); !fault.IsBadInput(err) || !strings.Contains(err.Error(), c[2]) {
			t.Errorf("%v: got %v", c, err)
		}
	}
}
