package durable

import (
	"errors"
	"io"
	"os"
	"path/filepath"

	"go.etcd.io/etcd/client/pkg/v3/fileutil"
)

// ErrLocked means that another process holds a directory.
var ErrLocked = fileutil.ErrLocked

// LockDir creates a directory for its owner alone and locks it until Close or the end of the process.
func LockDir(dir string) (io.Closer, error) {
	if err := os.MkdirAll(dir, 0o700); err != nil {
		return nil, err
	}
	path := filepath.Join(dir, "lock")
	lock, err := fileutil.TryLockFile(path, os.O_WRONLY|os.O_CREATE, 0o600)
	if err != nil {
		return nil, err
	}
	// The last holder may have removed the directory between our opening the file and locking it.
	held, _ := lock.Stat()
	if current, err := os.Stat(path); err != nil || !os.SameFile(held, current) {
		return nil, errors.Join(ErrLocked, lock.Close())
	}
	return lock, nil
}
