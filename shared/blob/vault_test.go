package blob

import (
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"testing"
	"time"

	pb "github.com/graphex/graphex/proto/graphex/v1"
)

type testVault struct {
	*testing.T
	*Vault
	dir string
}

func newTestVault(t *testing.T) testVault {
	dir := t.TempDir()
	vault, err := OpenDir(dir)
	v := testVault{t, vault, dir}
	v.check(err)
	return v
}

func (v testVault) check(err error) {
	v.Helper()
	if err != nil {
		v.Fatal(err)
	}
}

func (v testVault) put(content string) *pb.Blob {
	blob, err := PutBytes(v.Context(), v, []byte(content))
	v.check(err)
	return blob
}

func TestSweepFreesOnlyWhatNothingNeeds(t *testing.T) {
	v := newTestVault(t)
	live, dead, again, awaited, forgotten := v.put("live"), v.put("dead"), v.put("again"), v.put("awaited"), v.put("forgotten")
	v.check(v.Keep(t.Context(), []*pb.Blob{live, dead, again}))
	v.pinned[forgotten.GetSha256()] = time.Now().Add(-2 * pinLife)
	v.check(errors.Join(v.SetLabel(t.Context(), "ours"), os.WriteFile(filepath.Join(v.dir, "notes.txt"), nil, 0o600)))

	unneeded, err := v.Unneeded(t.Context(), map[string]bool{live.GetSha256(): true})
	v.put("again") // It is written anew between the two halves of the sweep.
	v.check(errors.Join(err, v.Free(t.Context(), unneeded)))

	got, err := Dir(v.dir).List(t.Context())
	want := []string{live.GetSha256(), again.GetSha256(), awaited.GetSha256(), labelName, filepath.Base(v.spool), "notes.txt"}
	if slices.Sort(want); err != nil || !slices.Equal(got, want) {
		t.Errorf("left %v, want %v: %v", got, want, err)
	}
}

func TestFailedWriteStoresNothing(t *testing.T) {
	v := newTestVault(t)
	_, err := v.Put(t.Context(), func(w io.Writer) error {
		_, err := io.WriteString(w, "half")
		return errors.Join(err, io.ErrUnexpectedEOF)
	})
	blobs, _ := v.Unneeded(t.Context(), nil)
	spooled, _ := os.ReadDir(v.spool)
	if !errors.Is(err, io.ErrUnexpectedEOF) || len(blobs)+len(spooled) > 0 {
		t.Errorf("left %v and %v: %v", blobs, spooled, err)
	}
}

func TestDamageIsFoundAndMendedByWritingAgain(t *testing.T) {
	v := newTestVault(t)
	for _, damaged := range []string{"", "righ", "light", "righter"} {
		blob := v.put("right")
		v.check(Copy(t.Context(), io.Discard, v, blob))
		v.check(os.WriteFile(filepath.Join(v.dir, blob.GetSha256()), []byte(damaged), 0o600))
		if err := Copy(t.Context(), io.Discard, v, blob); !errors.Is(err, ErrDamaged) {
			t.Errorf("%q: %v", damaged, err)
		}
	}
}

func TestPinWantsTheClaimedSize(t *testing.T) {
	v := newTestVault(t)
	blob := v.put("input")
	v.check(v.Pin(t.Context(), blob))
	blob.Size--
	if err := v.Pin(t.Context(), blob); !errors.Is(err, fs.ErrNotExist) {
		t.Errorf("got %v", err)
	}
}
