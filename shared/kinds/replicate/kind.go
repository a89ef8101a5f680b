// Package replicate is the job that samples new graphs from a fit. One task reads the fit, and others then
// sample some graphs each.
package replicate

import (
	"cmp"

	pb "github.com/graphex/graphex/proto/graphex/v1"
	"github.com/graphex/graphex/shared/fault"
	"github.com/graphex/graphex/shared/fitfile"
	"github.com/graphex/graphex/shared/job"
)

const (
	edgesFile, nodesFile = "edges.csv", "nodes.csv"
	maxGraphs            = 10_000
	// A task samples whole graphs, of about this many edges in all if they are smaller.
	edgesInOneTask, maxTasks = 500_000, 256
	// Rough bytes of a row of each file, and of memory for an edge.
	edgeRowBytes, nodeRowBytes, edgeBytes = 16, 50, 150
)

// Kind is the [job.Kind] of a ReplicateSpec.
type Kind struct{}

// FileNames implements [job.FileNamer].
func (Kind) FileNames(*pb.JobSpec) []string { return []string{edgesFile, nodesFile} }

// Validate implements [job.Kind].
func (Kind) Validate(job *pb.JobSpec) error {
	spec := job.GetReplicate()
	if spec.GetPosterior() == nil {
		return fault.BadInput("replicating needs a fit: set posterior to its %s", fitfile.Name)
	}
	if spec.Graphs != nil && (spec.GetGraphs() < 1 || spec.GetGraphs() > maxGraphs) {
		return fault.BadInput("--graphs is %d: give a number from 1 to %d", spec.GetGraphs(), maxGraphs)
	}
	return nil
}

// Advance implements [job.Kind].
func (Kind) Advance(spec *pb.JobSpec, state *pb.Parcel, parcels []*pb.Parcel) (*job.Stage, error) {
	replicate := spec.GetReplicate()
	if state == nil {
		read := &pb.Task{Input: job.Pack(new(pb.ReplicateTask)), SharedMemory: fitfile.Memory(replicate.GetPosterior())}
		return &job.Stage{Name: "reading", State: read.GetInput(), Tasks: []*pb.Task{read}}, nil
	}
	outputs, err := job.UnpackAll[*pb.ReplicateTask](parcels)
	if err != nil {
		return nil, err
	}
	if outputs[0].GetEnd() == 0 {
		return sampleStage(replicate, state, outputs[0].GetResult()), nil
	}
	result, files := outputs[0].GetResult(), outputs[0].GetFiles()
	for _, output := range outputs[1:] {
		result.Graphs += output.GetResult().GetGraphs()
		result.Nodes += output.GetResult().GetNodes()
		result.Edges += output.GetResult().GetEdges()
		for k, piece := range output.GetFiles() {
			files[k].Parts = append(files[k].Parts, piece.GetParts()...)
		}
	}
	return &job.Stage{Result: &pb.JobResult{Files: files, Kind: &pb.JobResult_Replicate{Replicate: result}}}, nil
}

func sampleStage(spec *pb.ReplicateSpec, state *pb.Parcel, fit *pb.ReplicateResult) *job.Stage {
	graphs := int64(cmp.Or(spec.GetGraphs(), 1))
	size := graphs * (edgeRowBytes*fit.GetObservedEdges() + nodeRowBytes*fit.GetObservedNodes())
	stage := &job.Stage{Name: "sampling", State: state, Disk: size, ResultSize: size}
	tasks := min(graphs, maxTasks, 2+graphs*fit.GetObservedEdges()/edgesInOneTask)
	for k := range tasks {
		first, end := int32(k*graphs/tasks), int32((k+1)*graphs/tasks)
		stage.Tasks = append(stage.Tasks, &pb.Task{
			Input: job.Pack(&pb.ReplicateTask{First: first, End: end}), Work: float64(end - first),
			Memory: edgeBytes*fit.GetObservedEdges() + size/tasks, SharedMemory: fitfile.Memory(spec.GetPosterior()),
		})
	}
	return stage
}
