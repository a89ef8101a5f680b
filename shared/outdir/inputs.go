package outdir

import (
	"context"
	"io"
	"os"
	"strings"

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
	input.Name = strings.ToValidUTF8(input.GetName(), "?") // Protobuf holds no other text.
	defer context.AfterFunc(ctx, func() { _ = file.Close() })()
	input.Blob, err = d.Blobs.Put(ctx, func(w io.Writer) error {
		_, err := io.Copy(w, file)
		return err
	})
	return err
}
