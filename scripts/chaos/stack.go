package main

import (
	"context"
	"errors"
	"fmt"
	"log"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/graphex/graphex/shared/access"
)

const workers = 3

// stack is a Compose project of the script's own.
type stack struct {
	project, scratch string
	// addresses are the coordinators' published ones.
	addresses  []string
	containers map[role][]*container
	token      access.Token
}

type container struct {
	// id is the short one, which is also the container's host name.
	service, id string
	networks    []string
}

func newStack(scratch string) (*stack, error) {
	s := &stack{project: filepath.Base(scratch), scratch: scratch, containers: map[role][]*container{}}
	for range 2 {
		listener, err := net.Listen("tcp", "127.0.0.1:0")
		if err != nil {
			return nil, err
		}
		defer func() { _ = listener.Close() }() // It only finds a free port.
		s.addresses = append(s.addresses, listener.Addr().String())
	}
	return s, nil
}

func docker(ctx context.Context, args ...string) (string, error) {
	return output(exec.CommandContext(ctx, "docker", args...))
}

func (s *stack) compose(ctx context.Context, args ...string) (string, error) {
	line := []string{"docker", "compose"}
	if _, err := docker(ctx, "compose", "version"); err != nil {
		line = []string{"docker-compose"}
	}
	line = append(line, "--project-name", s.project, "--file", "docker-compose.yml", "--file", "scripts/chaos/override.yml")
	cmd := exec.CommandContext(ctx, line[0], append(line[1:], args...)...)
	cmd.Env = append(os.Environ(), "CHAOS_IMAGE="+s.project, "GRAPHEX_WORKER_FLAGS=--threads 1 --checkpoint-every 1s")
	for i, address := range s.addresses {
		_, port, _ := net.SplitHostPort(address)
		cmd.Env = append(cmd.Env, fmt.Sprintf("GRAPHEX_PORT_%d=%s", i+1, port))
	}
	return output(cmd)
}

// build runs the Dockerfile's last stage on a program compiled here, where Go's cache makes that quick.
func (s *stack) build(ctx context.Context) error {
	recipe, err := os.ReadFile("Dockerfile")
	if err != nil {
		return err
	}
	header, _, _ := strings.Cut(string(recipe), "\nFROM ")
	last := strings.ReplaceAll(string(recipe[strings.LastIndex(string(recipe), "\nFROM "):]), "--from=build ", "")
	dir := filepath.Join(s.scratch, "image")
	err = errors.Join(os.MkdirAll(filepath.Join(dir, "out", "empty"), 0o755), os.WriteFile(filepath.Join(dir, "Dockerfile"), []byte(header+last), 0o600))
	if err != nil {
		return err
	}
	compile := exec.CommandContext(ctx, "go", "build", "-o", s.program(), "./cmd/graphex")
	compile.Env = append(os.Environ(), "CGO_ENABLED=0")
	if _, err := output(compile); err != nil {
		return err
	}
	_, err = docker(ctx, "build", "--tag", s.project, "--build-arg", "BASE_IMAGE", dir)
	return err
}

func (s *stack) up(ctx context.Context) error {
	log.Printf("starting the project %s", s.project)
	if _, err := s.compose(ctx, "up", "--detach", "--no-build", "--scale", "worker="+strconv.Itoa(workers)); err != nil {
		return err
	}
	list, err := docker(ctx, "ps", "--filter", "label=com.docker.compose.project="+s.project,
		"--format", `{{.Label "com.docker.compose.service"}} {{.ID}} {{.Networks}}`)
	if err != nil {
		return err
	}
	for _, line := range slices.Sorted(strings.Lines(list)) {
		fields := strings.Fields(line)
		kind, _, _ := strings.Cut(fields[0], "-")
		s.containers[role(kind)] = append(s.containers[role(kind)], &container{fields[0], fields[1], strings.Split(fields[2], ",")})
	}
	token, err := docker(ctx, "exec", s.containers[coordinator][0].id, "cat", "/data/token")
	if err != nil {
		return err
	}
	if err := os.WriteFile(s.tokenFile(), []byte(token), 0o600); err != nil {
		return err
	}
	s.token, err = access.LoadToken(s.tokenFile())
	return err
}

// program is the image's, which is also the client.
func (s *stack) program() string { return filepath.Join(s.scratch, "image", "out", "graphex") }

func (s *stack) tokenFile() string { return filepath.Join(s.scratch, "token") }

// throttle gives each worker a share of a core, so that a small job lasts through many faults.
func (s *stack) throttle(ctx context.Context, share float64) error {
	const period = 100_000 // Microseconds.
	args := []string{"update", "--cpu-period", strconv.Itoa(period), "--cpu-quota", strconv.Itoa(int(share * period))}
	for _, c := range s.containers[worker] {
		args = append(args, c.id)
	}
	_, err := docker(ctx, args...)
	return err
}

// down saves the logs, and removes all that the project made.
func (s *stack) down(ctx context.Context) error {
	logs, _ := s.compose(ctx, "logs", "--no-color", "--timestamps") // There are none if nothing started.
	_, err := s.compose(ctx, "down", "--volumes", "--timeout", "0")
	_, _ = docker(ctx, "rmi", s.project) // The build may have failed.
	return errors.Join(err, os.WriteFile(filepath.Join(s.scratch, "containers.log"), []byte(logs), 0o600))
}
