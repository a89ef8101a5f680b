package blob

import (
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"sync"

	pb "github.com/graphex/graphex/proto/graphex/v1"
	"github.com/graphex/graphex/shared/fault"
	"github.com/graphex/graphex/shared/host"
)

// Dir is a [Store] in a directory that one process uses at a time.
//
// A new blob is readable at once but is not durable until [Dir.Keep]. In between it is pinned: no record
// names it yet, and [Dir.Sweep] must spare it.
type Dir struct {
	root string

	mu   sync.Mutex
	pins map[string]pin
}

const incoming = "incoming"

// OpenDir opens or creates a store, and drops the unfinished writes of its last user.
func OpenDir(root string) (*Dir, error) {
	if err := os.RemoveAll(filepath.Join(root, incoming)); err != nil {
		return nil, err
	}
	return &Dir{root: root, pins: map[string]pin{}}, os.MkdirAll(filepath.Join(root, incoming), 0o700)
}

// Put implements [Store].
func (d *Dir) Put(_ context.Context, write func(io.Writer) error) (*pb.Blob, error) {
	file, err := os.CreateTemp(filepath.Join(d.root, incoming), "")
	if err != nil {
		return nil, host.ExplainFullDisk(err)
	}
	defer func() { _, _ = file.Close(), os.Remove(file.Name()) }() // Neither is left to do after a success.
	digest := NewDigest()
	if err := errors.Join(write(io.MultiWriter(digest, file)), file.Close()); err != nil {
		return nil, host.ExplainFullDisk(err)
	}
	blob := digest.Blob()
	return blob, host.ExplainFullDisk(d.install(file.Name(), blob))
}

// Open implements [Store].
func (d *Dir) Open(_ context.Context, blob *pb.Blob) (io.ReadCloser, error) {
	file, err := d.open(blob)
	if err != nil {
		return nil, err
	}
	return verified{file, NewDigest(), blob.GetSha256()}, nil
}

// CopyTo appends a blob to a file inside the kernel where it can. It checks the size but not the hash.
func (d *Dir) CopyTo(_ context.Context, target *os.File, blob *pb.Blob) error {
	file, err := d.open(blob)
	if err != nil {
		return err
	}
	defer func() { _ = file.Close() }() // It is only read.
	size, err := io.Copy(target, file)
	if err == nil && size != blob.GetSize() {
		return fmt.Errorf("blob %s is damaged: %w", blob.GetSha256(), ErrDamaged)
	}
	return err
}

// Free returns the bytes that the store has room for.
func (d *Dir) Free() (int64, error) {
	return host.FreeDisk(d.root)
}

func (d *Dir) open(blob *pb.Blob) (*os.File, error) {
	if hash := blob.GetSha256(); len(hash) != 64 || strings.Trim(hash, "0123456789abcdef") != "" {
		return nil, fault.BadInput("%q is not a SHA-256 hash in lower-case hexadecimal", hash)
	}
	file, err := os.Open(d.path(blob))
	if errors.Is(err, fs.ErrNotExist) {
		return nil, fmt.Errorf("blob %s: %w", blob.GetSha256(), fs.ErrNotExist)
	}
	return file, err
}

func (d *Dir) path(blob *pb.Blob) string {
	return filepath.Join(d.root, blob.GetSha256())
}
