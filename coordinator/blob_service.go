package coordinator

import (
	"io"

	"google.golang.org/grpc"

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
	ctx := stream.Context()
	stored, err := termOf(ctx).Blobs.Put(ctx, func(w io.Writer) error {
		size, err := copyInChunks(w, io.LimitReader(blob.ChunkReader(stream.Recv), maxBlobSize+1))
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

func (blobService) DownloadBlob(request *pb.DownloadBlobRequest, stream grpc.ServerStreamingServer[pb.DownloadBlobResponse]) error {
	ctx := stream.Context()
	content, err := termOf(ctx).Blobs.Open(ctx, request.GetBlob())
	if err != nil {
		return err
	}
	defer content.Close()
	_, err = copyInChunks(blob.ChunkWriter(func(data []byte) error {
		return stream.Send(&pb.DownloadBlobResponse{Data: data})
	}), content)
	return err
}

func copyInChunks(to io.Writer, from io.Reader) (int64, error) {
	return io.CopyBuffer(to, from, make([]byte, blob.ChunkSize))
}
