package host

import (
	"cmp"
	"math"
	"os"
	"strconv"

	"github.com/KimMachineGun/automemlimit/memlimit"
	"github.com/pbnjay/memory"
)

// Memory returns the bytes that this process may use: the least of the machine's memory, its control
// group's limit, its Slurm allocation and the address space that ulimit leaves it.
func Memory() int64 {
	least := uint64(math.MaxInt64)
	group, _ := memlimit.FromCgroup() // It is 0 where there is no such limit.
	for _, limit := range []uint64{memory.TotalMemory(), group, addressSpaceLeft(), slurmMemory()} {
		if limit > 0 {
			least = min(least, limit)
		}
	}
	return int64(least)
}

func slurmMemory() uint64 {
	number := func(name string) uint64 {
		value, _ := strconv.ParseUint(os.Getenv(name), 10, 32) // It is 0 outside Slurm.
		return value
	}
	return cmp.Or(number("SLURM_MEM_PER_CPU")*max(1, number("SLURM_CPUS_PER_TASK")), number("SLURM_MEM_PER_NODE")) << 20
}
