package main

import (
	"bytes"
	"encoding/csv"
	"encoding/json"
	"errors"
	"fmt"
	"math"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/graphex/graphex/shared/space"
)

type interval struct{ Q025, Q975 float64 }

// outcome says where each quantity's truth fell: -1 below its interval, 0 within it and 1 above.
type outcome struct {
	layout       string
	nodes, edges int
	side         map[string]int
}

func (i interval) side(truth float64) int {
	switch {
	case truth < i.Q025:
		return -1
	case truth <= i.Q975:
		return 0
	default:
		return 1
	}
}

// fit runs the binary as a user would.
func (t *trial) fit(binary string) (outcome, error) {
	dir, err := os.MkdirTemp("", "calibrate")
	if err != nil {
		return outcome{}, err
	}
	defer os.RemoveAll(dir) //nolint:errcheck // A leftover in the temporary directory harms no result.
	edges, locations, out := filepath.Join(dir, "edges.csv"), filepath.Join(dir, "locations.csv"), filepath.Join(dir, "fit")
	if err := errors.Join(os.WriteFile(edges, t.edgeList(), 0o600), os.WriteFile(locations, t.locations(), 0o600)); err != nil {
		return outcome{}, err
	}
	cmd := exec.Command(binary, "fit", edges, "--out", out, "--json", "--threads=1",
		"--chains=2", fmt.Sprint("--self-loops=", t.selfLoops), fmt.Sprint("--seed=", t.seed))
	cmd.Args = append(cmd.Args, t.suite.flags...)
	if t.layout.hidden == 1 {
		cmd.Args = append(cmd.Args, fmt.Sprint("--dim=", t.layout.dim))
	} else {
		cmd.Args = append(cmd.Args, "--locations", locations, fmt.Sprint("--infer-missing=", t.layout.hidden > 0))
	}
	for name, prior := range t.suite.priors() {
		if name == "scale" {
			prior.Mean -= math.Log(t.layout.unit())
		}
		cmd.Args = append(cmd.Args, fmt.Sprintf("--prior=%s=%g,%g", name, prior.Mean, prior.SD))
	}
	var stderr bytes.Buffer
	cmd.Stderr = &stderr
	const notConverged = 3 // Such a fit counts like any other.
	printed, err := cmd.Output()
	if err != nil && cmd.ProcessState.ExitCode() != notConverged {
		return outcome{}, fmt.Errorf("%w: %s", err, &stderr)
	}
	return t.judge(printed, filepath.Join(out, "nodes.csv"))
}

func (t *trial) judge(printed []byte, nodesFile string) (outcome, error) {
	var result struct {
		Parameters map[string]interval
		Latent     struct {
			Invariants []struct {
				Nodes    []json.Number
				Estimate interval
			}
		}
	}
	if err := json.Unmarshal(printed, &result); err != nil {
		return outcome{}, err
	}
	hub := t.hub()
	weight, err := readWeight(nodesFile, fmt.Sprint(hub))
	side := map[string]int{hubWeight: weight.side(t.graph.Nodes[hub].Weight)}
	for name, truth := range t.truth {
		side[name] = result.Parameters[name].side(truth)
	}
	if invariants := result.Latent.Invariants; invariants != nil {
		a, errA := invariants[0].Nodes[0].Int64()
		b, errB := invariants[0].Nodes[1].Int64()
		distance := space.Geometry{Dim: t.layout.dim}.Distance(t.graph.Nodes[a].Location, t.graph.Nodes[b].Location)
		side[hubDistance], err = invariants[0].Estimate.side(distance/t.layout.unit()), errors.Join(err, errA, errB)
	}
	return outcome{t.layout.name, len(t.graph.Nodes), len(t.graph.Edges), side}, err
}

func readWeight(path, id string) (interval, error) {
	text, err := os.ReadFile(path)
	if err != nil {
		return interval{}, err
	}
	rows, err := csv.NewReader(bytes.NewReader(text)).ReadAll()
	k := slices.IndexFunc(rows, func(row []string) bool { return row[0] == id })
	if k < 0 {
		return interval{}, errors.Join(err, fmt.Errorf("%s has no node %s", path, id))
	}
	low, lowErr := strconv.ParseFloat(rows[k][2], 64)
	high, highErr := strconv.ParseFloat(rows[k][3], 64)
	return interval{low, high}, errors.Join(lowErr, highErr)
}

func (t *trial) edgeList() []byte {
	text := []byte("source,target\n")
	for _, edge := range t.graph.Edges {
		text = fmt.Appendf(text, "%d,%d\n", edge[0], edge[1])
	}
	return text
}

func (t *trial) locations() []byte {
	text := []byte(strings.Join([]string{"id", "x", "y"}[:1+t.layout.dim], ","))
	for id, node := range t.graph.Nodes {
		if t.layout.hidden > 0 && id%t.layout.hidden == 0 {
			continue
		}
		text = fmt.Appendf(text, "\n%d", id)
		for _, x := range node.Location[:t.layout.dim] {
			text = fmt.Appendf(text, ",%g", x)
		}
	}
	return text
}
