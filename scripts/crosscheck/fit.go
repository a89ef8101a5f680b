package main

import (
	"bytes"
	"encoding/json"
	"fmt"
	"math"
	"os/exec"
	"path/filepath"
	"strings"
)

// graphex runs the binary as a user would, with each command's results in a folder of its name under dir.
type graphex struct {
	binary, dir string
	seed        uint64
}

type fit struct {
	Parameters map[string]estimate
	Data       struct{ Nodes, Edges int }
	Atoms      int
	cpuSeconds float64
}

type estimate struct {
	Mean, SD float64
	ESS      float64 `json:"ess_bulk"`
}

func (g graphex) run(command string, args ...string) (result fit, _ error) {
	const notConverged = 3 // The table shows such a fit's error.
	cmd := exec.Command(g.binary, command, "--json", "--overwrite", "--threads=1", fmt.Sprint("--seed=", g.seed), "--out", filepath.Join(g.dir, command))
	var stderr bytes.Buffer
	cmd.Args, cmd.Stderr = append(cmd.Args, args...), &stderr
	printed, err := cmd.Output()
	if err != nil && cmd.ProcessState.ExitCode() != notConverged {
		return result, fmt.Errorf("%s: %w\n%s", cmd, err, &stderr)
	}
	result.cpuSeconds = (cmd.ProcessState.UserTime() + cmd.ProcessState.SystemTime()).Seconds()
	return result, json.Unmarshal(printed, &result)
}

func (g graphex) fit(flags string) (fit, error) {
	sample := filepath.Join(g.dir, "sample")
	return g.run("fit", append(strings.Fields(flags), "--chains=2", filepath.Join(sample, "edges.csv"), "--locations", filepath.Join(sample, "nodes.csv"))...)
}

func (f fit) leastESS() float64 {
	least := math.Inf(1)
	for _, e := range f.Parameters {
		least = min(least, e.ESS)
	}
	return least
}

func (f fit) speed() float64 { return f.leastESS() / f.cpuSeconds }

// gap is the greatest difference from a reference's means, in its standard deviations, with its Monte Carlo error.
func (f fit) gap(reference fit) (gap, standardError float64) {
	for name, e := range f.Parameters {
		r := reference.Parameters[name]
		if difference := math.Abs(e.Mean-r.Mean) / r.SD; difference > gap {
			gap, standardError = difference, math.Sqrt(e.SD*e.SD/(r.SD*r.SD)/e.ESS+1/r.ESS)
		}
	}
	return gap, standardError
}
