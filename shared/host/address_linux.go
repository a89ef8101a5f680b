package host

import (
	"fmt"
	"os"

	"golang.org/x/sys/unix"
)

// addressSpaceLeft subtracts what the Go runtime has already reserved, which is over a gigabyte.
func addressSpaceLeft() uint64 {
	var limit unix.Rlimit
	if unix.Getrlimit(unix.RLIMIT_AS, &limit) != nil {
		return 0
	}
	var pages uint64
	statm, _ := os.ReadFile("/proc/self/statm") // Without it the whole limit counts.
	_, _ = fmt.Sscan(string(statm), &pages)
	return limit.Cur - min(pages*uint64(os.Getpagesize()), limit.Cur-1)
}
