package schedule

import (
	"time"

	pb "github.com/graphex/graphex/proto/graphex/v1"
)

// jobState is a job's record and what follows from the records of its current stage's tasks.
type jobState struct {
	*pb.JobRecord

	tasks    []*task
	waiting  []*task
	running  int // Tasks that workers hold.
	finished int
	served   uint64 // Its latest attempt.
	// timed of the finished tasks took timeSpent in all.
	timed     int
	timeSpent time.Duration

	work, workDone float64 // Of this stage; workDone counts unfinished tasks' progress too.

	early   []*pb.File // Pieces of result files, from the outputs of tasks[:inOrder] and of earlier stages.
	inOrder int

	unsaved unsaved
}

type task struct {
	*pb.TaskRecord

	job *jobState
	// holds has a second entry while a straggler is duplicated.
	holds    []*hold
	progress float64
	unsaved  bool
}

// hold is a worker's attempt at a task.
type hold struct {
	attempt uint64
	task    *task
	worker  *worker
	since   time.Time
	// gang is set for a task in a group, and output once that has finished while others of the group have not.
	gang   *gang
	output *pb.Parcel
}

type worker struct {
	*pb.Worker

	holds []*hold         // In the order assigned.
	jobs  map[string]bool // Those for which it may hold shared tables.
	// taken counts a thread for each hold outside a group, running or queued, and the threads lent to groups.
	taken, lent int
}

func (j *jobState) ended() bool { return j.GetEndTime() != nil }

// next returns the first waiting task, with the others of its group.
func (j *jobState) next() []*task {
	group, count := j.waiting[0].GetTask().GetGroup(), 1
	for group != 0 && count < len(j.waiting) && j.waiting[count].GetTask().GetGroup() == group {
		count++
	}
	return j.waiting[:count]
}

// leastMemory is what one worker needs to run them alone.
func (j *jobState) leastMemory() int64 {
	var own, shared int64
	for _, t := range j.next() {
		own, shared = own+t.GetTask().GetMemory(), max(shared, t.GetTask().GetSharedMemory())
	}
	return own + shared
}

// recount derives the counters and the queue from tasks that no worker holds.
func (j *jobState) recount() {
	j.waiting, j.finished, j.inOrder, j.work, j.workDone, j.timed, j.timeSpent = nil, 0, 0, 0, 0, 0, 0
	broken := map[int32]bool{} // A crash can store only some of a group's outputs.
	for _, t := range j.tasks {
		if group := t.GetTask().GetGroup(); group != 0 && t.GetOutput() == nil {
			broken[group] = true
		}
	}
	for _, t := range j.tasks {
		if broken[t.GetTask().GetGroup()] {
			t.Output = nil
		}
		j.work += t.GetTask().GetWork()
		if t.GetOutput() == nil {
			j.waiting = append(j.waiting, t)
		} else {
			t.countFinished()
		}
	}
}

func (t *task) countFinished() {
	j := t.job
	t.setProgress(1)
	j.finished++
	for ; j.inOrder < len(j.tasks) && j.tasks[j.inOrder].GetOutput() != nil; j.inOrder++ {
		j.early = append(j.early, j.tasks[j.inOrder].GetOutput().GetFiles()...)
	}
}

func (t *task) setProgress(fraction float64) {
	if fraction > t.progress && fraction <= 1 {
		t.job.workDone += (fraction - t.progress) * t.GetTask().GetWork()
		t.progress = fraction
	}
}

// load is 1 when every thread has a task.
func (w *worker) load() float64 { return float64(w.taken) / float64(w.GetThreads()) }

func (w *worker) idleThreads() int { return max(0, int(w.GetThreads())-w.taken) }

// fits reports whether the worker has the memory for some tasks of one job, beside those that it holds.
func (w *worker) fits(tasks ...*task) bool {
	var need int64
	shared := map[*jobState]int64{}
	count := func(t *task) {
		need += t.GetTask().GetMemory()
		shared[t.job] = max(shared[t.job], t.GetTask().GetSharedMemory())
	}
	for _, t := range tasks {
		count(t)
	}
	for _, h := range w.holds {
		count(h.task)
	}
	for _, bytes := range shared {
		need += bytes
	}
	return need <= w.GetMemory()
}
