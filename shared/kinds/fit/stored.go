package fit

import (
	"context"
	"encoding/gob"
	"fmt"
	"io"

	pb "github.com/graphex/graphex/proto/graphex/v1"
	"github.com/graphex/graphex/shared/align"
	"github.com/graphex/graphex/shared/blob"
	"github.com/graphex/graphex/shared/fault"
	"github.com/graphex/graphex/shared/finite"
	"github.com/graphex/graphex/shared/fitted"
	"github.com/graphex/graphex/shared/ladder"
	"github.com/graphex/graphex/shared/posterior"
	"github.com/graphex/graphex/shared/sketch"
)

// formatVersion leads every blob and checkpoint. Raise it when a stored type or the meaning of a field changes.
const formatVersion = 1

// problem is what reading the inputs yields.
type problem struct {
	IDs    []string
	Graph  posterior.Graph
	Sites  []posterior.Site
	Priors posterior.Priors
	// Finite is nil with the collapsed method.
	Finite        *finite.Options
	NoReflections bool
}

// record is a chain and what it has drawn. A checkpoint and a task's output are both one.
type record struct {
	// ladder is zero unless the chain is a replica.
	ladder ladder.Ladder
	// traces has a series for each of traceNames: of the warm-up until that is over, and from then on of the draws.
	traces [][]float64
	// coldSweeps are those at which a replica added to its traces.
	coldSweeps []int
	sweeps     int
	// weights follow the order of the graph's nodes.
	weights []sketch.Sketch
	// positions are those of the aligned draws, if any location is latent.
	positions []align.Moments
	thinned   fitted.Thinned
	state     chainState
}

// parts puts the ladder and traces first, so that a review need decode no further.
func (r *record) parts() []any {
	return []any{&r.ladder, &r.traces, &r.coldSweeps, &r.sweeps, &r.weights, &r.positions, &r.thinned, &r.state}
}

func encode(w io.Writer, parts ...any) error {
	encoder := gob.NewEncoder(w)
	for _, part := range append([]any{formatVersion}, parts...) {
		if err := encoder.Encode(part); err != nil {
			return err
		}
	}
	return nil
}

func decode(r io.Reader, parts ...any) error {
	decoder, version := gob.NewDecoder(r), 0
	for _, part := range append([]any{&version}, parts...) {
		if err := decoder.Decode(part); err != nil {
			return fmt.Errorf("reading a fit's stored state: %w", err)
		}
		if version != formatVersion {
			return fault.BadInput("this fit was stored in format %d and this graphex reads format %d: "+
				"continue it with the graphex that began it, or start again with --overwrite", version, formatVersion)
		}
	}
	return nil
}

func save(ctx context.Context, store blob.Store, parts ...any) (*pb.Blob, error) {
	return store.Put(ctx, func(w io.Writer) error { return encode(w, parts...) })
}

// load reads the leading parts of a blob, and then checks its hash.
func load(ctx context.Context, store blob.Store, from *pb.Blob, parts ...any) error {
	return blob.Read(ctx, store, from, func(r io.Reader) error {
		if err := decode(r, parts...); err != nil {
			return err
		}
		_, err := io.Copy(io.Discard, r)
		return err
	})
}
