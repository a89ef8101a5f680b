// Package durable writes files that survive a crash, and locks directories.
package durable

import (
	"errors"
	"os"
	"path/filepath"
	"runtime"
)

// WriteFile replaces a file atomically and flushes it to disk. Its caller holds the directory's lock.
func WriteFile(path string, content []byte, mode os.FileMode) error {
	temporary := path + ".new"
	if err := os.WriteFile(temporary, content, mode); err != nil {
		return err
	}
	if err := SyncFile(temporary); err != nil {
		return err
	}
	if err := os.Rename(temporary, path); err != nil {
		return err
	}
	return SyncDir(filepath.Dir(path))
}

// SyncFile flushes a file's content to disk.
func SyncFile(path string) error {
	return sync(path, os.O_WRONLY)
}

// SyncDir flushes a directory's entries to disk.
func SyncDir(path string) error {
	if runtime.GOOS == "windows" {
		return nil // Windows cannot flush a directory.
	}
	return sync(path, os.O_RDONLY)
}

func sync(path string, flag int) error {
	file, err := os.OpenFile(path, flag, 0)
	if err != nil {
		return err
	}
	return errors.Join(file.Sync(), file.Close())
}
