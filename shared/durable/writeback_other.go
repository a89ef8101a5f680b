//go:build !linux

package durable

import "os"

// StartSync does nothing on this system.
func StartSync(*os.File) {}
