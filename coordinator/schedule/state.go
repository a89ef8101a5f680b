package schedule

import (
	pb "github.com/graphex/graphex/proto/graphex/v1"
)

// jobState is a job's record and what follows from the records of its current stage's tasks.
type jobState struct {
	*pb.JobRecord

	tasks    []*task
	waiting  []*task
	running  int // Tasks that workers hold.
	finished int

	work, workDone float64 // Of this stage; workDone counts unfinished tasks' progress too.

	early   []*pb.File // Pieces of result files, from the outputs of tasks[:inOrder] and of earlier stages.
	inOrder int

	unsaved unsaved
}

type task struct {
	*pb.TaskRecord

	job      *jobState
	worker   *worker
	progress float64
	unsaved  bool
}

type worker struct {
	*pb.Worker

	tasks []*task         // In the order assigned: the first Threads are running, and the rest are queued.
	jobs  map[string]bool // Those for which it may hold shared tables.
}

func (j *jobState) ended() bool { return j.GetEndTime() != nil }

// recount derives the counters and the queue from tasks that no worker holds.
func (j *jobState) recount() {
	j.waiting, j.finished, j.inOrder, j.work, j.workDone = nil, 0, 0, 0, 0
	for _, t := range j.tasks {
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
func (w *worker) load() float64 { return float64(len(w.tasks)) / float64(w.GetThreads()) }

// fits reports whether the worker has the memory for t beside the tasks that it holds.
func (w *worker) fits(t *task) bool {
	need := t.GetTask().GetMemory()
	shared := map[*jobState]int64{t.job: t.GetTask().GetSharedMemory()}
	for _, held := range w.tasks {
		need += held.GetTask().GetMemory()
		shared[held.job] = max(shared[held.job], held.GetTask().GetSharedMemory())
	}
	for _, bytes := range shared {
		need += bytes
	}
	return need <= w.GetMemory()
}
