package coordinator

import (
	"context"
	"errors"
	"sync/atomic"
	"time"

	"google.golang.org/grpc"
	"google.golang.org/grpc/health"
	healthpb "google.golang.org/grpc/health/grpc_health_v1"
	"google.golang.org/grpc/reflection"

	"github.com/graphex/graphex/coordinator/schedule"
	pb "github.com/graphex/graphex/proto/graphex/v1"
)

// Server is a coordinator's gRPC server. It answers health checks at all times, and other calls while it leads.
type Server struct {
	*grpc.Server

	health  *health.Server
	events  *events
	current atomic.Pointer[Term]
}

// NewServer returns a server that is not yet leading.
func NewServer(options ...grpc.ServerOption) *Server {
	s := &Server{health: health.NewServer(), events: newEvents()}
	s.Server = grpc.NewServer(append(options,
		grpc.ChainUnaryInterceptor(s.interceptUnary), grpc.ChainStreamInterceptor(s.interceptStream),
	)...)
	pb.RegisterJobServiceServer(s, jobService{})
	pb.RegisterWorkerServiceServer(s, workerService{})
	pb.RegisterBlobServiceServer(s, blobService{})
	healthpb.RegisterHealthServer(s, s.health)
	reflection.Register(s)
	s.setTerm(nil)
	return s
}

// Begin carries on from the ledger's records, and serves them until ctx ends. The caller runs [Term.KeepRecords].
func (s *Server) Begin(ctx context.Context, config Config) (*Term, error) {
	t, err := newTerm(ctx, config, s.events)
	if err != nil {
		return nil, err
	}
	s.setTerm(t)
	context.AfterFunc(ctx, func() { s.endTerm(t) })
	go t.Ledger.Compact(ctx)
	go func() {
		for t.sleep(time.Second) {
			t.update((*schedule.Scheduler).Tick)
		}
	}()
	return t, nil
}

func (s *Server) endTerm(t *Term) {
	if s.current.Load() == t {
		s.setTerm(nil)
	}
}

func (s *Server) setTerm(t *Term) {
	s.current.Store(t)
	leading := healthpb.HealthCheckResponse_SERVING
	if t == nil {
		leading = healthpb.HealthCheckResponse_NOT_SERVING
	}
	s.health.SetServingStatus(pb.JobService_ServiceDesc.ServiceName, leading)
}

var errNotLeading = errors.New("this coordinator is not the leader")

type termKey struct{}

// termOf is the term in which a call to one of Graphex's own services began.
func termOf(ctx context.Context) *Term {
	t, _ := ctx.Value(termKey{}).(*Term)
	return t
}
