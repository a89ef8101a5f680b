package replicate

import (
	"context"
	"errors"
	"strconv"

	pb "github.com/graphex/graphex/proto/graphex/v1"
	"github.com/graphex/graphex/shared/blob"
	"github.com/graphex/graphex/shared/fault"
	"github.com/graphex/graphex/shared/fitfile"
	"github.com/graphex/graphex/shared/fitted"
	"github.com/graphex/graphex/shared/job"
	"github.com/graphex/graphex/shared/rng"
	"github.com/graphex/graphex/shared/sampler"
	"github.com/graphex/graphex/shared/table"
)

// source is what a job's tasks share.
type source struct {
	*fitted.Replicator
	converged, sameNodes bool
}

// Run implements [job.Kind].
func (Kind) Run(ctx context.Context, spec *pb.JobSpec, input *pb.Parcel, env job.Env) (*pb.Parcel, error) {
	task, err := job.Unpack[*pb.ReplicateTask](input)
	if err != nil {
		return nil, err
	}
	shared, err := env.Shared("fit", func(int) (any, error) {
		file, err := fitfile.Read(ctx, env, spec.GetReplicate().GetPosterior())
		if err != nil {
			return nil, err
		}
		return source{fitted.NewReplicator(file.Fit), file.Converged, spec.GetReplicate().GetSameNodes()}, nil
	})
	if err != nil {
		return nil, err
	}
	s, _ := shared.(source)
	task.Result = &pb.ReplicateResult{
		Converged: s.converged, Graphs: task.GetEnd() - task.GetFirst(),
		ObservedNodes: int64(s.Graph.Nodes), ObservedEdges: int64(len(s.Graph.Edges)),
	}
	if task.GetEnd() > 0 {
		err = s.write(ctx, spec.GetSeed(), task, env)
	}
	return job.Pack(task), err
}

// write samples a task's graphs into its pieces of the files.
func (s source) write(ctx context.Context, seed uint64, task *pb.ReplicateTask, env job.Env) error {
	var edges, nodes []byte
	if task.GetFirst() == 0 {
		edges, nodes = []byte("source,target,graph\n"), []byte("id,weight"+s.Graph.Geometry.Columns()+",graph\n")
	}
	for k := task.GetFirst(); k < task.GetEnd(); k++ {
		graph, err := s.sample(rng.New(seed, uint64(k)))
		if err := errors.Join(err, ctx.Err()); err != nil {
			return err
		}
		ending := "," + strconv.Itoa(int(k+1)) + "\n"
		for _, edge := range graph.Edges {
			edges = append(s.appendID(append(s.appendID(edges, graph, edge[0]), ','), graph, edge[1]), ending...)
		}
		for i, node := range graph.Nodes {
			nodes = strconv.AppendFloat(append(s.appendID(nodes, graph, int32(i)), ','), node.Weight, 'g', 6, 64)
			nodes = append(s.Graph.Geometry.AppendFields(nodes, node.Location), ending...)
		}
		task.Result.Nodes += int64(len(graph.Nodes))
		task.Result.Edges += int64(len(graph.Edges))
		env.Progress(float64(k+1-task.GetFirst()) / float64(task.GetEnd()-task.GetFirst()))
	}
	for k, name := range []string{edgesFile, nodesFile} {
		piece, err := blob.PutBytes(ctx, env, [][]byte{edges, nodes}[k])
		if err != nil {
			return err
		}
		task.Files = append(task.Files, &pb.File{Name: name, Parts: []*pb.Blob{piece}})
	}
	return nil
}

func (s source) sample(random rng.Stream) (*sampler.Graph, error) {
	sample := s.NewNodes
	if s.sameNodes {
		sample = s.SameNodes
	}
	graph, err := sample(&s.Draws[random.Below(uint64(len(s.Draws)))], random.Uint64())
	if errors.Is(err, fitted.ErrTooLarge) {
		return nil, fault.BadInput("%w, because the fit leaves its parameters wide open: use --same-nodes, or fit again with a narrower --prior", err)
	}
	return graph, err
}

func (s source) appendID(row []byte, graph *sampler.Graph, node int32) []byte {
	if s.sameNodes {
		return table.AppendField(row, s.IDs[graph.Nodes[node].Row])
	}
	return strconv.AppendInt(row, int64(node), 10)
}
