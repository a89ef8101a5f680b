package durable

import (
	"errors"
	"io"
	"os"
	"path/filepath"
	"time"

	"go.etcd.io/etcd/client/pkg/v3/fileutil"
)

// ErrLocked means that another process holds a directory.
var ErrLocked = fileutil.ErrLocked

// AwaitDir is LockDir for a directory that others hold only briefly.
func AwaitDir(dir string) (io.Closer, error) {
	for {
		lock, err := LockDir(dir)
		if !errors.Is(err, ErrLocked) {
			return lock, err
		}
		time.Sleep(10 * time.Millisecond)
	}
}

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
