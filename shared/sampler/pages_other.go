//go:build !linux

package sampler

func makeLarge[T any](length int) []T { return make([]T, length) }
