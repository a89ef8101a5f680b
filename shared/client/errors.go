package client

import (
	"context"
	"errors"
	"time"

	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/status"

	"github.com/graphex/graphex/shared/fault"
)

// Explain turns a gRPC status into the error that its coordinator met, and returns any other error as it is.
func Explain(err error) error {
	var carrier interface{ GRPCStatus() *status.Status }
	if !errors.As(err, &carrier) {
		return err
	}
	s := carrier.GRPCStatus()
	switch s.Code() {
	case codes.InvalidArgument, codes.NotFound, codes.AlreadyExists, codes.FailedPrecondition,
		codes.Unauthenticated, codes.PermissionDenied:
		return fault.BadInput("%s", s.Message())
	case codes.Canceled:
		return context.Canceled
	default:
		return errors.New(s.Message())
	}
}

// IsLoss reports whether a call failed because its coordinator was lost.
func IsLoss(err error) bool {
	return status.Code(err) == codes.Unavailable
}

var errSilent = status.Error(codes.Unavailable, "the coordinator has gone silent")

// Listen opens a stream and passes on each message until the stream or handle fails. A coordinator that freezes or
// is cut off closes nothing, so a stream that is quiet for [Silence] fails as if it had.
func Listen[M any](
	ctx context.Context, conn *Conn, open func(context.Context) (receive func() (M, error), err error), handle func(M) error,
) error {
	ctx, cancel := context.WithCancelCause(ctx)
	defer cancel(nil)
	watchdog := time.AfterFunc(Silence, func() {
		if conn.remote { // In-process, silence only means that the process was suspended.
			cancel(errSilent)
		}
	})
	defer watchdog.Stop()
	receive, err := open(ctx)
	for err == nil {
		var message M
		if message, err = receive(); err == nil {
			watchdog.Stop()
			err = handle(message)
			watchdog.Reset(Silence)
		}
	}
	if cause := context.Cause(ctx); IsLoss(cause) {
		return cause
	}
	return err
}
