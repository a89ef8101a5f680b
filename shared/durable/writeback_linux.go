package durable

import (
	"os"

	"golang.org/x/sys/unix"
)

// StartSync begins to write a file to disk without waiting, so that a later Sync has little left to do.
func StartSync(file *os.File) {
	_ = unix.SyncFileRange(int(file.Fd()), 0, 0, unix.SYNC_FILE_RANGE_WRITE) // Sync reports any error.
}
