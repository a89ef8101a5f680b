// Package fault marks the errors that a user, not a retry, has to mend.
package fault

import (
	"errors"
	"fmt"
)

type badInputError struct{ error }

func (e badInputError) Unwrap() error { return e.error }

// BadInput is [fmt.Errorf] for a wrong parameter or file. The message names the cause and the remedy.
// Such an error is never retried, crosses gRPC as INVALID_ARGUMENT and exits with status 2.
func BadInput(format string, args ...any) error {
	return badInputError{fmt.Errorf(format, args...)}
}

// IsBadInput reports whether err wraps an error made by [BadInput].
func IsBadInput(err error) bool {
	return errors.As(err, new(badInputError))
}
