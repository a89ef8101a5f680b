package access

import (
	"context"
	"crypto/subtle"
	"crypto/tls"
	"os"
	"slices"
	"strings"

	"google.golang.org/grpc"
	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/credentials"
	"google.golang.org/grpc/metadata"
	"google.golang.org/grpc/status"

	pb "github.com/graphex/graphex/proto/graphex/v1"
)

var workerMethods = []string{
	pb.WorkerService_Work_FullMethodName,
	pb.BlobService_UploadBlob_FullMethodName,
	pb.BlobService_DownloadBlob_FullMethodName,
}

// ServerOptions make a server speak TLS, and ask for a token on every call but a health check.
func (a *Authority) ServerOptions() ([]grpc.ServerOption, error) {
	certificate, err := a.serverCertificate()
	if err != nil {
		return nil, err
	}
	config := &tls.Config{MinVersion: tls.VersionTLS12, Certificates: []tls.Certificate{certificate}}
	return []grpc.ServerOption{
		grpc.Creds(credentials.NewTLS(config)),
		grpc.ChainUnaryInterceptor(func(ctx context.Context, request any, info *grpc.UnaryServerInfo, next grpc.UnaryHandler) (any, error) {
			if err := a.admit(ctx, info.FullMethod); err != nil {
				return nil, err
			}
			return next(ctx, request)
		}),
		grpc.ChainStreamInterceptor(func(service any, stream grpc.ServerStream, info *grpc.StreamServerInfo, next grpc.StreamHandler) error {
			if err := a.admit(stream.Context(), info.FullMethod); err != nil {
				return err
			}
			return next(service, stream)
		}),
	}, nil
}

func (a *Authority) admit(ctx context.Context, method string) error {
	shown := strings.Join(metadata.ValueFromIncomingContext(ctx, "authorization"), "")
	shown = strings.TrimPrefix(shown, "Bearer ")
	switch {
	case strings.HasPrefix(method, "/grpc.health.v1.Health/"), a.lists(ClientTokenFile, shown):
		return nil
	case !a.lists(WorkerTokenFile, shown):
		return status.Error(codes.Unauthenticated, `the token is missing, wrong or retired: use the file "token" in the coordinator's --data`)
	case slices.Contains(workerMethods, method):
		return nil
	default:
		return status.Error(codes.PermissionDenied, `a worker's token cannot do this: use the file "token" in the coordinator's --data`)
	}
}

// lists reads the file on every call, so that a change to it holds at once.
func (a *Authority) lists(file, shown string) bool {
	content, _ := os.ReadFile(a.path(file)) // An unreadable file admits no one.
	return slices.ContainsFunc(strings.Fields(string(content)), func(token string) bool {
		return subtle.ConstantTimeCompare([]byte(token), []byte(shown)) == 1
	})
}
