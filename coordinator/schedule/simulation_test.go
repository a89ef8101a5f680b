package schedule_test

import (
	"errors"
	"flag"
	"fmt"
	"maps"
	"math/rand/v2"
	"slices"
	"testing"
	"time"

	"github.com/graphex/graphex/coordinator/schedule"
	pb "github.com/graphex/graphex/proto/graphex/v1"
	"github.com/graphex/graphex/shared/job"
)

var schedules = flag.Int("schedules", 3000, "number of random schedules to simulate")

// Whatever happens, every job ends with the result of an undisturbed run, and deleting it leaves nothing.
// A failure names its seed, which `-run 'TestRandomSchedules/^SEED$'` replays.
func TestRandomSchedules(t *testing.T) {
	seen, ran := map[string]int{}, 0
	for seed := 0; seed < *schedules && !t.Failed(); seed++ {
		t.Run(fmt.Sprint(seed), func(t *testing.T) {
			s := newSimulation(t, uint64(seed), seen)
			for range 50 + s.random.IntN(600) {
				s.disturb()
			}
			s.settle()
			s.deleteAll()
			ran++
		})
	}
	t.Log(seen)
	for _, event := range []string{"crashes mid-batch", "lost workers", "repeats", "restored checkpoints", "exchanges", "lost blobs", "stragglers"} {
		if ran >= 1000 && seen[event] < ran/10 {
			t.Errorf("%d schedules had only %d %s", ran, seen[event], event)
		}
	}
}

type simulation struct {
	*testing.T
	*schedule.Scheduler
	random  *rand.Rand
	seen    map[string]int
	records *records
	// blobs says of each stored blob whether it is durable.
	blobs   map[string]bool
	pins    map[string]int
	damaged map[string]bool
	workers []*simWorker
	// heard repeats the reports of this term.
	heard []func()
	specs []*pb.JobSpec
	// accepted jobs have been stored, so their clients never submit them again.
	accepted map[string]bool
	// blameless schedules have neither failing tasks nor damage, so no job may fail.
	blameless bool
}

func newSimulation(t *testing.T, seed uint64, seen map[string]int) *simulation {
	s := &simulation{
		T: t, random: rand.New(rand.NewPCG(seed, 0)), seen: seen, records: newRecords(), blameless: seed%2 == 0,
		blobs: map[string]bool{}, pins: map[string]int{}, damaged: map[string]bool{}, accepted: map[string]bool{},
	}
	for i := range 1 + s.random.IntN(3) {
		shape := func() string {
			return fmt.Sprintf("%d/%d/%d", 1+s.random.IntN(6), pick(s, []int{0, 0, 0, 2, 4}), s.random.IntN(4))
		}
		s.specs = append(s.specs, toySpec(fmt.Sprint("job", i), 1+s.random.IntN(3), shape(), shape()))
	}
	s.Scheduler = s.records.load(s.ended)
	s.join()
	return s
}

func pick[T any](s *simulation, items []T) T { return items[s.random.IntN(len(items))] }

func idOf(spec *pb.JobSpec) string { return spec.GetFit().GetIdColumn() }

func (s *simulation) check(err error) {
	if err != nil {
		s.Fatal(err)
	}
}

// disturb applies one random event.
func (s *simulation) disturb() {
	s.records.now = s.records.now.Add(300 * time.Millisecond)
	switch w, n := pick(s, s.workers), s.random.IntN(1000); {
	case n < 780:
		s.work(w)
	case n < 840:
		s.commit(false)
	case n < 880:
		s.request(pick(s, s.specs))
	case n < 895:
		s.join()
	case n < 905:
		s.Leave(w.GetId())
		w.member = false
		s.seen["lost workers"]++
	case n < 911:
		s.commit(true)
	case n < 950 && len(s.heard) > 0:
		pick(s, s.heard)()
		s.seen["repeats"]++
	case n < 985:
		s.deliver()
		s.Tick()
		s.seen["stragglers"] += s.deliver()
	case s.blameless:
	case n < 994 && len(w.runs) > 0:
		r := pick(s, w.runs)
		s.end(w, r, failed(r.GetAttempt(), &pb.Failure{Message: "a passing fault"}))
	case len(s.blobs) > 0:
		name := pick(s, slices.Sorted(maps.Keys(s.blobs)))
		delete(s.blobs, name)
		s.damaged[name] = true
	}
	s.deliver()
}

