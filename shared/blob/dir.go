package blob

import (
	"context"
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/graphex/graphex/shared/durable"
)

// Dir is a [Backend] in a directory.
type Dir string

// OpenDir returns a vault in a directory, which it creates for its owner alone.
func OpenDir(root string) (*Vault, error) {
	return NewVault(Dir(root), root)
}

func (d Dir) path(name string) string { return filepath.Join(string(d), name) }

// Install implements [Backend]. A durable copy is never replaced by one that is not yet.
func (d Dir) Install(_ context.Context, name, file string) error {
	if _, err := os.Stat(d.path(name)); err == nil {
		if err := durable.SyncFile(file); err != nil {
			return err
		}
	}
	return os.Rename(file, d.path(name))
}

// Sync implements [Backend].
func (d Dir) Sync(_ context.Context, names []string) error {
	for _, name := range names {
		if err := durable.SyncFile(d.path(name)); err != nil && !errors.Is(err, fs.ErrNotExist) {
			return err
		}
	}
	return durable.SyncDir(string(d))
}

// Open implements [Backend].
func (d Dir) Open(_ context.Context, name string) (io.ReadCloser, error) {
	return os.Open(d.path(name))
}

// Size implements [Backend].
func (d Dir) Size(_ context.Context, name string) (int64, error) {
	info, err := os.Stat(d.path(name))
	if err != nil {
		return 0, err
	}
	return info.Size(), nil
}

// Remove implements [Backend].
func (d Dir) Remove(_ context.Context, name string) error {
	return os.RemoveAll(d.path(name))
}

// List implements [Backend].
func (d Dir) List(context.Context) (names []string, err error) {
	entries, err := os.ReadDir(string(d))
	for _, entry := range entries {
		names = append(names, entry.Name())
	}
	return names, err
}
