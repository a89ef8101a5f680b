package jobtest

import (
	"bytes"
	"context"
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"io"
	"maps"
	"slices"
	"sync"

	pb "github.com/graphex/graphex/proto/graphex/v1"
)

// store is a blob store in memory.
type store struct {
	mu    sync.Mutex
	blobs map[string][]byte
}

func (s *store) Put(_ context.Context, write func(io.Writer) error) (*pb.Blob, error) {
	var content bytes.Buffer
	if err := write(&content); err != nil {
		return nil, err
	}
	return s.add(content.Bytes()), nil
}

func (s *store) add(content []byte) *pb.Blob {
	sum := sha256.Sum256(content)
	blob := &pb.Blob{Sha256: hex.EncodeToString(sum[:]), Size: int64(len(content))}
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.blobs == nil {
		s.blobs = map[string][]byte{}
	}
	s.blobs[blob.GetSha256()] = content
	return blob
}

func (s *store) Open(_ context.Context, blob *pb.Blob) (io.ReadCloser, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	content, ok := s.blobs[blob.GetSha256()]
	if !ok {
		return nil, fmt.Errorf("blob %q was never stored, or was freed because no stage listed it", blob.GetSha256())
	}
	return io.NopCloser(bytes.NewReader(content)), nil
}

func (s *store) keepOnly(live []*pb.Blob) {
	s.mu.Lock()
	defer s.mu.Unlock()
	maps.DeleteFunc(s.blobs, func(hash string, _ []byte) bool {
		return !slices.ContainsFunc(live, func(blob *pb.Blob) bool { return blob.GetSha256() == hash })
	})
}
