//go:build unix

package main

import (
	"regexp"
	"strings"
	"syscall"
	"testing"

	"go.etcd.io/etcd/client/pkg/v3/transport"

	"github.com/graphex/graphex/coordinator/ledger/etcdtest"
)

// startEtcd returns the flag that names it.
func (sh *shell) startEtcd() string {
	return "--etcd " + etcdtest.Start(sh.T, transport.TLSInfo{}).URL
}

// logged waits for a message, and returns the address that it gives.
func (p *process) logged(message string) string {
	p.sh.Helper()
	p.says(message)
	return regexp.MustCompile(message + `"? address=(\S+)`).FindStringSubmatch(p.stderr.String())[1]
}

func TestExternalEtcdKeepsTheJobs(t *testing.T) {
	sh := newShell(t)
	etcd := sh.startEtcd()
	first := sh.coordinator(etcd)
	sh.worker("")
	id := sh.detach(splitSample)
	sh.run("jobs watch " + id + onCluster)
	first.signal(syscall.SIGTERM)
	first.exits(0)
	sh.wantAbsent("data/etcd")

	// With any of these, a coordinator would free every blob or find none.
	sh.refuses(coordinatorOn+"data", "give the same --etcd")
	sh.refuses(coordinatorOn+"data "+sh.startEtcd(), "give the same --etcd")
	sh.refuses(coordinatorOn+"data --blobs other "+etcd, "give the same --blobs")
	sh.refuses(coordinatorOn+"other --blobs data/blobs "+etcd, "other credentials")

	sh.coordinator(etcd)
	sh.run("jobs fetch " + id + " --out fetched" + onCluster)
	sh.wantAsUndisturbed("fetched", splitSample)
}

func TestStandbyTakesOver(t *testing.T) {
	for _, signal := range []syscall.Signal{syscall.SIGTERM, syscall.SIGSTOP} {
		t.Run(signal.String(), func(t *testing.T) {
			sh := newShell(t).smallGraph()
			etcd := sh.startEtcd()
			leader, standby := sh.coordinator(etcd), sh.start(coordinatorOn+"data "+etcd)
			first, second := leader.logged("listening"), standby.logged("listening")
			sh.wantIn(sh.run("health --coordinator "+first), "leading")
			sh.wantIn(sh.run("health --coordinator "+second), "standing by")

			both := " --coordinator " + second + "," + first
			id := sh.detach(longFit + " --out a")
			client := sh.start(longFit + " --out a" + both)
			client.says("waiting: no worker")
			sh.start("worker --threads 1 --checkpoint-every 20ms" + both)
			sh.midway(id, "sampling")
			leader.signal(signal)
			standby.says("leading")
			leader.signal(syscall.SIGCONT) // A frozen leader returns, and believes at first that it still leads.
			client.succeeds()
			sh.wantAsUndisturbed("a", longFit)

			if signal == syscall.SIGSTOP {
				leader.says("not leading")
				standby.signal(syscall.SIGTERM)
				standby.exits(0)
				sh.run("jobs fetch " + id + " --out again" + both)
				sh.wantFiles("again", sh.files("a"))
			}
		})
	}
}

func TestEtcdThatWantsTLSAndAPassword(t *testing.T) {
	sh := newShell(t)
	sh.writeCertificate()
	etcd := etcdtest.Start(t, transport.TLSInfo{
		CertFile: sh.path("own.pem"), KeyFile: sh.path("own.key"), TrustedCAFile: sh.path("own.pem"), ClientCertAuth: true,
	})
	done := func(_ any, err error) { sh.check(err) }
	done(etcd.UserAdd(t.Context(), "root", "open sesame"))
	done(etcd.UserGrantRole(t.Context(), "root", "root"))
	done(etcd.AuthEnable(t.Context()))
	flags := "--etcd " + etcd.URL + " --etcd-ca own.pem --etcd-cert own.pem --etcd-key own.key --etcd-user root --etcd-password-file password"

	sh.write("password", "a guess\n")
	sh.start(coordinatorOn+"data "+flags).exits(exitFailed, "--etcd", "password")
	sh.write("password", "open sesame\r\n")
	coordinator := sh.coordinator(flags)
	sh.worker("")
	sh.run(tinySample + " --out a" + onCluster)
	if strings.Contains(coordinator.stderr.String(), "sesame") {
		t.Error("the password is in the log")
	}
}
