package mcmc

import (
	"flag"
	"fmt"
	"math"
	"math/rand/v2"
	"os"
	"os/exec"
	"strconv"
	"strings"
	"testing"
)

var askR = flag.Bool("r", false, "rewrite testdata/posterior.txt with R's posterior package")

// Each case is some autoregressive chains, changed by a function of the chain's number and a draw.
var cases = []struct {
	name           string
	chains, length int
	memory         float64
	change         func(chain, x float64) float64
}{
	{"independent", 4, 500, 0, func(_, x float64) float64 { return x }},
	{"slow and skewed", 4, 1000, 0.95, func(_, x float64) float64 { return math.Exp(x) }},
	{"antithetic", 2, 400, -0.7, func(_, x float64) float64 { return x }},
	{"one odd chain", 1, 333, 0.5, func(_, x float64) float64 { return x }},
	{"ties", 3, 201, 0.3, func(_, x float64) float64 { return math.Round(x) }},
	{"shifted", 4, 300, 0.5, func(chain, x float64) float64 { return x + chain }},
	{"stretched", 4, 300, 0.5, func(chain, x float64) float64 { return x * (1 + 3*chain) }},
	{"short", 2, 10, 0.2, func(_, x float64) float64 { return x }},
	{"constant", 2, 50, 0, func(_, _ float64) float64 { return 3 }},
}

func TestSummariesMatchR(t *testing.T) {
	var all [][][]float64
	for i, c := range cases {
		random, chains := rand.New(rand.NewPCG(1, uint64(i))), make([][]float64, c.chains)
		for chain := range chains {
			for x := 0.0; len(chains[chain]) < c.length; {
				x = c.memory*x + random.NormFloat64()
				chains[chain] = append(chains[chain], c.change(float64(chain), x))
			}
		}
		all = append(all, chains)
	}
	if *askR {
		rewriteReference(t, all)
	}
	reference, err := os.ReadFile("testdata/posterior.txt")
	if err != nil {
		t.Fatal(err)
	}
	lines := strings.Split(string(reference), "\n")
	for i, c := range cases {
		s, fields := Summarise(all[i]), strings.Fields(lines[i])
		for k, got := range []float64{s.Mean, s.SD, s.Median, s.Q025, s.Q975, s.Rhat, s.ESSBulk, s.ESSTail} {
			want, err := strconv.ParseFloat(fields[k], 64)
			if undefined := err != nil; undefined != math.IsNaN(got) || math.Abs(got-want) > 1e-8*(1+math.Abs(want)) {
				t.Errorf("%s: figure %d is %v, and R gives %s", c.name, k, got, fields[k])
			}
		}
	}
}

func rewriteReference(t *testing.T, all [][][]float64) {
	t.Helper()
	script := "suppressMessages(library(posterior))\n"
	for _, chains := range all {
		draws := strings.NewReplacer("[", "", "]", "", " ", ",\n").Replace(fmt.Sprint(chains))
		script += fmt.Sprintf("x <- matrix(c(%s), ncol = %d)\n", draws, len(chains)) +
			"figures <- c(mean(x), sd(x), quantile(x, c(.5, .025, .975)), rhat(x), ess_bulk(x), ess_tail(x))\n" +
			"writeLines(paste(sprintf('%.12g', figures), collapse = ' '))\n"
	}
	r := exec.CommandContext(t.Context(), "Rscript", "-")
	r.Stdin = strings.NewReader(script)
	output, err := r.Output()
	if err == nil {
		err = os.WriteFile("testdata/posterior.txt", output, 0o600)
	}
	if err != nil {
		t.Fatal(err)
	}
}
