package sampler

import (
	"unsafe"

	"golang.org/x/sys/unix"
)

// makeLarge is make for an array that is read at random. Huge pages spare it most page faults and address misses.
func makeLarge[T any](length int) []T {
	const hugePage = 2 << 20
	array := make([]T, length)
	if size := length * int(unsafe.Sizeof(*new(T))); size >= hugePage {
		_ = unix.Madvise(unsafe.Slice((*byte)(unsafe.Pointer(&array[0])), size), unix.MADV_HUGEPAGE) // It is only advice.
	}
	return array
}
