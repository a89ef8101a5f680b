package coordinator

import (
	"context"
	"errors"
	"io/fs"
	"strings"

	middleware "github.com/grpc-ecosystem/go-grpc-middleware/v2"
	"google.golang.org/grpc"
	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/status"

	"github.com/graphex/graphex/coordinator/ledger"
	"github.com/graphex/graphex/coordinator/schedule"
	"github.com/graphex/graphex/shared/blob"
	"github.com/graphex/graphex/shared/fault"
	"github.com/graphex/graphex/shared/host"
)

func (s *Server) interceptUnary(
	ctx context.Context, request any, info *grpc.UnaryServerInfo, next grpc.UnaryHandler,
) (response any, err error) {
	err = s.serve(ctx, info.FullMethod, func(ctx context.Context) (err error) {
		response, err = next(ctx, request)
		return err
	})
	return response, err
}

func (s *Server) interceptStream(service any, stream grpc.ServerStream, info *grpc.StreamServerInfo, next grpc.StreamHandler) error {
	return s.serve(stream.Context(), info.FullMethod, func(ctx context.Context) error {
		return next(service, &middleware.WrappedServerStream{ServerStream: stream, WrappedContext: ctx})
	})
}

// serve gives a call the current term, and is the one place where errors become statuses.
func (s *Server) serve(ctx context.Context, method string, handle func(context.Context) error) (err error) {
	defer func() {
		if _, isStatus := status.FromError(err); !isStatus {
			err = status.Error(codeOf(err), fault.Describe(err).GetMessage())
		}
		s.events.calls.WithLabelValues(method, status.Code(err).String()).Inc()
	}()
	defer fault.Recover(&err)
	t := s.current.Load()
	if t == nil && strings.HasPrefix(method, "/graphex.") {
		return errNotLeading
	}
	return handle(context.WithValue(ctx, termKey{}, t))
}

func codeOf(err error) codes.Code {
	for cause, code := range map[error]codes.Code{
		errNotLeading:          codes.Unavailable,
		ledger.ErrLeaseEnded:   codes.Unavailable,
		blob.ErrUnavailable:    codes.Unavailable,
		schedule.ErrNoJob:      codes.NotFound,
		fs.ErrNotExist:         codes.NotFound,
		schedule.ErrOtherJob:   codes.AlreadyExists,
		schedule.ErrWrongState: codes.FailedPrecondition,
		blob.ErrDamaged:        codes.DataLoss,
	} {
		if errors.Is(err, cause) {
			return code
		}
	}
	switch {
	case fault.IsBadInput(err):
		return codes.InvalidArgument
	case host.IsDiskFull(err):
		return codes.ResourceExhausted
	default:
		return status.FromContextError(err).Code()
	}
}
