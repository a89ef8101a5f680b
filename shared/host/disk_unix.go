//go:build unix

package host

import "golang.org/x/sys/unix"

const errNoSpace = unix.ENOSPC

// FreeDisk returns the bytes that this user can still write in dir.
func FreeDisk(dir string) (int64, error) {
	var stat unix.Statfs_t
	err := unix.Statfs(dir, &stat)
	return int64(stat.Bavail * uint64(stat.Bsize)), err
}
