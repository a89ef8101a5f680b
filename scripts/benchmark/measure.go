//go:build unix

package main

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"runtime"
	"slices"
	"strconv"
	"strings"
	"syscall"
	"time"
)

// measurement is one run of a program.
type measurement struct {
	seconds, megabytes float64
	output             []byte

	Nodes, Edges float64
	Converged    bool
}

// rate is in millions of edges a second.
func (m measurement) rate() float64 {
	return m.Edges / m.seconds / 1e6
}

func (b *bench) out() string {
	return filepath.Join(b.scratch, "out")
}

// median runs a program several times, each with an empty output directory, and returns the run of median time.
func (b *bench) median(ctx context.Context, program string, args []string) (measurement, error) {
	if taskset, err := exec.LookPath("taskset"); err == nil && b.oneCore {
		program, args = taskset, append([]string{"--cpu-list", "0", program}, args...)
	}
	runs := make([]measurement, b.repeats)
	for i := range runs {
		if err := os.RemoveAll(b.out()); err != nil {
			return measurement{}, err
		}
		if err := os.Mkdir(b.out(), 0o700); err != nil {
			return measurement{}, err
		}
		syscall.Sync() // So that no run pays for writing back another's files.
		var err error
		if runs[i], err = measure(exec.CommandContext(ctx, program, args...)); err != nil {
			return measurement{}, err
		}
	}
	return medianOf(runs), nil
}

func medianOf(runs []measurement) measurement {
	slices.SortFunc(runs, func(a, b measurement) int { return cmp.Compare(a.seconds, b.seconds) })
	return runs[len(runs)/2]
}

func measure(command *exec.Cmd) (measurement, error) {
	const notConverged = 3
	var messages bytes.Buffer
	command.Stderr = &messages
	start := time.Now()
	output, err := command.Output()
	if err != nil && command.ProcessState.ExitCode() != notConverged {
		return measurement{}, fmt.Errorf("%s: %w\n%s", command, err, &messages)
	}
	return measurement{seconds: time.Since(start).Seconds(), megabytes: peakMegabytes(command), output: output}, nil
}

func peakMegabytes(finished *exec.Cmd) float64 {
	usage, _ := finished.ProcessState.SysUsage().(*syscall.Rusage)
	if runtime.GOOS == "darwin" {
		return float64(usage.Maxrss) / 1e6
	}
	return float64(usage.Maxrss) * 1024 / 1e6
}

// job times a graphex command, given as words and then as arguments that may hold spaces.
func (b *bench) job(ctx context.Context, words string, args ...string) (measurement, error) {
	m, err := b.median(ctx, b.graphex, slices.Concat(strings.Fields(words), args, []string{"--json", "--out", b.out()}))
	if err != nil {
		return m, err
	}
	return m, json.Unmarshal(m.output, &m)
}

var girgsDegree = regexp.MustCompile(`avg deg = (\S+)`)

func (b *bench) runGirgs(ctx context.Context, m peerModel, threads int, writes bool) (measurement, error) {
	args := strings.Fields(fmt.Sprintf("-n %d -deg %d -d %d -alpha 2 -ple 2.5 -threads %d", m.nodes, m.degree, m.dim, threads))
	if writes {
		args = append(args, "-edge", "1", "-file", filepath.Join(b.out(), "graph"))
	}
	run, err := b.median(ctx, b.girgs, args)
	if err != nil {
		return run, err
	}
	match := girgsDegree.FindSubmatch(run.output)
	if match == nil {
		return run, fmt.Errorf("%s printed no mean degree", b.girgs)
	}
	degree, err := strconv.ParseFloat(string(match[1]), 64)
	run.Edges = degree * float64(m.nodes) / 2
	return run, err
}
