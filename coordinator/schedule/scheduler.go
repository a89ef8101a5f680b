// Package schedule decides which worker runs which task. It is a state machine without I/O.
//
// Each method applies one event. Its decisions collect until the caller takes them: [Scheduler.Orders] for
// workers and [Scheduler.Changes] for etcd. Orders need not wait for their changes to be committed, because
// tasks are pure: work that a crash forgets is done again, to the same bytes.
package schedule

import (
	"slices"
	"time"

	pb "github.com/graphex/graphex/proto/graphex/v1"
	"github.com/graphex/graphex/shared/job"
)

// Config is what a scheduler needs from outside.
type Config struct {
	Kinds job.Catalogue
	// Admit refuses a stage that the cluster has no room for.
	Admit func(*job.Stage) error
	// Now stamps records and tells stragglers. No result depends on it.
	Now func() time.Time
	// Ended hears of each job that ends.
	Ended func(*pb.Job)
}

// Scheduler holds every job and worker. It is not safe for concurrent use.
type Scheduler struct {
	config Config

	jobs    map[string]*jobState
	active  []*jobState // Those that have not ended, oldest first.
	workers []*worker   // In the order of joining.
	// reserved takes tasks only of jobs that hold none. It may be nil.
	reserved *worker
	held     map[uint64]*hold
	attempt  uint64 // The last number given.

	orders  []Order
	changed []*jobState
	deleted []string
}

// Order is a message for one worker.
type Order struct {
	Worker  string
	Message *pb.WorkResponse
}

// New returns a scheduler that carries on from the records of an earlier one. Their owners' streams ended
// with that coordinator, so every unfinished task waits for a worker.
func New(config Config, jobs []*pb.JobRecord, tasks []*pb.TaskRecord) *Scheduler {
	s := &Scheduler{config: config, jobs: map[string]*jobState{}, held: map[uint64]*hold{}}
	for _, record := range jobs {
		s.jobs[record.GetId()] = &jobState{JobRecord: record, tasks: make([]*task, record.GetStage().GetTasks())}
	}
	for _, record := range tasks {
		s.attempt = max(s.attempt, record.GetAttempt())
		// A crash can leave tasks of a stage that its job never reached, or has left.
		j := s.jobs[record.GetJobId()]
		if j != nil && record.GetStage() == j.GetStage().GetNumber() && int(record.GetIndex()) < len(j.tasks) {
			record.Owner = ""
			j.tasks[record.GetIndex()] = &task{TaskRecord: record, job: j}
		}
	}
	for _, record := range jobs {
		j := s.jobs[record.GetId()]
		if slices.Contains(j.tasks, nil) { // Records were lost, as by a restore from a partial backup.
			j.tasks = nil
			s.goBack(j, nil, nil)
			continue
		}
		j.recount()
		if !j.ended() {
			s.activate(j)
		}
	}
	return s
}

// Orders hands out waiting tasks, then returns and forgets the orders decided since the last call.
func (s *Scheduler) Orders() []Order {
	s.dispatch()
	orders := s.orders
	s.orders = nil
	return orders
}

func (s *Scheduler) activate(j *jobState) {
	s.active = append(s.active, j)
	slices.SortStableFunc(s.active, func(a, b *jobState) int {
		return a.GetCreateTime().AsTime().Compare(b.GetCreateTime().AsTime())
	})
	s.advance(j)
}

func without[T comparable](items []T, item T) []T {
	return slices.DeleteFunc(items, func(other T) bool { return other == item })
}
