// Package outdir keeps an output directory: it tells which job the directory belongs to, replaces only files that
// Graphex wrote, and shows a result only once it is whole.
//
// Work in progress lives in .graphex, which only its owner can read:
//
//	lock      held by the one command that is using the directory
//	job.json  the job that may still run
//	blobs/    its inputs and, for an in-process cluster, all its other bytes
//	etcd/     that cluster's records
//	staging/  result files as they arrive
package outdir

import (
	"cmp"
	"crypto/rand"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"

	pb "github.com/graphex/graphex/proto/graphex/v1"
	"github.com/graphex/graphex/shared/blob"
	"github.com/graphex/graphex/shared/durable"
	"github.com/graphex/graphex/shared/fault"
	"github.com/graphex/graphex/shared/host"
	"github.com/graphex/graphex/shared/job"
)

const (
	resultFile  = "result.json"
	hiddenDir   = ".graphex"
	pendingFile = hiddenDir + "/job.json"
)

// Dir is an output directory that this process has locked.
type Dir struct {
	// Blobs holds the job's inputs.
	Blobs *blob.Vault

	root string
	lock io.Closer
	// created says that the directory did not exist.
	created bool
	// newClaim says that no earlier command has worked on the pending job.
	newClaim bool
	// overwrite lets unfinished work be given up.
	overwrite bool
	// finished is from result.json, and pending from job.json. Either may be nil.
	finished, pending *pb.Manifest
	// inputs are the files that the job reads, which must survive it.
	inputs []os.FileInfo
	staged map[string]*stagedFile
	// checksums spare a second reading of a large file.
	checksums map[string]checksum
}

// Open locks a directory, creating it if need be.
func Open(root string) (_ *Dir, err error) {
	_, missing := os.Stat(root)
	d := &Dir{root: root, created: missing != nil, staged: map[string]*stagedFile{}, checksums: map[string]checksum{}}
	if err := d.checkHiddenDir(); err != nil {
		return nil, err
	}
	if err = os.MkdirAll(root, 0o777); err == nil {
		d.lock, err = durable.LockDir(d.path(hiddenDir))
	}
	switch {
	case errors.Is(err, durable.ErrLocked):
		return nil, fault.BadInput("another graphex is using %s: wait for it, or choose another --out", root)
	case host.IsDiskFull(err):
		return nil, host.ExplainFullDisk(err)
	case err != nil:
		return nil, fault.BadInput("cannot write to --out: %w", err)
	}
	if d.pending, err = readManifest(d.path(pendingFile)); err != nil {
		return nil, errors.Join(err, d.lock.Close())
	}
	if d.finished, err = readManifest(d.path(resultFile)); err == nil {
		d.Blobs, err = blob.OpenDir(d.path(hiddenDir, "blobs"))
	}
	if err == nil {
		err = d.Blobs.DropUnfinished()
	}
	if err != nil {
		return nil, errors.Join(err, d.Close())
	}
	return d, nil
}

func (d *Dir) path(names ...string) string {
	return filepath.Join(d.root, filepath.Join(names...))
}

// EtcdDir is where an in-process cluster keeps its records.
func (d *Dir) EtcdDir() string { return d.path(hiddenDir, "etcd") }

// Holds reports whether the directory has a job's results, whole. If the job is the directory's own, it gives the
// specification the seed that it omits.
func (d *Dir) Holds(spec *pb.JobSpec) bool {
	for _, known := range []*pb.Manifest{d.pending, d.finished} {
		if known != nil && job.Same(spec, known.GetSpec()) {
			spec.Seed = known.GetSpec().Seed
		}
	}
	return d.finished != nil && job.Same(spec, d.finished.GetSpec()) && job.Draws(spec) == job.Draws(d.finished.GetSpec()) &&
		!slices.ContainsFunc(d.finished.GetFiles(), func(f *pb.WrittenFile) bool { return !d.wrote(f.GetName()) })
}

// Claim makes the directory a job's, which will write the named files. It draws a seed if there is none.
func (d *Dir) Claim(spec *pb.JobSpec, names []string, overwrite bool) error {
	if err := d.checkReplaceable(names); err != nil {
		return err
	}
	current := cmp.Or(d.pending, d.finished)
	own := func(m *pb.Manifest) bool { return m != nil && job.Same(spec, m.GetSpec()) }
	if current != nil && !own(current) && !overwrite {
		return fault.BadInput("%s holds the work of another job (its specification, seed or inputs differ): "+
			"choose another --out, or add --overwrite", d.root)
	}
	if d.overwrite = overwrite; own(d.pending) {
		return nil
	}
	if err := os.RemoveAll(d.EtcdDir()); err != nil {
		return err
	}
	if spec.Seed == nil {
		spec.Seed = new(job.FreshSeed())
	}
	d.newClaim = true
	return d.begin(spec)
}

// begin makes a job the pending one, under a new request id.
func (d *Dir) begin(spec *pb.JobSpec) error {
	claim := newManifest(spec, d.pending.GetFiles())
	claim.RequestId = new(rand.Text())
	return d.setPending(claim)
}

// IsNew reports whether Claim began a new job.
func (d *Dir) IsNew() bool { return d.newClaim }

// Withdraw undoes a Claim that began a new job, so that a corrected command meets no obstacle.
func (d *Dir) Withdraw() {
	if d.newClaim {
		d.pending = nil
	}
}

// Resumable reports whether Close will keep the claimed job's state.
func (d *Dir) Resumable() bool { return d.pending != nil }

// Close unlocks the directory.
func (d *Dir) Close() error {
	for _, file := range d.staged {
		_ = file.Close() // It is about to be removed.
	}
	err := os.RemoveAll(d.path(hiddenDir, "staging"))
	if d.pending != nil {
		return errors.Join(err, d.lock.Close())
	}
	// Without job.json, whatever a crash leaves of the rest is ignored.
	for _, name := range []string{pendingFile, hiddenDir + "/etcd", hiddenDir + "/blobs"} {
		err = errors.Join(err, os.RemoveAll(d.path(name)))
	}
	if err = errors.Join(err, d.lock.Close(), os.RemoveAll(d.path(hiddenDir))); d.created {
		_ = os.Remove(d.root) // It stays if it has results.
	}
	if err != nil {
		return fmt.Errorf("cannot tidy %s: %w", d.root, err)
	}
	return nil
}
