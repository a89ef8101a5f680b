// Package kinds is the catalogue of the kinds of job.
package kinds

import (
	pb "github.com/graphex/graphex/proto/graphex/v1"
	"github.com/graphex/graphex/shared/fault"
	"github.com/graphex/graphex/shared/job"
	"github.com/graphex/graphex/shared/kinds/compare"
	"github.com/graphex/graphex/shared/kinds/fit"
	"github.com/graphex/graphex/shared/kinds/replicate"
	"github.com/graphex/graphex/shared/kinds/sample"
	"github.com/graphex/graphex/shared/kinds/score"
)

// byName is keyed by the field of JobSpec.kind.
var byName = map[string]job.Kind{
	"sample":    sample.Kind{},
	"fit":       fit.Kind{},
	"replicate": replicate.Kind{},
	"score":     score.Kind{},
	"compare":   compare.Kind{},
}

// Of is the [job.Catalogue] of Graphex.
func Of(spec *pb.JobSpec) (job.Kind, error) {
	kind, ok := byName[job.KindName(spec)]
	if !ok {
		return nil, fault.BadInput("the specification names no kind of job: set one field of its kind")
	}
	return kind, nil
}
