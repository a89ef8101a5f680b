package fit

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"flag"
	"fmt"
	"io"
	"math"
	"os"
	"path/filepath"
	"slices"
	"testing"

	"google.golang.org/protobuf/proto"

	pb "github.com/graphex/graphex/proto/graphex/v1"
	"github.com/graphex/graphex/shared/blob"
	"github.com/graphex/graphex/shared/job"
	"github.com/graphex/graphex/shared/job/jobtest"
)

var writeFixture = flag.Bool("write-fixture", false, "add a fixture of the current format; a released one is never written again")

// storedChain is a chain's task at a checkpoint, halfway through its draws.
type storedChain struct {
	Plan, Problem, Checkpoint []byte
	// FirstSizes are its first draws of the size.
	FirstSizes []float64
}

func TestResumesStoredChains(t *testing.T) {
	if *writeFixture {
		runner := &jobtest.Runner{InterruptEvery: 1}
		ring := files{"a b\nb c\nc d\nd e\ne f\nf a\na c\na g\n", "id,x\na,0\nb,1\nc,2\nd,3\ne,2.5\nf,1\ng,4\n"}
		ring.fit(t, runner, recordingKind{}, &pb.FitSpec{Chains: new(int32(1)), Draws: new(int32(10)), Sites: new(int32(4))})
	}
	paths, _ := filepath.Glob("testdata/format*.json")
	if !slices.Contains(paths, filepath.FromSlash(currentFixture)) {
		t.Errorf("there is no %s: run with -write-fixture", currentFixture)
	}
	for _, path := range paths {
		env, plan := new(restoredEnv), new(pb.FitPlan)
		text, err := os.ReadFile(path)
		if err := errors.Join(err, json.Unmarshal(text, &env.storedChain), proto.Unmarshal(env.Plan, plan)); err != nil {
			t.Fatal(err)
		}
		var done record
		_, err = Kind{}.Run(t.Context(), &pb.JobSpec{Kind: &pb.JobSpec_Fit{Fit: new(pb.FitSpec)}}, job.Pack(plan), env)
		if err := errors.Join(err, decode(&env.output, done.parts()...)); err != nil {
			t.Fatalf("%s: %v", path, err)
		}
		sizes, likelihoods := done.traces[0], done.traces[len(done.traces)-1]
		// Gob leaves a renamed field zero without a word, and then the chain is far from where it was.
		if len(sizes) != 10 || !slices.Equal(sizes[:5], env.FirstSizes) || !(math.Abs(likelihoods[5]-likelihoods[4]) < 20) {
			t.Errorf("%s went on to the sizes %v and the log likelihoods %v", path, sizes, likelihoods)
		}
	}
}

// restoredEnv is a worker that has only a stored chain.
type restoredEnv struct {
	job.Env
	storedChain
	output bytes.Buffer
}

func (e *restoredEnv) Restored() []byte  { return e.storedChain.Checkpoint }
func (*restoredEnv) CheckpointDue() bool { return false }
func (*restoredEnv) Progress(float64)    {}
func (*restoredEnv) Spare(func()) bool   { return false }

func (*restoredEnv) Checkpoint(context.Context, []byte) error { return errors.ErrUnsupported }

func (*restoredEnv) Shared(_ string, build func(int) (any, error)) (any, error) { return build(1) }

func (e *restoredEnv) Open(context.Context, *pb.Blob) (io.ReadCloser, error) {
	return io.NopCloser(bytes.NewReader(e.Problem)), nil
}

func (e *restoredEnv) Put(_ context.Context, write func(io.Writer) error) (*pb.Blob, error) {
	return new(pb.Blob), write(&e.output)
}

var currentFixture = fmt.Sprintf("testdata/format%d.json", formatVersion)

// recordingKind writes the fixture when a chain is restored at its fifth draw.
type recordingKind struct{ Kind }

func (k recordingKind) Run(ctx context.Context, spec *pb.JobSpec, input *pb.Parcel, env job.Env) (*pb.Parcel, error) {
	var r record
	if env.Restored() != nil && decode(bytes.NewReader(env.Restored()), r.parts()...) == nil && len(r.traces[0]) == 5 && len(r.weights) > 0 {
		var problem bytes.Buffer
		plan, _ := job.Unpack[*pb.FitPlan](input) // Run meets any fault again.
		err := blob.Copy(ctx, &problem, env, plan.GetProblem())
		text, _ := json.MarshalIndent(storedChain{input.GetMessage().GetValue(), problem.Bytes(), env.Restored(), r.traces[0]}, "", "  ")
		if err := errors.Join(err, os.WriteFile(currentFixture, append(text, '\n'), 0o666)); err != nil {
			return nil, err
		}
	}
	return k.Kind.Run(ctx, spec, input, env)
}
