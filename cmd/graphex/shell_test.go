//go:build unix

package main

import (
	"bytes"
	"encoding/json"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"syscall"
	"testing"
	"time"
)

const (
	// asGraphex makes the test binary be the command, so that the tests drive real processes and link only once.
	asGraphex = "GRAPHEX_TEST_AS_COMMAND"
	// hang is far longer than anything takes on a loaded machine.
	hang = 3 * time.Minute
)

func TestMain(m *testing.M) {
	if os.Getenv(asGraphex) != "" {
		main()
		return
	}
	m.Run()
}

// shell runs graphex in a directory of its own, as a user would.
type shell struct {
	*testing.T
	dir string
	// token is the value of GRAPHEX_TOKEN.
	token string
	// limits are arguments for ulimit.
	limits string
}

func newShell(t *testing.T) *shell {
	t.Parallel()
	return &shell{T: t, dir: t.TempDir()}
}

func (sh shell) withLimits(limits string) *shell { sh.limits = limits; return &sh }
func (sh shell) withToken(token string) *shell   { sh.token = token; return &sh }

func (sh *shell) path(name string) string { return filepath.Join(sh.dir, name) }

// start runs a command line in the background until the test ends.
func (sh *shell) start(line string) *process {
	sh.Helper()
	self, err := os.Executable()
	sh.check(err)
	cmd := exec.Command(self, strings.Fields(line)...)
	if sh.limits != "" {
		cmd = exec.Command("sh", append([]string{"-c", "ulimit " + sh.limits + ` && exec "$@"`, "sh"}, cmd.Args...)...)
	}
	p := &process{sh: sh, line: line, cmd: cmd, ended: make(chan struct{})}
	cmd.Dir, cmd.Stdout, cmd.Stderr = sh.dir, &p.stdout, &p.stderr
	cmd.Env = append(os.Environ(), asGraphex+"=1", "GRAPHEX_TOKEN="+sh.token)
	sh.check(cmd.Start())
	go func() {
		_ = cmd.Wait() // The status is in ProcessState.
		close(p.ended)
	}()
	sh.Cleanup(func() {
		p.kill()
		log := p.stderr.String()
		if strings.Contains(log, "goroutine ") || strings.Contains(log, "DATA RACE") {
			sh.Errorf("graphex %s crashed", line)
		}
		if sh.Failed() && log != "" {
			sh.Logf("graphex %s\n%s", line, log)
		}
	})
	return p
}

// run runs a command that must do its work, and returns its output.
func (sh *shell) run(line string) string {
	sh.Helper()
	return sh.start(line).succeeds()
}

// refuses runs a command that must end as bad input, with a message that holds each phrase.
func (sh *shell) refuses(line string, phrases ...string) {
	sh.Helper()
	sh.start(line).exits(exitBadInput, phrases...)
}

// decode runs a command with --json.
func (sh *shell) decode(line string, into any) {
	sh.Helper()
	sh.check(json.Unmarshal([]byte(sh.run(line+" --json")), into))
}

func (sh *shell) check(err error) {
	sh.Helper()
	if err != nil {
		sh.Fatal(err)
	}
}

// await polls, since no fixed sleep is long enough on every machine.
func (sh *shell) await(what string, happened func() bool) {
	sh.Helper()
	for deadline := time.Now().Add(hang); !happened(); time.Sleep(5 * time.Millisecond) {
		if time.Now().After(deadline) {
			sh.Fatalf("waited in vain until %s", what)
		}
	}
}

func (sh *shell) wantIn(text string, phrases ...string) {
	sh.Helper()
	for _, phrase := range phrases {
		if !strings.Contains(text, phrase) {
			sh.Errorf("want %q in:\n%s", phrase, text)
		}
	}
}

type process struct {
	sh             *shell
	line           string
	cmd            *exec.Cmd
	stdout, stderr output
	ended          chan struct{}
}

func (p *process) signal(signal syscall.Signal) {
	_ = p.cmd.Process.Signal(signal) // It may have ended.
}

func (p *process) kill() {
	p.signal(syscall.SIGKILL)
	<-p.ended
}

func (p *process) hasEnded() bool {
	select {
	case <-p.ended:
		return true
	default:
		return false
	}
}

func (p *process) status() int {
	p.sh.Helper()
	p.sh.await("graphex "+p.line+" ends", p.hasEnded)
	return p.cmd.ProcessState.ExitCode()
}

// succeeds allows for the short fits of these tests, which do not converge.
func (p *process) succeeds() string {
	p.sh.Helper()
	if status := p.status(); status != 0 && status != exitNotConverged {
		p.sh.Fatalf("graphex %s: exit status %d", p.line, status)
	}
	return p.stdout.String()
}

func (p *process) exits(want int, phrases ...string) {
	p.sh.Helper()
	if status := p.status(); status != want {
		p.sh.Fatalf("graphex %s: exit status %d, want %d", p.line, status, want)
	}
	p.sh.wantIn(p.stderr.String(), phrases...)
}

// says waits for a phrase on standard error.
func (p *process) says(phrase string) {
	p.sh.Helper()
	said := func() bool { return strings.Contains(p.stderr.String(), phrase) }
	p.sh.await("graphex "+p.line+" says "+phrase, func() bool { return p.hasEnded() || said() })
	if !said() {
		p.sh.Fatalf("graphex %s ended without saying %q", p.line, phrase)
	}
}

// output can be read while a process writes it.
type output struct {
	mu   sync.Mutex
	text bytes.Buffer
}

func (o *output) Write(p []byte) (int, error) {
	o.mu.Lock()
	defer o.mu.Unlock()
	return o.text.Write(p)
}

func (o *output) String() string {
	o.mu.Lock()
	defer o.mu.Unlock()
	return o.text.String()
}
