package outdir

import (
	"errors"
	"io/fs"
	"os"

	"google.golang.org/protobuf/encoding/protojson"
	"google.golang.org/protobuf/reflect/protoreflect"

	pb "github.com/graphex/graphex/proto/graphex/v1"
	"github.com/graphex/graphex/shared/durable"
	"github.com/graphex/graphex/shared/fault"
	"github.com/graphex/graphex/shared/host"
	"github.com/graphex/graphex/shared/job"
	"github.com/graphex/graphex/shared/jsonform"
	"github.com/graphex/graphex/shared/version"
)

const formatVersion = 1

// lenient reads one of the two messages that share result.json.
var lenient = protojson.UnmarshalOptions{DiscardUnknown: true}

func newManifest(spec *pb.JobSpec, files []*pb.WrittenFile) *pb.Manifest {
	return &pb.Manifest{Seed: spec.GetSeed(), Files: files, Spec: spec, Version: version.Number, FormatVersion: formatVersion}
}

// readManifest returns nil if there is no such file.
func readManifest(path string) (manifest *pb.Manifest, err error) {
	text, err := os.ReadFile(path)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil //nolint:nilnil // A new directory has none.
	}
	if err != nil {
		return nil, err
	}
	manifest = new(pb.Manifest)
	switch err := lenient.Unmarshal(text, manifest); {
	case err != nil || manifest.GetFormatVersion() < 1 || manifest.GetSpec() == nil:
		return nil, fault.BadInput("%s was not written by graphex, and is never replaced: move it, or choose another --out", path)
	case manifest.GetFormatVersion() > formatVersion:
		return nil, fault.BadInput("%s has format %d and this release reads format %d: use a later graphex",
			path, manifest.GetFormatVersion(), formatVersion)
	}
	return manifest, nil
}

func (d *Dir) setPending(manifest *pb.Manifest) error {
	if err := durable.WriteFile(d.path(pendingFile), jsonform.Of(manifest).Text(), 0o600); err != nil {
		return host.ExplainFullDisk(err)
	}
	d.pending = manifest
	return nil
}

// Result is a finished job, as its directory records it.
type Result struct {
	*pb.Manifest
	// Figures has no files.
	Figures *pb.JobResult
	// JSON is the text of result.json.
	JSON []byte
}

// Result reads result.json.
func (d *Dir) Result() (*Result, error) {
	text, err := os.ReadFile(d.path(resultFile))
	if err != nil {
		return nil, err
	}
	result := &Result{d.finished, new(pb.JobResult), text}
	return result, lenient.Unmarshal(text, figuresOf(result.Figures, d.finished.GetSpec()).Interface())
}

// figuresOf is the message within a result that belongs to a specification's kind.
func figuresOf(result *pb.JobResult, spec *pb.JobSpec) protoreflect.Message {
	message := result.ProtoReflect()
	return message.Mutable(message.Descriptor().Fields().ByName(protoreflect.Name(job.KindName(spec)))).Message()
}
