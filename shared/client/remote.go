package client

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"net"
	"os"
	"strings"
	"time"

	"google.golang.org/grpc"
	healthpb "google.golang.org/grpc/health/grpc_health_v1"
	"google.golang.org/grpc/keepalive"
	"google.golang.org/grpc/status"

	pb "github.com/graphex/graphex/proto/graphex/v1"
	"github.com/graphex/graphex/shared/access"
	"github.com/graphex/graphex/shared/fault"
)

const (
	connectTimeout = 3 * time.Second
	retryInterval  = 250 * time.Millisecond
	// electionTime is ample for coordinators that answer to agree on a leader.
	electionTime = 20 * time.Second
)

var errStandby = errors.New("it is not the leader")

// Remote is a cluster across the network. It follows the leading coordinator.
type Remote struct {
	// Addresses is "HOST:PORT,HOST:PORT", or "@FILE" for a file that holds such a list and may change.
	Addresses string
	Token     access.Token
	// Patience is how long to wait for a first answer, and Loyalty how long for a leader that was lost.
	Patience, Loyalty time.Duration
	// Log hears when the leader cannot be found.
	Log *slog.Logger
}

// Do repeats an attempt, on whichever coordinator leads, until it ends for another reason than the loss of one.
func (r *Remote) Do(ctx context.Context, attempt Attempt) error {
	for patience := r.Patience; ; patience = r.Loyalty {
		conn, err := r.awaitLeader(ctx, patience)
		if err != nil {
			return err
		}
		err = conn.try(ctx, attempt)
		conn.Close()
		if !IsLoss(err) || ctx.Err() != nil {
			return Explain(err)
		}
		r.Log.Warn("lost the coordinator", "cause", Explain(err))
		pause(ctx)
	}
}

// Probe reports whether one of the coordinators leads. It fails if none answers.
func (r *Remote) Probe(ctx context.Context) (leading bool, err error) {
	conn, err := r.findLeader(ctx)
	if errors.Is(err, errStandby) {
		return false, nil
	}
	if err == nil {
		conn.Close()
	}
	return err == nil, err
}

func (r *Remote) awaitLeader(ctx context.Context, patience time.Duration) (*Conn, error) {
	for start, warned := time.Now(), false; ; pause(ctx) {
		conn, err := r.findLeader(ctx)
		if errors.Is(err, errStandby) {
			patience = max(patience, electionTime)
		}
		switch {
		case err == nil || fault.IsBadInput(err):
			return conn, err
		case ctx.Err() != nil:
			return nil, context.Cause(ctx)
		case time.Since(start) >= patience:
			return nil, fmt.Errorf("cannot reach a coordinator (%w); check that it is running and that --coordinator is its --listen", err)
		case !warned && time.Since(start) > time.Second:
			r.Log.Warn("waiting for a coordinator", "cause", err)
			warned = true
		}
	}
}

func pause(ctx context.Context) {
	select {
	case <-time.After(retryInterval):
	case <-ctx.Done():
	}
}

// findLeader asks every address at once, so that one that hangs delays nothing.
func (r *Remote) findLeader(ctx context.Context) (leader *Conn, err error) {
	addresses, err := r.addresses()
	ctx, cancel := context.WithTimeout(ctx, connectTimeout)
	defer cancel()
	type answer struct {
		conn *Conn
		err  error
	}
	answers := make(chan answer)
	for _, address := range addresses {
		go func() {
			conn, err := r.dialLeader(ctx, address)
			answers <- answer{conn, err}
		}()
	}
	for range addresses {
		switch a := <-answers; {
		case a.err != nil:
			err = errors.Join(err, a.err)
		case leader == nil:
			leader = a.conn
			cancel()
		default:
			a.conn.Close()
		}
	}
	if leader != nil {
		return leader, nil
	}
	return nil, err
}

func (r *Remote) addresses() ([]string, error) {
	list := r.Addresses
	if file, ok := strings.CutPrefix(list, "@"); ok {
		content, err := os.ReadFile(file)
		if err != nil {
			return nil, err
		}
		list = string(content)
	}
	addresses := strings.Split(list, ",")
	for i, address := range addresses {
		addresses[i] = strings.TrimSpace(address)
		if _, _, err := net.SplitHostPort(addresses[i]); err != nil {
			return nil, fault.BadInput("--coordinator %s: give HOST:PORT, several of those with commas, or @FILE", r.Addresses)
		}
	}
	return addresses, nil
}

func (r *Remote) dialLeader(ctx context.Context, address string) (*Conn, error) {
	pings := grpc.WithKeepaliveParams(keepalive.ClientParameters{Time: PingInterval, Timeout: Silence / 2})
	conn, err := Dial(address, append(r.Token.DialOptions(), pings)...)
	if err != nil {
		return nil, fault.BadInput("--coordinator %s: %w", address, err)
	}
	conn.remote = true
	request := &healthpb.HealthCheckRequest{Service: pb.JobService_ServiceDesc.ServiceName}
	health, err := healthpb.NewHealthClient(conn.grpc).Check(ctx, request)
	if health.GetStatus() == healthpb.HealthCheckResponse_SERVING {
		return conn, nil
	}
	conn.Close()
	switch message := status.Convert(err).Message(); {
	case err == nil:
		return nil, fmt.Errorf("%s: %w", address, errStandby)
	case strings.Contains(message, access.ErrImpostor.Error()): // gRPC keeps only the text of a handshake's error.
		return nil, fault.BadInput("%s: %w; use the token in that coordinator's --data", address, access.ErrImpostor)
	default:
		return nil, fmt.Errorf("%s: %s", address, message)
	}
}
