package schedule

import (
	"fmt"
	"maps"
	"slices"

	"google.golang.org/protobuf/proto"

	pb "github.com/graphex/graphex/proto/graphex/v1"
	"github.com/graphex/graphex/shared/fault"
	"github.com/graphex/graphex/shared/job"
)

const (
	// maxRestarts stops a job from running for ever on a store that damages all it is given.
	maxRestarts = 5
	// A job remembers how its last few stages were planned, as far as that keeps its record small.
	maxRecipes     = 4
	maxRecipeBytes = 100 << 10
)

// Needs returns the blobs that an attempt reads, or none if it is no longer held.
func (s *Scheduler) Needs(attempt uint64) []*pb.Blob {
	h := s.held[attempt]
	if h == nil {
		return nil
	}
	needs := slices.Concat(job.Find[*pb.Blob](h.task.job.GetSpec()), h.task.GetTask().GetInput().GetBlobs())
	if checkpoint := h.task.GetCheckpoint(); checkpoint != nil {
		needs = append(needs, checkpoint)
	}
	return needs
}

// Lose does without a blob that is damaged or gone, and reports whether any job needed it. A task falls back to
// its earlier checkpoint, and a job that needs another blob of its own making goes back to the task that made it.
func (s *Scheduler) Lose(hash string) (needed bool) {
	lost := func(b *pb.Blob) bool { return b.GetSha256() == hash }
	for _, id := range slices.Sorted(maps.Keys(s.jobs)) {
		j := s.jobs[id]
		switch {
		case slices.ContainsFunc(job.Find[*pb.Blob](j.GetSpec()), lost):
			if needed = true; !j.ended() {
				s.fail(j, &pb.Failure{Message: "a stored input is damaged: run the same command, which uploads it again"})
			}
		case slices.ContainsFunc(job.Find[*pb.Blob](j.JobRecord), lost) || slices.ContainsFunc(j.tasks, func(t *task) bool {
			return slices.ContainsFunc(t.GetTask().GetInput().GetBlobs(), lost) || slices.ContainsFunc(t.GetOutput().GetBlobs(), lost)
		}):
			needed = true
			s.redo(j, lost)
		}
		for _, t := range j.tasks {
			if lost(t.GetCheckpoint()) {
				needed, t.Checkpoint, t.PreviousCheckpoint = true, t.GetPreviousCheckpoint(), nil
				s.revokeTask(t)
				s.saveTask(t)
			}
		}
	}
	return needed
}

// remember records what the stage just entered was planned from. A job that can never run again needs no blob
// beyond its results.
func (j *jobState) remember(state *pb.Parcel, outputs []*pb.Parcel) {
	j.Recipes = append(j.Recipes, &pb.Recipe{State: state, Outputs: outputs, WorkBefore: j.GetStage().GetWorkBefore()})
	for len(j.Recipes) > maxRecipes || proto.Size(&pb.JobRecord{Recipes: j.GetRecipes()}) > maxRecipeBytes {
		j.Recipes = j.Recipes[1:]
	}
	if j.GetResult() != nil && !j.extendable() {
		j.Recipes = nil
	}
}

// redo goes back to the stage that made a lost blob and keeps its other outputs, or else to the job's start.
func (s *Scheduler) redo(j *jobState, lost func(*pb.Blob) bool) {
	spoilt := func(p *pb.Parcel) bool { return slices.ContainsFunc(p.GetBlobs(), lost) }
	recipes, outputs := j.GetRecipes(), j.outputs()
	if first := slices.IndexFunc(recipes, func(r *pb.Recipe) bool {
		return spoilt(r.GetState()) || slices.ContainsFunc(r.GetOutputs(), spoilt)
	}); first >= 0 {
		recipes, outputs = recipes[:first], recipes[first].GetOutputs()
	}
	if len(recipes) == 0 {
		outputs = nil
	}
	for i, output := range outputs {
		if spoilt(output) {
			outputs[i] = nil
		}
	}
	s.goBack(j, recipes, outputs)
}

// goBack enters the stage of the last recipe, or the first stage without one, and gives its tasks the outputs that
// are not nil. A job that had failed or was cancelled stays so.
func (s *Scheduler) goBack(j *jobState, recipes []*pb.Recipe, outputs []*pb.Parcel) {
	stopped := j.ended() && j.GetResult() == nil
	s.revokeAll(j)
	s.active, j.early, j.Recipes = without(s.active, j), nil, recipes
	var recipe *pb.Recipe
	if len(recipes) > 0 {
		recipe = recipes[len(recipes)-1]
	}
	stage, err := s.plan(j.GetSpec(), recipe.GetState(), recipe.GetOutputs())
	if err != nil {
		// Resuming plans the first stage anew.
		stage, outputs, j.Recipes = new(job.Stage), nil, nil
	} else if j.Restarts++; j.GetRestarts() > maxRestarts {
		err = fmt.Errorf("its stored work was found damaged %d times: check the blob store, then resume the job", j.GetRestarts())
	}
	s.enter(j, stage)
	j.Stage.WorkBefore = recipe.GetWorkBefore()
	for i, output := range outputs {
		j.tasks[i].Output = output
	}
	j.recount()
	if err != nil {
		s.fail(j, fault.Describe(err))
	} else if !stopped {
		s.reopen(j)
	}
}