func (s *simulation) work(w *simWorker) {
	for _, act := range []func(*simWorker){s.obey, s.compute, s.hear} {
		if s.random.IntN(4) > 0 {
			act(w)
		}
	}
}

func (s *simulation) join() {
	s.joinWith(1+s.random.IntN(3), 2+s.random.IntN(16))
}

func (s *simulation) joinWith(threads, memory int) {
	w := &pb.Worker{Id: fmt.Sprint("worker", s.random.Uint64()), Threads: int32(threads), Memory: int64(memory)}
	s.workers = slices.DeleteFunc(s.workers, func(w *simWorker) bool { return !w.member && !w.busy() })
	s.workers = append(s.workers, &simWorker{Worker: w, member: true})
	s.Join(w)
}

// deliver puts the scheduler's orders on the workers' streams, and returns how many there were.
func (s *simulation) deliver() int {
	orders := s.Orders()
	for _, order := range orders {
		i := slices.IndexFunc(s.workers, func(w *simWorker) bool { return w.member && w.GetId() == order.Worker })
		if i < 0 {
			s.Fatalf("an order for %s, which has left: %v", order.Worker, order.Message)
		}
		s.workers[i].orders = append(s.workers[i].orders, order.Message)
	}
	return len(orders)
}

// request is a client's next call about a job.
func (s *simulation) request(spec *pb.JobSpec) {
	id := idOf(spec)
	known, err := s.Job(id)
	switch n := s.random.IntN(12); {
	case err != nil && s.accepted[id]:
		s.Fatalf("%s is lost: %v", id, err)
	case err != nil || n < 4:
		s.check(s.Submit(id, withDraws(spec, job.Draws(spec)), 0))
	case n == 4:
		s.check(s.Cancel(id))
	case n == 5 && job.Ended(known):
		s.check(s.Delete(id))
		s.accepted[id] = false
	case n == 6 && known.GetExtendable():
		s.check(s.Extend(id, withDraws(spec, job.Draws(known.GetSpec())+1)))
	default:
		s.check(s.Resume(id))
	}
}

func withDraws(spec *pb.JobSpec, draws int64) *pb.JobSpec {
	return toySpec(idOf(spec), int(draws), spec.GetFit().GetColumns()...)
}

// settle stops the faults and adds a worker that can run anything. Clients resume what has stopped. No straggler is
// duplicated any more, since that could hide a lost task.
func (s *simulation) settle() {
	s.joinWith(1, 100)
	for rounds, waiting := 0, true; waiting; rounds++ {
		waiting = false
		for _, spec := range s.specs {
			waiting = !s.fetch(spec) || waiting
		}
		for s.deliver(); slices.ContainsFunc(s.workers, (*simWorker).busy); s.deliver() {
			s.work(pick(s, s.workers))
		}
		if rounds > 20 {
			s.Fatalf("idle workers, and these jobs: %v", s.Jobs())
		}
	}
}

// fetch reports whether a job has succeeded with all of its blobs, and otherwise helps it on.
func (s *simulation) fetch(spec *pb.JobSpec) bool {
	known, err := s.Job(idOf(spec))
	switch {
	case errors.Is(err, schedule.ErrNoJob):
		s.request(spec)
	case known.GetResult() == nil:
		s.check(s.Resume(idOf(spec)))
	default:
		return !s.discover(known.GetResult().GetFiles()[0].GetParts())
	}
	return false
}

func (s *simulation) deleteAll() {
	for _, spec := range s.specs {
		s.check(s.Delete(idOf(spec)))
	}
	clear(s.pins)
	s.commit(false)
	if len(s.records.jobs)+len(s.records.tasks)+len(s.blobs) > 0 {
		s.Errorf("deleted jobs left %v, %v and %v", s.records.jobs, s.records.tasks, s.blobs)
	}
	for _, w := range s.Workers() {
		if w.GetRunningTasks() != 0 {
			s.Errorf("an idle worker is shown as %v", w)
		}
	}
}

func (s *simulation) ended(j *pb.Job) {
	if j.GetFailure() != nil && s.blameless {
		s.Fatalf("a job failed through no fault of its own: %v", j)
	}
	if result := j.GetResult(); result != nil && result.GetFiles()[0].GetName() != undisturbed(j.GetSpec()) {
		s.Fatalf("a job has another result than an undisturbed run: %v", j)
	}
}
