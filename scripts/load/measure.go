//go:build unix

package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"runtime/metrics"
	"runtime/pprof"
	"syscall"
	"time"

	"github.com/prometheus/client_golang/prometheus"

	pb "github.com/graphex/graphex/proto/graphex/v1"
	"github.com/graphex/graphex/shared/client"
	"github.com/graphex/graphex/shared/host"
)

// mark is a moment in the job.
type mark struct {
	tasks float64
	when  time.Time
	cpu   time.Duration
}

func markAt(tasks float64) mark {
	var usage syscall.Rusage
	_ = syscall.Getrusage(syscall.RUSAGE_SELF, &usage) // It fails only for a bad argument.
	return mark{tasks, time.Now(), time.Duration(usage.Utime.Nano() + usage.Stime.Nano())}
}

func (m mark) since(earlier mark) (perSecond, microsecondsEach float64) {
	tasks := m.tasks - earlier.tasks
	return tasks / m.when.Sub(earlier.when).Seconds(), float64((m.cpu - earlier.cpu).Microseconds()) / tasks
}

// measure runs the job, and prints a row for each tenth of it.
func (l *load) measure(ctx context.Context, conn *client.Conn) error {
	if err := l.awaitWorkers(ctx, conn); err != nil {
		return err
	}
	if l.profile != "" {
		file, err := os.Create(l.profile)
		if err := errors.Join(err, pprof.StartCPUProfile(file)); err != nil {
			return err
		}
		defer pprof.StopCPUProfile()
	}
	start, total := markAt(0), float64(l.kind.tasks)
	submitted, err := conn.Jobs.SubmitJob(ctx, &pb.SubmitJobRequest{Spec: new(pb.JobSpec), RequestId: "load"})
	if err != nil {
		return err
	}
	fmt.Print("| Tasks | A second | CPU µs each | Live heap | Go memory | Embedded etcd's file |\n|--:|--:|--:|--:|--:|--:|\n")
	id, last, tenths := submitted.GetJob().GetId(), start, 0
	_, err = conn.Watch(ctx, id, func(update *pb.WatchJobResponse) error {
		if fraction := update.GetJob().GetProgress().GetFraction(); int(10*fraction) > tenths {
			now := markAt(fraction * total)
			l.printRow(now, last)
			last, tenths = now, int(10*fraction)
		}
		return nil
	})
	if err != nil {
		return err
	}
	// This returns only when etcd has every earlier change.
	if _, err := conn.Jobs.DeleteJob(ctx, &pb.DeleteJobRequest{Id: id}); err != nil {
		return err
	}
	rate, cpu := markAt(total).since(start)
	fmt.Printf("\n%d workers, %d tasks: %.0f committed a second, at %.0f µs of the coordinator's CPU each\n", l.workers, l.kind.tasks, rate, cpu)
	return printWrites(time.Since(start.when))
}

// printWrites tells what embedded etcd really stored. A record that changes again before its batch is written once,
// and not at all if its stage has ended meanwhile.
func printWrites(took time.Duration) error {
	families, err := prometheus.DefaultGatherer.Gather()
	for _, family := range families {
		if family.GetName() == "etcd_mvcc_put_total" {
			if writes := family.GetMetric()[0].GetCounter().GetValue(); writes > 0 {
				fmt.Printf("etcd stored %.0f records, %.0f a second\n", writes, writes/took.Seconds())
			}
		}
	}
	return err
}

func (l *load) printRow(now, last mark) {
	memory := []metrics.Sample{{Name: "/gc/heap/live:bytes"}, {Name: "/memory/classes/total:bytes"}, {Name: "/memory/classes/heap/released:bytes"}}
	metrics.Read(memory)
	bytes := func(i int) int64 { return int64(memory[i].Value.Uint64()) }
	stored := ""
	if file, err := os.Stat(filepath.Join(l.data, "etcd", "member", "snap", "db")); err == nil {
		stored = host.Size(file.Size())
	}
	rate, cpu := now.since(last)
	fmt.Printf("| %.0f | %.0f | %.0f | %s | %s | %s |\n", now.tasks, rate, cpu, host.Size(bytes(0)), host.Size(bytes(1)-bytes(2)), stored)
}

func (l *load) awaitWorkers(ctx context.Context, conn *client.Conn) error {
	for joined := 0; joined < l.workers; time.Sleep(200 * time.Millisecond) {
		joined = 0
		for request := (&pb.ListWorkersRequest{PageSize: 1000}); ; {
			page, err := conn.Workers.ListWorkers(ctx, request)
			if err != nil {
				return err
			}
			joined += len(page.GetWorkers())
			if request.PageToken = page.GetNextPageToken(); request.PageToken == "" {
				break
			}
		}
	}
	return nil
}
