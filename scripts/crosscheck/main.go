// Crosscheck fits sampled graphs by the collapsed method and by the finite one. It prints how far apart their
// posteriors are as the atoms grow, and their effective draws for a CPU second. It fails if they end far apart.
//
//	go run ./scripts/crosscheck -graphex ./graphex
package main

import (
	"flag"
	"fmt"
	"log"
	"os"
	"strings"
)

// study is a model, the flags of every fit to its graph, and the finite fits, of which the last must agree.
type study struct {
	model, flags string
	fits         []finiteFit
}

type finiteFit struct {
	update              string
	atomsPerNode, draws int
}

var studies = []study{
	{ // A high σ makes the cut-off show. The prior holds it above 0, where the finite model lives.
		"--size=14 --sigma=0.4 --tilt=1 --gamma=1 --extent=5 --dim=1", "--prior=sigma=-0.6,0.15",
		[]finiteFit{{"hmc", 5, 10_000}, {"hmc", 10, 12_000}, {"gibbs", 5, 10_000}, {"gibbs", 10, 20_000}, {"gibbs", 20, 45_000}},
	},
	{ // The thesis's experiment, with the locations observed.
		"--size=80 --sigma=0.2 --tilt=1.5 --gamma=1 --extent=5 --dim=1", "--gamma=1 --scale=1",
		[]finiteFit{{"gibbs", 5, 30_000}},
	},
}

func main() {
	log.SetFlags(0)
	var g graphex
	flag.StringVar(&g.binary, "graphex", "graphex", "path of the binary to check")
	flag.Uint64Var(&g.seed, "seed", 1, "seed of the graphs and the fits")
	flag.Parse()
	for _, s := range studies {
		if err := s.run(g); err != nil {
			log.Fatal(err)
		}
	}
}

func (s study) run(g graphex) (err error) {
	if g.dir, err = os.MkdirTemp("", "crosscheck"); err != nil {
		return err
	}
	defer os.RemoveAll(g.dir) //nolint:errcheck // A leftover in the temporary directory harms no result.
	if _, err := g.run("sample", strings.Fields(s.model)...); err != nil {
		return err
	}
	collapsed, err := g.fit(s.flags + " --draws=10000")
	if err != nil {
		return err
	}
	fmt.Printf("\n`%s`, fitted with `%s`: %d nodes and %d edges.\n\n", s.model, s.flags, collapsed.Data.Nodes, collapsed.Data.Edges)
	fmt.Println("| Method | Atoms | Size | σ | Tilt | Largest gap | Least ESS | CPU s | ESS per CPU s | Ratio |\n|---|--:|--:|--:|--:|--:|--:|--:|--:|--:|")
	printRow("collapsed", collapsed, collapsed)
	var finite fit
	for _, f := range s.fits {
		finite, err = g.fit(fmt.Sprintf("%s --method=finite --update=%s --atoms=%d --draws=%d", s.flags, f.update, f.atomsPerNode*collapsed.Data.Nodes, f.draws))
		if err != nil {
			return err
		}
		printRow(f.update, finite, collapsed)
	}
	if gap, standardError := finite.gap(collapsed); !(gap < 0.2+3*standardError) {
		return fmt.Errorf("with %d atoms a mean is still %.2f posterior standard deviations from the collapsed one", finite.Atoms, gap)
	}
	return nil
}

func printRow(method string, f, collapsed fit) {
	atoms, gap := "", ""
	if f.Atoms > 0 {
		size, standardError := f.gap(collapsed)
		atoms, gap = fmt.Sprint(f.Atoms), fmt.Sprintf("%.2f ± %.2f", size, standardError)
	}
	fmt.Printf("| %s | %s |", method, atoms)
	for _, name := range []string{"size", "sigma", "tilt"} {
		fmt.Printf(" %.3g (%.2g) |", f.Parameters[name].Mean, f.Parameters[name].SD)
	}
	fmt.Printf(" %s | %.0f | %.1f | %.4g | %.0f |\n", gap, f.leastESS(), f.cpuSeconds, f.speed(), collapsed.speed()/f.speed())
}
