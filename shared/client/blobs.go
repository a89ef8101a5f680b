package client

import (
	"context"
	"errors"
	"io"

	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/status"

	pb "github.com/graphex/graphex/proto/graphex/v1"
	"github.com/graphex/graphex/shared/blob"
)

// remoteBlobs is a coordinator's blob store.
type remoteBlobs struct{ service pb.BlobServiceClient }

func (r remoteBlobs) Put(ctx context.Context, write func(io.Writer) error) (*pb.Blob, error) {
	ctx, cancel := context.WithCancel(ctx)
	defer cancel() // An upload that is not closed stores nothing.
	stream, err := r.service.UploadBlob(ctx)
	if err != nil {
		return nil, err
	}
	var unsent error
	err = write(blob.ChunkWriter(func(data []byte) error {
		unsent = stream.Send(&pb.UploadBlobRequest{Data: data})
		return unsent
	}))
	if err != nil && !errors.Is(unsent, io.EOF) { // EOF means that the coordinator has answered, with its reason.
		return nil, err
	}
	response, err := stream.CloseAndRecv()
	return response.GetBlob(), err
}

func (r remoteBlobs) Open(ctx context.Context, stored *pb.Blob) (io.ReadCloser, error) {
	ctx, cancel := context.WithCancel(ctx)
	stream, err := r.service.DownloadBlob(ctx, &pb.DownloadBlobRequest{Blob: stored})
	if err != nil {
		cancel()
		return nil, err
	}
	return download{blob.ChunkReader(func() (*pb.DownloadBlobResponse, error) {
		chunk, err := stream.Recv()
		if status.Code(err) == codes.NotFound { // Its job has begun again since the caller learnt of it.
			err = status.Error(codes.DataLoss, status.Convert(err).Message())
		}
		return chunk, err
	}), cancel}, nil
}

type download struct {
	io.Reader
	cancel func()
}

func (d download) Close() error {
	d.cancel()
	return nil
}
