package main

import (
	"context"
	"slices"
	"time"

	pb "github.com/graphex/graphex/proto/graphex/v1"
	"github.com/graphex/graphex/shared/client"
)

// sight is what a leading coordinator says of its cluster. It has no leader if none answered.
type sight struct {
	leader  *container
	job     *pb.Job
	workers []*pb.Worker
}

// look asks the coordinators at once, since one may be frozen.
func (s *stack) look(ctx context.Context) sight {
	ctx, cancel := context.WithTimeout(ctx, 2*time.Second)
	defer cancel()
	sights := make(chan sight, len(s.addresses))
	for i := range s.addresses {
		go func() { sights <- s.ask(ctx, i) }()
	}
	for range s.addresses {
		select {
		case seen := <-sights:
			if seen.leader != nil {
				return seen
			}
		case <-ctx.Done():
		}
	}
	return sight{}
}

func (s *stack) ask(ctx context.Context, index int) (seen sight) {
	conn, err := client.Dial(s.addresses[index], s.token.DialOptions()...)
	if err != nil {
		return seen
	}
	defer conn.Close()
	jobs, err := conn.Jobs.ListJobs(ctx, &pb.ListJobsRequest{PageSize: 1})
	if err != nil {
		return seen
	}
	members, err := conn.Workers.ListWorkers(ctx, new(pb.ListWorkersRequest))
	if err != nil {
		return seen
	}
	seen = sight{leader: s.containers[coordinator][index], workers: members.GetWorkers()}
	if len(jobs.GetJobs()) > 0 {
		seen.job = jobs.GetJobs()[0]
	}
	return seen
}

func (s sight) running() bool { return s.job.GetState() == pb.Job_STATE_RUNNING }

func (s sight) ended() bool { return s.job.GetEndTime() != nil }

func (s sight) hasWorkerOn(c *container) bool {
	return slices.ContainsFunc(s.workers, func(w *pb.Worker) bool { return w.GetHost() == c.id })
}

// busyWorker is nil if there is none.
func (s *stack) busyWorker(seen sight) *container {
	for _, c := range s.containers[worker] {
		if slices.ContainsFunc(seen.workers, func(w *pb.Worker) bool { return w.GetHost() == c.id && w.GetRunningTasks() > 0 }) {
			return c
		}
	}
	return nil
}

// whole reports whether the last round has left nothing behind that would count against the next recovery.
func (s *stack) whole(ctx context.Context, seen sight) bool {
	if len(seen.workers) != workers {
		return false
	}
	for _, address := range s.addresses {
		if _, err := (&client.Remote{Addresses: address, Token: s.token}).Probe(ctx); err != nil {
			return false
		}
	}
	_, err := docker(ctx, "exec", s.containers[etcd][0].id, "etcdctl", "endpoint", "health", "--cluster", "--dial-timeout", "5s")
	return err == nil
}
