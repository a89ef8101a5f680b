package coordinator

import (
	"context"
	"io"

	"golang.org/x/time/rate"
	"google.golang.org/grpc"
	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/status"

	pb "github.com/graphex/graphex/proto/graphex/v1"
	"github.com/graphex/graphex/shared/blob"
	"github.com/graphex/graphex/shared/fault"
	"github.com/graphex/graphex/shared/host"
)

const maxBlobSize = 64 << 30

type blobService struct {
	pb.UnimplementedBlobServiceServer
}

func (blobService) UploadBlob(stream grpc.ClientStreamingServer[pb.UploadBlobRequest, pb.UploadBlobResponse]) error {
	ctx, t := stream.Context(), termOf(stream.Context())
	stored, err := t.Blobs.Put(ctx, func(w io.Writer) error {
		size, err := copyInChunks(func(data []byte) error {
			if err := t.uploads.WaitN(ctx, len(data)); err != nil {
				return err
			}
			_, err := w.Write(data)
			return err
		}, io.LimitReader(blob.ChunkReader(stream.Recv), maxBlobSize+1))
		if size > maxBlobSize {
			return fault.BadInput("an upload holds at most %s", host.Size(maxBlobSize))
		}
		return err
	})
	if err != nil {
		return err
	}
	return stream.SendAndClose(&pb.UploadBlobResponse{Blob: stored})
}

func newUploadLimiter(bytesPerSecond float64) *rate.Limiter {
	const burst = 16 * blob.ChunkSize
	if bytesPerSecond == 0 {
		return rate.NewLimiter(rate.Inf, burst)
	}
	return rate.NewLimiter(rate.Limit(bytesPerSecond), burst)
}

func (blobService) DownloadBlob(request *pb.DownloadBlobRequest, stream grpc.ServerStreamingServer[pb.DownloadBlobResponse]) error {
	ctx, t := stream.Context(), termOf(stream.Context())
	err := t.download(ctx, request.GetBlob(), func(data []byte) error { return stream.Send(&pb.DownloadBlobResponse{Data: data}) })
	if blob.IsLost(err) && t.lose(ctx, request.GetBlob(), err) {
		return status.Errorf(codes.DataLoss, "%v; its job will make it again", err)
	}
	return err
}

func (t *Term) download(ctx context.Context, stored *pb.Blob, send blob.ChunkWriter) error {
	content, err := t.Blobs.Open(ctx, stored)
	if err != nil {
		return err
	}
	defer content.Close()
	_, err = copyInChunks(send, content)
	return err
}

func copyInChunks(to blob.ChunkWriter, from io.Reader) (int64, error) {
	return io.CopyBuffer(to, from, make([]byte, blob.ChunkSize))
}
