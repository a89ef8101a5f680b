package outdir

import (
	"context"
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	pb "github.com/graphex/graphex/proto/graphex/v1"
	"github.com/graphex/graphex/shared/fault"
	"github.com/graphex/graphex/shared/job"
)

// StoreInputs reads each input that is named by its path and has no blob yet. A file is read once, so it may be a pipe.
func (d *Dir) StoreInputs(ctx context.Context, spec *pb.JobSpec) error {
	for _, input := range job.Find[*pb.Input](spec) {
		if input.GetBlob() == nil {
			if err := d.storeInput(ctx, input); err != nil {
				return err
			}
		}
	}
	return nil
}

func (d *Dir) storeInput(ctx context.Context, input *pb.Input) error {
	file, err := os.Open(input.GetName())
	if err != nil {
		return fault.BadInput("cannot read an input: %w", err)
	}
	defer func() { _ = file.Close() }() // It is only read.
	info, err := file.Stat()
	if err != nil {
		return err
	}
	if info.IsDir() {
		return fault.BadInput("%s is a directory: name a file in it", input.GetName())
	}
	d.inputs = append(d.inputs, info)
	defer context.AfterFunc(ctx, func() { _ = file.Close() })()
	input.Blob, err = d.Blobs.Put(ctx, func(w io.Writer) error {
		_, err := io.Copy(w, file)
		return err
	})
	return err
}

// written lists the files that Graphex wrote here. During an installation the pending job has the list.
func (d *Dir) written() []*pb.WrittenFile {
	return slices.Concat(d.finished.GetFiles(), d.pending.GetFiles())
}

// wrote reports whether a file is there, and is as Graphex left it.
func (d *Dir) wrote(name string) bool {
	info, err := os.Lstat(d.path(name))
	return err == nil && isPlainName(name) && info.Mode().IsRegular() && slices.ContainsFunc(d.written(),
		func(f *pb.WrittenFile) bool { return f.GetName() == name && f.GetSize() == info.Size() })
}

func isPlainName(name string) bool {
	return filepath.IsLocal(name) && filepath.Base(name) == name && name[0] != '.'
}

// checkReplaceable refuses new files that would take the place of a stranger's, or of a job that made an input.
func (d *Dir) checkReplaceable(names []string) error {
	for _, file := range d.written() {
		info, err := os.Stat(d.path(file.GetName()))
		if err == nil && slices.ContainsFunc(d.inputs, func(input os.FileInfo) bool { return os.SameFile(input, info) }) {
			return fault.BadInput("%s is an input, and is never replaced: choose another --out", d.path(file.GetName()))
		}
	}
	for _, name := range names {
		if _, err := os.Lstat(d.path(name)); !errors.Is(err, fs.ErrNotExist) && !d.wrote(name) {
			return fault.BadInput("%s is not as graphex wrote it, and is never replaced: move it, or choose another --out",
				d.path(name))
		}
	}
	return nil
}
