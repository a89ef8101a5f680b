//go:build unix

package main

import (
	"crypto/ed25519"
	"crypto/x509"
	"encoding/pem"
	"net"
	"strings"
	"testing"
	"time"

	"google.golang.org/grpc"
	"google.golang.org/grpc/credentials"

	pb "github.com/graphex/graphex/proto/graphex/v1"
)

// writeCertificate writes own.pem and own.key, which vouch for themselves.
func (sh *shell) writeCertificate() {
	key := ed25519.NewKeyFromSeed(make([]byte, ed25519.SeedSize))
	template := &x509.Certificate{
		DNSNames: []string{"head.example"}, IPAddresses: []net.IP{net.IPv4(127, 0, 0, 1)}, NotAfter: time.Now().Add(time.Hour),
	}
	certificate, err := x509.CreateCertificate(strings.NewReader(strings.Repeat("serial", 10)), template, template, key.Public(), key)
	sh.check(err)
	encoded, err := x509.MarshalPKCS8PrivateKey(key)
	sh.check(err)
	sh.write("own.pem", string(pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: certificate})))
	sh.write("own.key", string(pem.EncodeToMemory(&pem.Block{Type: "PRIVATE KEY", Bytes: encoded})))
}

func TestOwnCertificateServesBesideThePinnedOne(t *testing.T) {
	sh := newShell(t)
	sh.writeCertificate()
	sh.refuses(coordinatorOn+"data --tls-cert own.key --tls-key own.pem", "--tls-cert")
	sh.coordinator("--tls-cert own.pem --tls-key own.key")
	sh.run("jobs list" + onCluster)
	for _, name := range []string{"head.example", "127.0.0.1"} {
		trust, err := credentials.NewClientTLSFromFile(sh.path("own.pem"), name)
		sh.check(err)
		conn := sh.dialWith(grpc.WithTransportCredentials(trust), grpc.WithPerRPCCredentials(bearer(sh.token)))
		_, err = pb.NewJobServiceClient(conn).ListJobs(t.Context(), new(pb.ListJobsRequest))
		sh.check(err)
	}
}

func TestRotatedTokenWorksUntilRetired(t *testing.T) {
	sh := newShell(t)
	sh.coordinator("")
	watcher := sh.start("jobs watch " + sh.detach(tinySample) + onCluster)
	watcher.says("waiting")
	sh.run("tokens rotate --data data")
	sh.run("jobs list" + onCluster)
	sh.run("tokens retire --data data")
	sh.refuses("jobs list"+onCluster, "retired")
	sh.run("jobs list --token-file data/token" + onCluster)
	watcher.exits(exitBadInput, "retired")
	sh.wantPrivate("data")
	sh.refuses("tokens rotate --data elsewhere", "not a coordinator's --data")
}

func TestRetiringAWorkersTokenFailsNoJob(t *testing.T) {
	sh := newShell(t)
	sh.coordinator("")
	sh.write("copy", sh.read("data/worker-token"))
	stale := sh.worker("--token-file copy")
	sh.run("tokens rotate --worker --data data")
	sh.run("tokens retire --worker --data data")
	id := sh.detach(splitSample)
	stale.exits(exitBadInput, "retired")

	// One that reads the coordinator's own file follows a rotation.
	sh.worker("")
	sh.run("tokens rotate --worker --data data")
	sh.run("tokens retire --worker --data data")
	sh.run("jobs watch " + id + onCluster)
}
