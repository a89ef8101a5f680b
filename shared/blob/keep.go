package blob

import (
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"slices"
	"time"

	pb "github.com/graphex/graphex/proto/graphex/v1"
	"github.com/graphex/graphex/shared/host"
)

// pinLife bounds how long an upload waits for its job, and a lost task's output for nothing.
const pinLife = time.Hour

func (v *Vault) pin(hash string) {
	v.mu.Lock()
	defer v.mu.Unlock()
	v.pinned[hash] = time.Now()
}

// Pin checks that a blob is stored with the size claimed, and spares it until Keep.
func (v *Vault) Pin(ctx context.Context, blob *pb.Blob) error {
	if err := checkHash(blob); err != nil {
		return err
	}
	size, err := v.backend.Size(ctx, blob.GetSha256())
	if err != nil {
		return withoutPath(blob, err)
	}
	if size != blob.GetSize() {
		return fmt.Errorf("blob %s of %d bytes: %w", blob.GetSha256(), blob.GetSize(), fs.ErrNotExist)
	}
	v.pin(blob.GetSha256())
	return nil
}

// Keep makes blobs durable and unpins them. From now on only being listed as live spares them.
func (v *Vault) Keep(ctx context.Context, blobs []*pb.Blob) error {
	var fresh []string
	v.mu.Lock()
	for _, blob := range blobs {
		if _, pinned := v.pinned[blob.GetSha256()]; pinned {
			fresh = append(fresh, blob.GetSha256())
		}
	}
	v.mu.Unlock()
	if len(fresh) == 0 {
		return nil
	}
	if err := v.backend.Sync(ctx, fresh); err != nil {
		return host.ExplainFullDisk(err)
	}
	v.mu.Lock()
	defer v.mu.Unlock()
	for _, hash := range fresh {
		delete(v.pinned, hash)
	}
	return nil
}

// Unneeded lists the blobs that are not in live, a set of hashes.
func (v *Vault) Unneeded(ctx context.Context, live map[string]bool) ([]string, error) {
	names, err := v.backend.List(ctx)
	return slices.DeleteFunc(names, func(name string) bool { return live[name] || !isHash(name) }), err
}

// Free removes those of some blobs that are not pinned.
func (v *Vault) Free(ctx context.Context, hashes []string) (err error) {
	for _, hash := range hashes {
		if err != nil {
			break // The next sweep tries again.
		}
		v.mu.Lock() // Held throughout, so that the same content written meanwhile is not lost.
		if since, pinned := v.pinned[hash]; !pinned || time.Since(since) > pinLife {
			delete(v.pinned, hash)
			err = v.backend.Remove(ctx, hash)
		}
		v.mu.Unlock()
	}
	return err
}

// IsLost reports whether an error says that a blob is damaged or gone.
func IsLost(err error) bool {
	return errors.Is(err, ErrDamaged) || errors.Is(err, fs.ErrNotExist)
}

// Discard removes a damaged blob.
func (v *Vault) Discard(ctx context.Context, blob *pb.Blob) error {
	return v.backend.Remove(ctx, blob.GetSha256())
}

const labelName = "graphex-cluster"

// Label returns the name of the cluster that the blobs belong to, or "" if there is none.
func (v *Vault) Label(ctx context.Context) (string, error) {
	content, err := v.backend.Open(ctx, labelName)
	if errors.Is(err, fs.ErrNotExist) {
		return "", nil
	}
	if err != nil {
		return "", err
	}
	defer content.Close()
	label, err := io.ReadAll(content)
	return string(label), err
}

// SetLabel durably names the cluster that the blobs belong to.
func (v *Vault) SetLabel(ctx context.Context, label string) error {
	err := v.install(ctx, func(file io.Writer) (string, error) {
		_, err := io.WriteString(file, label)
		return labelName, err
	})
	if err != nil {
		return err
	}
	return v.backend.Sync(ctx, []string{labelName})
}
