package main

import (
	"context"
	"fmt"
	"log"
	"slices"
	"time"
)

// disturb plays rounds until the job has ended or met its quota of faults. A round begins only while the job runs.
func (t *trial) disturb(ctx context.Context, w workload, quota int, clientEnded func() bool) error {
	for goal := t.tally.during[w.name] + quota; t.tally.during[w.name] < goal; {
		r, over := t.dealer.peek(), false
		var seen sight
		err := await(ctx, "the job runs", func() bool {
			seen = t.stack.look(ctx)
			if r.timed && seen.running() {
				if !t.stack.whole(ctx, seen) {
					return false
				}
				seen = t.stack.look(ctx)
			}
			over = seen.ended() || clientEnded()
			return over || seen.running() && t.stack.busyWorker(seen) != nil
		})
		if err != nil || over {
			return err
		}
		t.dealer.discard()
		log.Printf("%s at %.0f%%:", w.name, 100*seen.job.GetProgress().GetFraction())
		if r.timed {
			err = t.playTimed(ctx, w, r.faults[0], seen)
		} else {
			err = t.play(ctx, w, r)
		}
		if err != nil {
			return err
		}
		sleep(ctx, t.share(r.rest))
	}
	return nil
}

func (t *trial) share(part float64) time.Duration {
	return time.Duration(part * float64(t.longest)).Round(100 * time.Millisecond)
}

func (t *trial) play(ctx context.Context, w workload, r round) error {
	var blows []blow
	for _, f := range r.faults {
		victims := t.stack.containers[f.role]
		if f.role == everything {
			victims = slices.Concat(t.stack.containers[worker], t.stack.containers[coordinator], t.stack.containers[etcd])
		} else {
			victims = slices.DeleteFunc(slices.Clone(victims), func(c *container) bool {
				return slices.ContainsFunc(blows, func(b blow) bool { return b.victim == c })
			})
			if len(victims) == 0 {
				continue
			}
			victims = victims[f.pick%len(victims):][:1]
		}
		for _, victim := range victims {
			blows = append(blows, blow{f.harm, victim})
		}
		t.tally.count(w, f)
		log.Printf("  %s of %s for %s", f.name, names(victims), t.share(r.length))
	}
	return strike(ctx, blows, func() error {
		sleep(ctx, t.share(r.length))
		return nil
	})
}

func names(victims []*container) string {
	if len(victims) > 1 {
		return string(everything)
	}
	return fmt.Sprintf("%s (%s)", victims[0].service, victims[0].id)
}

// playTimed measures from before the fault until the victim is out, and the others hold the job's tasks.
func (t *trial) playTimed(ctx context.Context, w workload, f fault, before sight) error {
	victim := before.leader
	if f.role == worker {
		victim = t.stack.busyWorker(before)
	}
	t.tally.count(w, f)
	start := time.Now()
	return strike(ctx, []blow{{f.harm, victim}}, func() error {
		err := await(ctx, "work resumes", func() bool {
			seen := t.stack.look(ctx)
			return seen.leader != victim && !seen.hasWorkerOn(victim) && (seen.running() || seen.ended())
		})
		took := time.Since(start)
		t.tally.time(f, took)
		log.Printf("  %s of %s: work resumed after %.1fs", f.name, names([]*container{victim}), took.Seconds())
		return err
	})
}
