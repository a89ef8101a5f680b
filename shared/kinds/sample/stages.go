package sample

import (
	"math"

	pb "github.com/graphex/graphex/proto/graphex/v1"
	"github.com/graphex/graphex/shared/job"
)

// Costs of one node, measured on graphs of ten million.
const (
	// A node in memory, with its cell and its place in the rosters.
	memoryPerNode = 80
	// A row of nodes.csv.
	bytesPerNode = 70
	// Writing that row, in the time that generating one edge takes.
	workPerNode = 6
)

// shardShare is about the size of the shards beside that of the files.
const shardShare = 0.4

// Advance implements [job.Kind].
func (Kind) Advance(spec *pb.JobSpec, last *pb.Parcel, outputs []*pb.Parcel) (*job.Stage, error) {
	sample := spec.GetSample()
	if last == nil {
		return stage("planning", &pb.SampleState{Step: pb.SampleStep_SAMPLE_STEP_PLAN}, 1, 0), nil
	}
	state, err := job.Unpack[*pb.SampleState](last)
	if err != nil {
		return nil, err
	}
	if state.GetStep() == pb.SampleStep_SAMPLE_STEP_PLAN {
		if state, err = job.Unpack[*pb.SampleState](outputs[0]); err != nil {
			return nil, err
		}
	} else {
		files, err := absorb(state, outputs)
		if err != nil {
			return nil, err
		}
		if len(files) > 0 || state.GetStep() == pb.SampleStep_SAMPLE_STEP_MERGE && !writesFiles(sample) {
			result := &pb.JobResult{Files: files, Kind: &pb.JobResult_Sample{Sample: state.GetResult()}}
			return &job.Stage{Result: result}, nil
		}
	}
	state.Step++
	return nextStage(sample, state), nil
}

// absorb adds a stage's outputs to the state, and joins the pieces of its files.
func absorb(state *pb.SampleState, parcels []*pb.Parcel) (files []*pb.File, err error) {
	outputs, err := job.UnpackAll[*pb.SampleOutput](parcels)
	if err != nil {
		return nil, err
	}
	state.Rosters = nil
	for _, output := range outputs {
		state.Result.Nodes += output.GetNodes()
		state.Result.Edges += output.GetEdges()
		state.Result.SelfLoops += output.GetSelfLoops()
		if output.GetRoster() != nil {
			state.Rosters = append(state.Rosters, output.GetRoster())
		}
		if output.GetShard() != nil {
			state.Shards = append(state.Shards, output.GetShard())
		}
		for i, piece := range output.GetFiles() {
			if i == len(files) {
				files = append(files, &pb.File{Name: piece.GetName()})
			}
			files[i].Parts = append(files[i].Parts, piece.GetParts()...)
		}
	}
	state.LikelyEdges = float64(state.GetResult().GetEdges())
	return files, nil
}

func nextStage(spec *pb.SampleSpec, state *pb.SampleState) *job.Stage {
	nodes, edges, parts := state.GetLikelyNodes(), state.GetLikelyEdges(), int(state.GetParts())
	var writing, size float64
	if writesFiles(spec) {
		writing = edges/2 + workPerNode*nodes
		size = bytesPerNode*nodes + 2*edges*(math.Log10(nodes+1)+1)
	}
	var next *job.Stage
	switch state.GetStep() {
	case pb.SampleStep_SAMPLE_STEP_CENSUS:
		next = stage("sampling", state, parts, edges)
		next.WorkAfter = writing
		if spec.GetGivenNodes() != nil {
			size = 0 // The forecast is only a bound, and must not refuse a job that would fit.
		}
	case pb.SampleStep_SAMPLE_STEP_MERGE:
		next = stage("numbering nodes", state, 1, 0)
		next.WorkAfter = writing
	default:
		next = stage("writing", state, parts, writing)
	}
	next.Disk, next.ResultSize = int64(size*(1+shardShare)), int64(size)
	return next
}

// stage shares some work equally among a number of tasks.
func stage(name string, state *pb.SampleState, tasks int, work float64) *job.Stage {
	next := &job.Stage{Name: name, State: job.Pack(state)}
	shards := state.GetShards()
	for part := range tasks {
		if len(shards) > 0 { // A task is told of its own shard alone.
			state.Shards = shards[part : part+1]
		}
		next.Tasks = append(next.Tasks, &pb.Task{
			Input:        job.Pack(&pb.SampleTask{State: state, Part: int32(part)}),
			Work:         work / float64(tasks),
			SharedMemory: int64(memoryPerNode * state.GetLikelyNodes()),
		})
	}
	return next
}
