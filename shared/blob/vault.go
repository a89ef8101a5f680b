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
	"time"

	pb "github.com/graphex/graphex/proto/graphex/v1"
	"github.com/graphex/graphex/shared/fault"
	"github.com/graphex/graphex/shared/host"
)

// Vault is the [Store] of a leading coordinator.
//
// A new blob is readable at once but is not durable until [Vault.Keep]. In between it is pinned: no record
// names it yet, and [Vault.Free] must spare it.
type Vault struct {
	backend Backend
	// spool holds blobs while they are written, before their names are known.
	spool string

	mu     sync.Mutex
	pinned map[string]time.Time
}

// NewVault spools below a local directory, which for a [Dir] is on its file system.
func NewVault(backend Backend, local string) (*Vault, error) {
	v := &Vault{backend: backend, spool: filepath.Join(local, "graphex-incoming"), pinned: map[string]time.Time{}}
	return v, os.MkdirAll(v.spool, 0o700)
}

// DropUnfinished removes the writes that an earlier leader left unfinished.
func (v *Vault) DropUnfinished() error {
	return errors.Join(os.RemoveAll(v.spool), os.MkdirAll(v.spool, 0o700))
}

// Put implements [Store].
func (v *Vault) Put(ctx context.Context, write func(io.Writer) error) (*pb.Blob, error) {
	digest := NewDigest()
	err := v.install(ctx, func(file io.Writer) (name string, err error) {
		if err = write(io.MultiWriter(digest, file)); err == nil {
			name = digest.Blob().GetSha256()
			v.pin(name)
		}
		return name, err
	})
	if err != nil {
		return nil, host.ExplainFullDisk(err)
	}
	return digest.Blob(), nil
}

func (v *Vault) install(ctx context.Context, write func(io.Writer) (name string, err error)) error {
	file, err := os.CreateTemp(v.spool, "")
	if err != nil {
		return err
	}
	defer func() { _, _ = file.Close(), os.Remove(file.Name()) }() // Either may have been done already.
	name, err := write(file)
	if err = errors.Join(err, file.Close()); err != nil {
		return err
	}
	return v.backend.Install(ctx, name, file.Name())
}

// Open implements [Store].
func (v *Vault) Open(ctx context.Context, blob *pb.Blob) (io.ReadCloser, error) {
	content, err := v.openUnchecked(ctx, blob)
	if err != nil {
		return nil, err
	}
	return verified{content, NewDigest(), blob.GetSha256()}, nil
}

func (v *Vault) openUnchecked(ctx context.Context, blob *pb.Blob) (io.ReadCloser, error) {
	if err := checkHash(blob); err != nil {
		return nil, err
	}
	content, err := v.backend.Open(ctx, blob.GetSha256())
	return content, withoutPath(blob, err)
}

// CopyTo appends a blob to a file inside the kernel where it can. It checks the size but not the hash.
func (v *Vault) CopyTo(ctx context.Context, target *os.File, blob *pb.Blob) error {
	content, err := v.openUnchecked(ctx, blob)
	if err != nil {
		return err
	}
	defer content.Close()
	size, err := io.Copy(target, content)
	if err == nil && size != blob.GetSize() {
		return fmt.Errorf("blob %s is damaged: %w", blob.GetSha256(), ErrDamaged)
	}
	return err
}

// Room returns the bytes that the local disk has free.
func (v *Vault) Room() (int64, error) {
	return host.FreeDisk(v.spool)
}

// IsLocal reports whether the blobs are on the disk that Room measures.
func (v *Vault) IsLocal() bool {
	_, local := v.backend.(Dir)
	return local
}

func isHash(name string) bool {
	return len(name) == 64 && strings.Trim(name, "0123456789abcdef") == ""
}

func checkHash(blob *pb.Blob) error {
	if !isHash(blob.GetSha256()) {
		return fault.BadInput("%.80q is not a SHA-256 hash in lower-case hexadecimal", blob.GetSha256())
	}
	return nil
}

func withoutPath(blob *pb.Blob, err error) error {
	if errors.Is(err, fs.ErrNotExist) {
		return fmt.Errorf("blob %s: %w", blob.GetSha256(), fs.ErrNotExist)
	}
	return err
}
