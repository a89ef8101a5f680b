// Package etcdtest serves a real etcd to tests, so that Go alone passes them.
package etcdtest

import (
	"net/url"
	"path/filepath"
	"testing"

	"go.etcd.io/etcd/client/pkg/v3/transport"
	clientv3 "go.etcd.io/etcd/client/v3"
	"go.etcd.io/etcd/server/v3/embed"
	"go.etcd.io/etcd/server/v3/etcdserver/api/v3client"
	"go.uber.org/zap"
)

// Server listens on loopback until its test ends.
type Server struct {
	// Client needs no credentials.
	*clientv3.Client
	URL string
}

// Start speaks TLS unless security is empty.
func Start(t *testing.T, security transport.TLSInfo) Server {
	t.Helper()
	address := url.URL{Scheme: "http", Host: "127.0.0.1:0"}
	if !security.Empty() {
		address.Scheme = "https"
	}
	config := embed.NewConfig()
	config.Dir, config.ClientTLSInfo = filepath.Join(t.TempDir(), "etcd"), security
	config.ListenPeerUrls, config.ListenClientUrls = nil, []url.URL{address}
	config.TickMs, config.ElectionMs, config.EnableGRPCGateway, config.BcryptCost = 10, 100, false, 4
	config.ZapLoggerBuilder = embed.NewZapLoggerBuilder(zap.NewNop())
	server, err := embed.StartEtcd(config)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(server.Close)
	<-server.Server.ReadyNotify()
	address.Host = server.Clients[0].Addr().String()
	return Server{v3client.New(server.Server), address.String()}
}
