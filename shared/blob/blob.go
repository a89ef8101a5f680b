// Package blob stores immutable bytes under the hash of their content.
package blob

import (
	"context"
	"io"

	pb "github.com/graphex/graphex/proto/graphex/v1"
)

// Store holds blobs. It is safe for concurrent use.
type Store interface {
	// Put stores what write writes, streaming it, and stores nothing if write fails.
	// The writer is unbuffered: give it large slices.
	Put(ctx context.Context, write func(io.Writer) error) (*pb.Blob, error)
	// Open streams a blob. Reading to the end fails if the bytes do not match the hash.
	Open(ctx context.Context, blob *pb.Blob) (io.ReadCloser, error)
}

// PutBytes stores content.
func PutBytes(ctx context.Context, store Store, content []byte) (*pb.Blob, error) {
	return store.Put(ctx, func(w io.Writer) error {
		_, err := w.Write(content)
		return err
	})
}

// Read opens a blob for as long as use takes.
func Read(ctx context.Context, store Store, blob *pb.Blob, use func(io.Reader) error) error {
	reader, err := store.Open(ctx, blob)
	if err != nil {
		return err
	}
	defer reader.Close()
	return use(reader)
}

// Copy writes a blob's bytes to w.
func Copy(ctx context.Context, w io.Writer, store Store, blob *pb.Blob) error {
	return Read(ctx, store, blob, func(content io.Reader) error {
		_, err := io.Copy(w, content)
		return err
	})
}
