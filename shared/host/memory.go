package host

import (
	"math"

	"github.com/KimMachineGun/automemlimit/memlimit"
	"github.com/pbnjay/memory"
)

// Memory returns the bytes that this process may use: the least of the machine's memory, its control
// group's limit and the address space that ulimit leaves it.
func Memory() int64 {
	least := uint64(math.MaxInt64)
	group, _ := memlimit.FromCgroup() // It is 0 where there is no such limit.
	for _, limit := range []uint64{memory.TotalMemory(), group, addressSpaceLeft()} {
		if limit > 0 {
			least = min(least, limit)
		}
	}
	return int64(least)
}
