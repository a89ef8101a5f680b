package ledger

import (
	"fmt"
	"os"
	"strings"
	"time"

	"go.etcd.io/etcd/client/pkg/v3/transport"
	clientv3 "go.etcd.io/etcd/client/v3"
	"go.uber.org/zap"

	"github.com/graphex/graphex/shared/fault"
)

// RemoteConfig says how to reach an etcd. Only Endpoints is required.
type RemoteConfig struct {
	Endpoints                 []string
	CAFile, CertFile, KeyFile string
	User, PasswordFile        string
}

// Remote returns a ledger in an etcd that several coordinators may share.
func Remote(c RemoteConfig) *Ledger {
	return &Ledger{dial: func() (*clientv3.Client, func(), error) {
		config, err := c.clientConfig()
		if err != nil {
			return nil, nil, fault.BadInput("cannot use the --etcd flags: %w", err)
		}
		client, err := clientv3.New(config)
		if err != nil {
			return nil, nil, fmt.Errorf("cannot use --etcd: %w", err)
		}
		return client, func() { _ = client.Close() }, nil
	}}
}

func (c RemoteConfig) clientConfig() (config clientv3.Config, err error) {
	config = clientv3.Config{
		Endpoints: c.Endpoints, Username: c.User, Logger: zap.NewNop(), DialTimeout: callTimeout,
		// Without pings, calls would keep going to a member that is frozen or cut off.
		DialKeepAliveTime: 10 * time.Second, DialKeepAliveTimeout: 2 * time.Second,
	}
	if c.User != "" {
		password, err := os.ReadFile(c.PasswordFile)
		if err != nil {
			return config, fmt.Errorf("--etcd-user needs --etcd-password-file: %w", err)
		}
		config.Password = strings.TrimRight(string(password), "\r\n")
	}
	if c.CAFile != "" || c.CertFile != "" {
		config.TLS, err = transport.TLSInfo{TrustedCAFile: c.CAFile, CertFile: c.CertFile, KeyFile: c.KeyFile}.ClientConfig()
	}
	return config, err
}
