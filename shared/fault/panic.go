package fault

import (
	"fmt"
	"runtime/debug"
)

// Recover is deferred to turn a panic into the function's error, so that one job's bug spares the others.
func Recover(err *error) {
	if cause := recover(); cause != nil {
		*err = fmt.Errorf("internal error, please report it: %v\n%s", cause, debug.Stack())
	}
}
