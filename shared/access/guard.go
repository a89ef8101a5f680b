package access

import (
	"context"
	"crypto/subtle"
	"crypto/tls"
	"slices"
	"strings"
	"time"

	"google.golang.org/grpc"
	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/credentials"
	"google.golang.org/grpc/metadata"
	"google.golang.org/grpc/status"

	pb "github.com/graphex/graphex/proto/graphex/v1"
	"github.com/graphex/graphex/shared/fault"
)

var workerMethods = []string{
	pb.WorkerService_Work_FullMethodName,
	pb.BlobService_UploadBlob_FullMethodName,
	pb.BlobService_DownloadBlob_FullMethodName,
}

// ServerOptions make a server speak TLS, and ask for a token on every call but a health check.
// A user's own certificate, if there is one, is shown to callers that ask for any other name than [ServerName].
func (a *Authority) ServerOptions(certFile, keyFile string) ([]grpc.ServerOption, error) {
	certificate, err := a.serverCertificate()
	if err != nil {
		return nil, err
	}
	config := &tls.Config{MinVersion: tls.VersionTLS12, Certificates: []tls.Certificate{certificate}}
	if certFile != "" {
		own, err := tls.LoadX509KeyPair(certFile, keyFile)
		if err != nil {
			return nil, fault.BadInput("cannot use --tls-cert and --tls-key: %w", err)
		}
		config.Certificates = []tls.Certificate{own, certificate}
		config.GetCertificate = func(hello *tls.ClientHelloInfo) (*tls.Certificate, error) {
			if hello.ServerName == ServerName {
				return &certificate, nil
			}
			return &own, nil
		}
	}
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
			return next(service, &guardedStream{stream, a, info.FullMethod, time.Now()})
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

func (a *Authority) lists(file, shown string) bool {
	return slices.ContainsFunc(a.tokens(file), func(token string) bool {
		return subtle.ConstantTimeCompare([]byte(token), []byte(shown)) == 1
	})
}

// guardedStream checks its token again now and then, so that retiring one ends the streams that it opened.
type guardedStream struct {
	grpc.ServerStream
	authority *Authority
	method    string
	checked   time.Time
}

// SendMsg is enough, since a long stream gets a message every few seconds.
func (s *guardedStream) SendMsg(message any) error {
	const interval = 5 * time.Second
	if time.Since(s.checked) > interval {
		if s.checked = time.Now(); s.authority.admit(s.Context(), s.method) != nil {
			return status.Error(codes.Unavailable, "the token was retired") // The caller may have a new one by now.
		}
	}
	return s.ServerStream.SendMsg(message)
}
