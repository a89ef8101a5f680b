package blob

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"time"

	pb "github.com/graphex/graphex/proto/graphex/v1"
	"github.com/graphex/graphex/shared/durable"
)

// pinLife bounds how long an upload waits for its job, and a lost task's output for nothing.
const pinLife = 24 * time.Hour

// pin counts the writers of one content that no record names yet.
type pin struct {
	count int
	since time.Time
}

// install gives a written file its name. A durable copy is never replaced by one that is not yet.
func (d *Dir) install(written string, blob *pb.Blob) error {
	d.mu.Lock()
	d.pins[blob.GetSha256()] = pin{d.pins[blob.GetSha256()].count + 1, time.Now()}
	d.mu.Unlock()
	if _, err := os.Stat(d.path(blob)); err == nil {
		if err := durable.SyncFile(written); err != nil {
			return err
		}
	}
	return os.Rename(written, d.path(blob))
}

// Pin checks that blobs are stored with the sizes claimed, and spares them until Keep.
func (d *Dir) Pin(blobs []*pb.Blob) error {
	d.mu.Lock()
	defer d.mu.Unlock()
	for _, blob := range blobs {
		file, err := d.open(blob)
		if err != nil {
			return err
		}
		info, err := file.Stat()
		if err := errors.Join(err, file.Close()); err != nil {
			return err
		}
		if info.Size() != blob.GetSize() {
			return fmt.Errorf("blob %s has %d bytes, not %d", blob.GetSha256(), info.Size(), blob.GetSize())
		}
		d.pins[blob.GetSha256()] = pin{max(d.pins[blob.GetSha256()].count, 1), time.Now()}
	}
	return nil
}

// Keep makes pinned blobs durable and unpins them. From now on only being listed as live spares them.
func (d *Dir) Keep(blobs []*pb.Blob) error {
	if len(blobs) == 0 {
		return nil
	}
	for _, blob := range blobs {
		// A blob is missing only if a sweep found that no job needs it any more.
		if err := durable.SyncFile(d.path(blob)); err != nil && !errors.Is(err, fs.ErrNotExist) {
			return err
		}
		d.mu.Lock()
		held := d.pins[blob.GetSha256()]
		d.pins[blob.GetSha256()] = pin{max(held.count-1, 0), held.since}
		d.mu.Unlock()
	}
	return durable.SyncDir(d.root)
}

// Sweep removes every blob that is neither pinned nor in live, a set of hashes.
func (d *Dir) Sweep(live map[string]bool) error {
	entries, err := os.ReadDir(d.root)
	for _, entry := range entries {
		if !entry.IsDir() && !live[entry.Name()] {
			err = errors.Join(err, d.removeUnpinned(entry.Name()))
		}
	}
	return err
}

func (d *Dir) removeUnpinned(hash string) error {
	d.mu.Lock()
	defer d.mu.Unlock()
	if held := d.pins[hash]; held.count > 0 && time.Since(held.since) < pinLife {
		return nil
	}
	delete(d.pins, hash)
	return os.Remove(filepath.Join(d.root, hash))
}
