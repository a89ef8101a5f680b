// Package fitfile writes and reads posterior.pb, the file from which jobs predict after a fit.
package fitfile

import (
	"bytes"
	"context"
	"slices"

	"google.golang.org/protobuf/proto"

	pb "github.com/graphex/graphex/proto/graphex/v1"
	"github.com/graphex/graphex/shared/blob"
	"github.com/graphex/graphex/shared/fault"
	"github.com/graphex/graphex/shared/fitted"
	"github.com/graphex/graphex/shared/levy"
	"github.com/graphex/graphex/shared/posterior"
	"github.com/graphex/graphex/shared/space"
)

// Name is that of the file in a fit's directory.
const Name = "posterior.pb"

const formatVersion = 1

// File is the content of one.
type File struct {
	*fitted.Fit
	Converged bool
}

// Write stores the file.
func (f File) Write(ctx context.Context, store blob.Store) (*pb.Blob, error) {
	g := f.Graph
	stored := &pb.Posterior{
		FormatVersion: formatVersion, Converged: f.Converged, Ids: f.IDs, SelfLoops: g.SelfLoops,
		Locations: flatten(g.Locations), Extent: f.Extent,
	}
	if f.Spatial() {
		stored.Dim, stored.Sphere = int32(g.Geometry.Dim), g.Geometry.Sphere
	}
	for _, edge := range g.Edges {
		stored.Edges = append(stored.Edges, edge[:]...)
	}
	for _, site := range f.Sites {
		stored.Sites, stored.SiteNodes = append(stored.Sites, site.Centre[:]...), append(stored.SiteNodes, int32(site.Nodes))
	}
	for _, d := range f.Draws {
		stored.Draws = append(stored.Draws, &pb.PosteriorDraw{
			Iteration: int32(d.Iteration), Sigma: d.Measure.Sigma, Tilt: d.Measure.Tilt, Gamma: d.Kernel.Gamma, Scale: d.Kernel.Scale,
			Sizes: d.Sizes, Weights: d.Weights, Locations: flatten(d.Locations),
		})
	}
	content, err := proto.MarshalOptions{Deterministic: true}.Marshal(stored)
	if err != nil {
		return nil, err
	}
	return blob.PutBytes(ctx, store, content)
}

// Read loads a file, and refuses one that no fit could have written.
func Read(ctx context.Context, store blob.Store, input *pb.Input) (File, error) {
	content := bytes.NewBuffer(make([]byte, 0, input.GetBlob().GetSize()+bytes.MinRead))
	if err := blob.Copy(ctx, content, store, input.GetBlob()); err != nil {
		return File{}, err
	}
	stored := new(pb.Posterior)
	err := proto.Unmarshal(content.Bytes(), stored)
	if version := stored.GetFormatVersion(); err == nil && version > formatVersion {
		return File{}, fault.BadInput("%s has format %d and this graphex reads format %d: use the graphex that wrote it",
			input.GetName(), version, formatVersion)
	}
	if err != nil || !isWhole(stored) {
		return File{}, fault.BadInput("%s is not a whole %s: give the directory that graphex fit wrote", input.GetName(), Name)
	}
	return File{unpack(stored), stored.GetConverged()}, nil
}

func unpack(stored *pb.Posterior) *fitted.Fit {
	f := &fitted.Fit{IDs: stored.GetIds(), Extent: stored.GetExtent(), Graph: posterior.Graph{
		Nodes: len(stored.GetIds()), SelfLoops: stored.GetSelfLoops(), Locations: points(stored.GetLocations()),
		Geometry: space.Geometry{Dim: int(stored.GetDim()), Sphere: stored.GetSphere()},
	}}
	for ends := range slices.Chunk(stored.GetEdges(), 2) {
		f.Graph.Edges = append(f.Graph.Edges, [2]int32(ends))
	}
	for k, centre := range points(stored.GetSites()) {
		f.Sites = append(f.Sites, posterior.Site{Centre: centre, Nodes: int(stored.GetSiteNodes()[k])})
	}
	for _, d := range stored.GetDraws() {
		f.Draws = append(f.Draws, fitted.Draw{
			Iteration: int(d.GetIteration()), Sizes: d.GetSizes(), Weights: d.GetWeights(), Locations: points(d.GetLocations()),
			Measure: levy.GeneralisedGamma{Sigma: d.GetSigma(), Tilt: d.GetTilt()},
			Kernel:  space.Kernel{Gamma: d.GetGamma(), Scale: d.GetScale()},
		})
	}
	return f
}

func flatten(points []space.Point) (coordinates []float64) {
	for _, point := range points {
		coordinates = append(coordinates, point[:]...)
	}
	return coordinates
}

func points(coordinates []float64) (points []space.Point) {
	for point := range slices.Chunk(coordinates, 3) {
		points = append(points, space.Point(point))
	}
	return points
}

// Memory estimates the bytes needed to read a file and to predict from it.
func Memory(input *pb.Input) int64 { return 6 * input.GetBlob().GetSize() }
