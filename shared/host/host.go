// Package host tells what the machine lets this process use.
package host

import (
	"errors"
	"fmt"
	"syscall"

	"github.com/dustin/go-humanize"
)

// Size writes a number of bytes for a person, as in "1.5 GiB".
func Size(bytes int64) string {
	return humanize.IBytes(uint64(max(bytes, 0)))
}

// IsDiskFull reports whether a write failed for lack of space or quota.
func IsDiskFull(err error) bool {
	return errors.Is(err, errNoSpace) || errors.Is(err, syscall.EDQUOT) || errors.Is(err, syscall.EFBIG)
}

// ExplainFullDisk adds the remedy to an error from a full disk, and returns any other as it is.
func ExplainFullDisk(err error) error {
	if IsDiskFull(err) {
		return fmt.Errorf("the disk or quota is full (%w); free some space, then run the same command to resume", err)
	}
	return err
}
