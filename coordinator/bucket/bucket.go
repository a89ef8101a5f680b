// Package bucket keeps blobs in an S3-compatible store.
package bucket

import (
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"net/http"
	"net/url"
	"os"
	"strings"

	"github.com/minio/minio-go/v7"
	"github.com/minio/minio-go/v7/pkg/credentials"

	"github.com/graphex/graphex/shared/blob"
	"github.com/graphex/graphex/shared/fault"
)

// Scheme starts the location of a bucket.
const Scheme = "s3://"

// Config says how to reach a store. Nothing else is consulted: no environment variable and no metadata service.
type Config struct {
	// Endpoint is a URL.
	Endpoint, Region string
	// CredentialsFile holds an access key and a secret key, apart by white space.
	CredentialsFile string
}

// Bucket is a [blob.Backend] under a prefix of a bucket.
type Bucket struct {
	client       *minio.Client
	name, prefix string
}

// Open takes a location of the form s3://BUCKET/PREFIX.
func Open(location string, config Config) (*Bucket, error) {
	endpoint, err := url.Parse(config.Endpoint)
	if err != nil || endpoint.Host == "" || endpoint.Scheme != "https" && endpoint.Scheme != "http" {
		return nil, fault.BadInput("an S3 blob store needs --s3-endpoint https://HOST[:PORT]")
	}
	text, err := os.ReadFile(config.CredentialsFile)
	keys := strings.Fields(string(text))
	if err != nil || len(keys) != 2 {
		return nil, fault.BadInput("--s3-credentials-file must be a readable file with the access key and the secret key, a line each")
	}
	client, err := minio.New(endpoint.Host, &minio.Options{
		Creds: credentials.NewStaticV4(keys[0], keys[1], ""), Secure: endpoint.Scheme == "https", Region: config.Region, MaxRetries: 4,
	})
	if err != nil {
		return nil, fault.BadInput("--s3-endpoint: %w", err)
	}
	name, prefix, _ := strings.Cut(strings.TrimPrefix(location, Scheme), "/")
	if prefix = strings.Trim(prefix, "/"); prefix != "" {
		prefix += "/"
	}
	return &Bucket{client, name, prefix}, nil
}

// Install implements [blob.Backend]. An object is durable once it is stored.
func (b *Bucket) Install(ctx context.Context, name, file string) error {
	// Blobs carry their own hash, and not every store understands the chunked form of signed payloads.
	_, err := b.client.FPutObject(ctx, b.name, b.prefix+name, file, minio.PutObjectOptions{DisableContentSha256: true})
	return b.explain(err)
}

// Sync implements [blob.Backend].
func (*Bucket) Sync(context.Context, []string) error { return nil }

// Open implements [blob.Backend].
func (b *Bucket) Open(ctx context.Context, name string) (io.ReadCloser, error) {
	content, _, _, err := minio.Core{Client: b.client}.GetObject(ctx, b.name, b.prefix+name, minio.GetObjectOptions{})
	return content, b.explain(err)
}

// Size implements [blob.Backend].
func (b *Bucket) Size(ctx context.Context, name string) (int64, error) {
	info, err := b.client.StatObject(ctx, b.name, b.prefix+name, minio.StatObjectOptions{})
	return info.Size, b.explain(err)
}

// Remove implements [blob.Backend].
func (b *Bucket) Remove(ctx context.Context, name string) error {
	return b.explain(b.client.RemoveObject(ctx, b.name, b.prefix+name, minio.RemoveObjectOptions{}))
}

// List implements [blob.Backend].
func (b *Bucket) List(ctx context.Context) (names []string, err error) {
	for object := range b.client.ListObjectsIter(ctx, b.name, minio.ListObjectsOptions{Prefix: b.prefix}) {
		names, err = append(names, strings.TrimPrefix(object.Key, b.prefix)), errors.Join(err, object.Err)
	}
	return names, b.explain(err)
}

func (b *Bucket) explain(err error) error {
	switch answer := minio.ToErrorResponse(err); {
	case err == nil:
		return nil
	case answer.Code == minio.NoSuchKey:
		return fs.ErrNotExist
	case errors.As(err, new(*url.Error)), answer.StatusCode >= http.StatusInternalServerError, answer.StatusCode == http.StatusTooManyRequests:
		return fmt.Errorf("%w: bucket %s: %w", blob.ErrUnavailable, b.name, err)
	default:
		return fmt.Errorf("bucket %s: %w", b.name, err)
	}
}
