//go:build !linux

package host

func addressSpaceLeft() uint64 { return 0 }
