package outdir

import (
	"context"
	"fmt"
	"io"
	"os"

	"google.golang.org/protobuf/proto"

	pb "github.com/graphex/graphex/proto/graphex/v1"
	"github.com/graphex/graphex/shared/blob"
	"github.com/graphex/graphex/shared/durable"
	"github.com/graphex/graphex/shared/fault"
	"github.com/graphex/graphex/shared/host"
)

// stagedFile is a result file that is not yet in its place.
type stagedFile struct {
	*os.File
	parts []*pb.Blob
}

// Fetch appends a blob to a file.
type Fetch func(ctx context.Context, target *os.File, part *pb.Blob) error

// FetchFrom fetches from a store, which verifies the bytes.
func FetchFrom(store blob.Store) Fetch {
	return func(ctx context.Context, target *os.File, part *pb.Blob) error {
		content, err := store.Open(ctx, part)
		if err != nil {
			return err
		}
		defer content.Close()
		_, err = io.CopyBuffer(struct{ io.Writer }{target}, content, make([]byte, blob.ChunkSize))
		return err
	}
}

// CheckRoom refuses results that the disk cannot hold.
func (d *Dir) CheckRoom(size int64) error {
	if free, err := host.FreeDisk(d.root); err == nil && len(d.staged) == 0 && size > free {
		return fault.BadInput("the results need about %s and %s has %s free: free some space, or choose another --out",
			host.Size(size), d.root, host.Size(free))
	}
	return nil
}

// Stage makes a hidden file hold the given parts. It keeps those that it has already, so it can be called again
// as a file grows, or after a failure.
func (d *Dir) Stage(ctx context.Context, file *pb.File, fetch Fetch) error {
	staged, err := d.openStaged(file.GetName())
	if err != nil {
		return host.ExplainFullDisk(err)
	}
	parts, kept := file.GetParts(), 0
	for kept < min(len(parts), len(staged.parts)) && proto.Equal(parts[kept], staged.parts[kept]) {
		kept++
	}
	staged.parts = staged.parts[:kept]
	if _, err := staged.Seek(sizeOf(staged.parts), io.SeekStart); err != nil {
		return err
	}
	for _, part := range parts[kept:] {
		if err := fetch(ctx, staged.File, part); err != nil {
			return host.ExplainFullDisk(err)
		}
		staged.parts = append(staged.parts, part)
		durable.StartSync(staged.File)
	}
	return staged.Truncate(sizeOf(parts))
}

func (d *Dir) openStaged(name string) (*stagedFile, error) {
	if staged := d.staged[name]; staged != nil {
		return staged, nil
	}
	if !isPlainName(name) {
		return nil, fmt.Errorf("the coordinator named a result file %q", name)
	}
	if err := os.MkdirAll(d.path(hiddenDir, "staging"), 0o700); err != nil {
		return nil, err
	}
	file, err := os.Create(d.path(hiddenDir, "staging", name))
	if err != nil {
		return nil, err
	}
	d.staged[name] = &stagedFile{File: file}
	return d.staged[name], nil
}

func sizeOf(parts []*pb.Blob) (size int64) {
	for _, part := range parts {
		size += part.GetSize()
	}
	return size
}
