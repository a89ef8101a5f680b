package blob

import (
	"io"
	"slices"
)

// ChunkSize keeps a message well below gRPC's limit of 4 MiB.
const ChunkSize = 256 << 10

// ChunkWriter is a writer that sends its bytes in messages of at most [ChunkSize].
type ChunkWriter func(data []byte) error

func (send ChunkWriter) Write(p []byte) (int, error) {
	for chunk := range slices.Chunk(p, ChunkSize) {
		if err := send(chunk); err != nil {
			return 0, err
		}
	}
	return len(p), nil
}

// ChunkReader reads the data of a stream's messages end to end.
func ChunkReader[M interface{ GetData() []byte }](receive func() (M, error)) io.Reader {
	return &chunkReader{next: func() ([]byte, error) {
		message, err := receive()
		return message.GetData(), err
	}}
}

type chunkReader struct {
	next func() ([]byte, error)
	rest []byte
	err  error
}

func (r *chunkReader) Read(p []byte) (int, error) {
	for len(r.rest) == 0 && r.err == nil {
		r.rest, r.err = r.next()
	}
	n := copy(p, r.rest)
	r.rest = r.rest[n:]
	return n, r.err
}
