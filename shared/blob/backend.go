package blob

import (
	"context"
	"errors"
	"io"
)

// ErrUnavailable means that a backend is out of reach for now, so that no job should fail for it.
var ErrUnavailable = errors.New("the blob store is unavailable")

// Backend keeps named objects: a [Dir] or an S3 bucket. A missing object is [io/fs.ErrNotExist].
type Backend interface {
	// Install takes over a finished local file as an object. It is readable at once, but durable only after Sync.
	Install(ctx context.Context, name, file string) error
	// Sync makes the named objects durable, apart from any that are gone.
	Sync(ctx context.Context, names []string) error
	Open(ctx context.Context, name string) (io.ReadCloser, error)
	Size(ctx context.Context, name string) (int64, error)
	// Remove succeeds if the object is gone already.
	Remove(ctx context.Context, name string) error
	List(ctx context.Context) ([]string, error)
}
