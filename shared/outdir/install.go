package outdir

import (
	"context"
	"errors"
	"os"
	"slices"

	"google.golang.org/protobuf/proto"

	pb "github.com/graphex/graphex/proto/graphex/v1"
	"github.com/graphex/graphex/shared/durable"
	"github.com/graphex/graphex/shared/host"
	"github.com/graphex/graphex/shared/jsonform"
)

// Install puts a succeeded job's results in the place of any earlier ones, which survive until the new ones are all
// on the disk. While files change places there is no result.json, and the same command finishes the change.
func (d *Dir) Install(ctx context.Context, done *pb.Job, fetch Fetch) error {
	manifest := newManifest(done.GetSpec(), nil)
	var names []string
	for _, file := range done.GetResult().GetFiles() {
		if err := d.Stage(ctx, file, fetch); err != nil {
			return err
		}
		sum, err := crcOf(d.staged[file.GetName()].Name())
		if err != nil {
			return err
		}
		names = append(names, file.GetName())
		manifest.Files = append(manifest.Files, &pb.WrittenFile{Name: file.GetName(), Size: sizeOf(file.GetParts()), Crc32C: sum})
	}
	if _, err := readManifest(d.path(resultFile)); err != nil { // A stranger's may have appeared during the job.
		return err
	}
	if err := d.checkReplaceable(names); err != nil {
		return err
	}
	text := append(jsonform.Of(figuresOf(done.GetResult(), done.GetSpec()).Interface()), jsonform.Of(manifest)...).Text()
	if err := d.replace(manifest, text); err != nil {
		return host.ExplainFullDisk(err)
	}
	if !done.GetExtendable() {
		d.pending = nil
	}
	return nil
}

func (d *Dir) replace(manifest *pb.Manifest, text []byte) error {
	stagedResult := d.path(hiddenDir, resultFile)
	err := durable.WriteFile(stagedResult, text, 0o666)
	for _, file := range manifest.GetFiles() {
		staged := d.staged[file.GetName()]
		err = errors.Join(err, staged.Sync(), staged.Close())
		delete(d.staged, file.GetName())
	}
	if err != nil {
		return err
	}
	old := slices.DeleteFunc(d.written(), func(f *pb.WrittenFile) bool { return !d.wrote(f.GetName()) })
	pending := proto.CloneOf(d.pending)
	pending.Files = slices.Concat(old, manifest.GetFiles())
	if err := d.setPending(pending); err != nil {
		return err
	}

	for _, file := range append([]*pb.WrittenFile{{Name: resultFile}}, old...) {
		if err := os.RemoveAll(d.path(file.GetName())); err != nil {
			return err
		}
	}
	for _, file := range manifest.GetFiles() {
		if err := os.Rename(d.path(hiddenDir, "staging", file.GetName()), d.path(file.GetName())); err != nil {
			return err
		}
	}
	if err := durable.SyncDir(d.root); err != nil {
		return err
	}
	if err := os.Rename(stagedResult, d.path(resultFile)); err != nil {
		return err
	}
	d.finished = manifest
	return durable.SyncDir(d.root)
}
