package access

import (
	"crypto/ecdsa"
	"crypto/elliptic"
	"crypto/rand"
	"crypto/tls"
	"crypto/x509"
	"crypto/x509/pkix"
	"encoding/pem"
	"errors"
	"fmt"
	"io/fs"
	"net"
	"os"
	"path/filepath"
	"time"

	"github.com/graphex/graphex/shared/durable"
	"github.com/graphex/graphex/shared/fault"
)

// The files of an [Authority].
const (
	ClientTokenFile = "token"
	WorkerTokenFile = "worker-token"
	certificateFile = "ca.pem"
	keyFile         = "ca-key.pem"
)

// Authority is a cluster's certificate authority and tokens, kept in a directory.
type Authority struct {
	dir string
	ca  tls.Certificate
}

// OpenAuthority reads a directory's authority, and creates whatever is missing.
func OpenAuthority(dir string) (*Authority, error) {
	a := &Authority{dir: dir}
	lock, err := durable.AwaitDir(dir)
	if err != nil {
		return nil, fault.BadInput("cannot use --data: %w", err)
	}
	defer func() { _ = lock.Close() }() // Nothing was written to it.
	err = a.createIfMissing(certificateFile, a.createCertificate)
	if err == nil {
		a.ca, err = tls.LoadX509KeyPair(a.path(certificateFile), a.path(keyFile))
	}
	for _, file := range []string{ClientTokenFile, WorkerTokenFile} {
		if err == nil {
			err = a.createIfMissing(file, func() ([]byte, error) { return []byte(newToken(a.Pin()).text() + "\n"), nil })
		}
	}
	for _, file := range []string{ClientTokenFile, WorkerTokenFile} {
		if err == nil && len(a.tokens(file)) == 0 {
			err = fmt.Errorf("%s holds no token of this cluster: move it away to get a new one", file)
		}
	}
	if err != nil {
		return nil, fmt.Errorf("cannot set up the credentials in %s: %w", dir, err)
	}
	return a, nil
}

// Pin is the fingerprint of the authority, which names the cluster.
func (a *Authority) Pin() string {
	return fingerprint(a.ca.Certificate[0])
}

func (a *Authority) path(file string) string {
	return filepath.Join(a.dir, file)
}

func (a *Authority) createIfMissing(file string, content func() ([]byte, error)) error {
	if _, err := os.Stat(a.path(file)); !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	text, err := content()
	if err != nil {
		return err
	}
	return durable.WriteFile(a.path(file), text, 0o600)
}

// createCertificate stores a new key, and returns its certificate.
func (a *Authority) createCertificate() ([]byte, error) {
	ca, err := sign(&x509.Certificate{
		Subject: pkix.Name{CommonName: "Graphex cluster authority"},
		IsCA:    true, BasicConstraintsValid: true, KeyUsage: x509.KeyUsageCertSign,
	}, nil)
	if err != nil {
		return nil, err
	}
	key, err := x509.MarshalPKCS8PrivateKey(ca.PrivateKey)
	if err != nil {
		return nil, err
	}
	err = durable.WriteFile(a.path(keyFile), pem.EncodeToMemory(&pem.Block{Type: "PRIVATE KEY", Bytes: key}), 0o600)
	return pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: ca.Certificate[0]}), err
}

// serverCertificate also names the loopback addresses, so that other gRPC clients work there unaided.
func (a *Authority) serverCertificate() (tls.Certificate, error) {
	return sign(&x509.Certificate{
		Subject:  pkix.Name{CommonName: ServerName},
		DNSNames: []string{ServerName, "localhost"}, IPAddresses: []net.IP{net.IPv4(127, 0, 0, 1), net.IPv6loopback},
		KeyUsage: x509.KeyUsageDigitalSignature, ExtKeyUsage: []x509.ExtKeyUsage{x509.ExtKeyUsageServerAuth},
	}, &a.ca)
}

// sign makes a key and a chain for it. Without an issuer, the key signs for itself.
func sign(template *x509.Certificate, issuer *tls.Certificate) (tls.Certificate, error) {
	key, err := ecdsa.GenerateKey(elliptic.P256(), rand.Reader)
	if err != nil {
		return tls.Certificate{}, err
	}
	if issuer == nil {
		issuer = &tls.Certificate{Leaf: template, PrivateKey: key}
	}
	template.NotBefore, template.NotAfter = time.Now().AddDate(0, 0, -1), time.Now().AddDate(20, 0, 0)
	signed, err := x509.CreateCertificate(rand.Reader, template, issuer.Leaf, key.Public(), issuer.PrivateKey)
	return tls.Certificate{Certificate: append([][]byte{signed}, issuer.Certificate...), PrivateKey: key}, err
}
