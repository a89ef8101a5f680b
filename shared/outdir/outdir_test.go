package outdir

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"testing"

	pb "github.com/graphex/graphex/proto/graphex/v1"
	"github.com/graphex/graphex/shared/fault"
)

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func open(t *testing.T, root string) *Dir {
	t.Helper()
	d, err := Open(root)
	check(t, err)
	return d
}

func sampleOfSize(size float64) *pb.JobSpec {
	return &pb.JobSpec{Kind: &pb.JobSpec_Sample{Sample: &pb.SampleSpec{Model: &pb.Model{Size: &size}}}}
}

// In these tests a blob's name is its content.
func fileOf(name string, parts ...string) *pb.File {
	file := &pb.File{Name: name}
	for _, part := range parts {
		file.Parts = append(file.Parts, &pb.Blob{Sha256: part, Size: int64(len(part))})
	}
	return file
}

func fetchName(_ context.Context, target *os.File, part *pb.Blob) error {
	_, err := target.WriteString(part.GetSha256())
	return err
}

// install does what a command does with a job that has succeeded.
func install(t *testing.T, root string, spec *pb.JobSpec, fetch Fetch, files ...*pb.File) error {
	t.Helper()
	d := open(t, root)
	defer func() { check(t, d.Close()) }()
	if d.Holds(spec) {
		return nil
	}
	check(t, d.Claim(spec, nil, true))
	return d.Install(t.Context(), &pb.Job{Spec: spec, Result: &pb.JobResult{Files: files}}, fetch)
}

func wantContent(t *testing.T, root, name, want string) {
	t.Helper()
	if got, _ := os.ReadFile(filepath.Join(root, name)); string(got) != want {
		t.Errorf("%s holds %q, want %q", name, got, want)
	}
}

func TestStagingKeepsTheCommonPartsAndDropsTheRest(t *testing.T) {
	root, fetched := t.TempDir(), ""
	fetch := func(ctx context.Context, target *os.File, part *pb.Blob) error {
		fetched += part.GetSha256()
		if err := fetchName(ctx, target, part); err != nil || part.GetSha256() != "broken off" {
			return err
		}
		return os.ErrDeadlineExceeded
	}
	d, spec := open(t, root), sampleOfSize(1)
	check(t, d.Claim(spec, nil, false))
	if d.Stage(t.Context(), fileOf("f", "a", "stale", "broken off"), fetch) == nil {
		t.Error("a failed download went unnoticed")
	}
	fetched = ""
	check(t, d.Install(t.Context(), &pb.Job{Spec: spec, Result: &pb.JobResult{Files: []*pb.File{fileOf("f", "a", "b")}}}, fetch))
	check(t, d.Close())
	if wantContent(t, root, "f", "ab"); fetched != "b" {
		t.Errorf("fetched %q again", fetched)
	}
}

func TestInstallationThatIsCutShortShowsNoResultAndIsFinished(t *testing.T) {
	root := t.TempDir()
	check(t, install(t, root, sampleOfSize(1), fetchName, fileOf("a", "old"), fileOf("b", "old"), fileOf("gone", "old")))
	files := []*pb.File{fileOf("a", "new"), fileOf("b", "new"), fileOf("c", "new")}
	// The file "b" vanishes after it has been checked, so the renaming stops after "a".
	err := install(t, root, sampleOfSize(2), func(ctx context.Context, target *os.File, part *pb.Blob) error {
		if filepath.Base(target.Name()) == "c" {
			check(t, os.Remove(filepath.Join(filepath.Dir(target.Name()), "b")))
		}
		return fetchName(ctx, target, part)
	}, files...)
	if !errors.Is(err, os.ErrNotExist) {
		t.Fatalf("got %v", err)
	}
	wantContent(t, root, "a", "new")
	wantContent(t, root, resultFile, "")

	check(t, install(t, root, sampleOfSize(2), fetchName, files...))
	for name, want := range map[string]string{"a": "new", "b": "new", "c": "new", "gone": ""} {
		wantContent(t, root, name, want)
	}
}

func TestFileThatAppearsDuringTheJobIsSpared(t *testing.T) {
	for _, name := range []string{"f", resultFile} {
		root := t.TempDir()
		err := install(t, root, sampleOfSize(1), func(ctx context.Context, target *os.File, part *pb.Blob) error {
			check(t, os.WriteFile(filepath.Join(root, name), []byte("mine"), 0o600))
			return fetchName(ctx, target, part)
		}, fileOf("f", "theirs"))
		if wantContent(t, root, name, "mine"); !fault.IsBadInput(err) {
			t.Errorf("%s: %v", name, err)
		}
	}
}

func TestResultFilesStayInTheDirectory(t *testing.T) {
	for _, name := range []string{"../outside", "sub/file", ".graphex", ""} {
		if install(t, filepath.Join(t.TempDir(), "out"), sampleOfSize(1), fetchName, fileOf(name, "x")) == nil {
			t.Errorf("%q was installed", name)
		}
	}
}

// The directory testdata/format1 is never written again. It holds a sample of size 4, and the claim of one of size 30.
func TestOpensFormat1(t *testing.T) {
	root := t.TempDir()
	check(t, os.CopyFS(root, os.DirFS("testdata/format1")))
	d, finished, pending := open(t, root), sampleOfSize(4), sampleOfSize(30)
	finished.GetSample().Format, pending.GetSample().Format = pb.Format_FORMAT_CSV, pb.Format_FORMAT_CSV
	result, err := d.Result()
	if err != nil || !d.Holds(finished) || finished.GetSeed() != 8 || result.Figures.GetSample().GetEdges() != 4 {
		t.Errorf("result.json was read as %v: %v", result, err)
	}
	if d.Holds(pending) || d.Claim(pending, []string{"edges.csv"}, false) != nil || d.IsNew() || pending.GetSeed() != 7 {
		t.Errorf("job.json was read as %v", d.pending)
	}
	check(t, d.Close())
}
