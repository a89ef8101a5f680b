package blob

import (
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"hash"
	"io"

	pb "github.com/graphex/graphex/proto/graphex/v1"
)

// ErrDamaged means that a blob's bytes do not match its hash.
var ErrDamaged = errors.New("its bytes do not match its hash")

// Digest is a writer that names the bytes written to it.
type Digest struct {
	hash hash.Hash
	size int64
}

// NewDigest returns the digest of no bytes.
func NewDigest() *Digest {
	return &Digest{hash: sha256.New()}
}

func (d *Digest) Write(p []byte) (int, error) {
	d.size += int64(len(p))
	return d.hash.Write(p)
}

// Blob names the bytes written so far.
func (d *Digest) Blob() *pb.Blob {
	return &pb.Blob{Sha256: hex.EncodeToString(d.hash.Sum(nil)), Size: d.size}
}

// verified fails at the end of its bytes unless they match the hash.
type verified struct {
	io.ReadCloser

	digest *Digest
	want   string
}

func (v verified) Read(p []byte) (int, error) {
	n, err := v.ReadCloser.Read(p)
	_, _ = v.digest.Write(p[:n]) // A hash never fails.
	if errors.Is(err, io.EOF) && v.digest.Blob().GetSha256() != v.want {
		err = fmt.Errorf("blob %s is damaged: %w", v.want, ErrDamaged)
	}
	return n, err
}
