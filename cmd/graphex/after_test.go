//go:build unix

package main

import (
	"fmt"
	"maps"
	"math/rand/v2"
	"strings"
	"testing"
)

const spatialSample = "sample --size 60 --sigma 0.1 --tilt 1 --gamma 3 --extent 8 --dim 1 --seed 1 --out g"

func TestAFitReportsReproduciblyAndKeepsNamesAsText(t *testing.T) {
	sh := newShell(t)
	sh.run(spatialSample)
	const name = "<script>alert(1)</script>"
	edges := sh.read("g/edges.csv")
	for node := range 100 {
		edges += fmt.Sprintf("%s,%d\n", name, node)
	}
	sh.write("edges.csv", edges)
	const fit = "fit edges.csv --draws 50 --node-draws 3 --seed 1"
	sh.wantIn(sh.run(fit+" --out a --threads 1"), "The model misses the data", "report.html")
	sh.run(fit + " --out b --threads 2")
	if !maps.Equal(sh.files("a"), sh.files("b")) {
		t.Error("the files depend on the threads")
	}
	report := sh.read("a/report.html")
	sh.wantIn(report, "&lt;script&gt;alert(1)", "did not converge", "Ranks of sigma", "Weight against degree")
	if strings.Contains(report, name) || strings.Count(report, "://") != strings.Count(report, `xmlns="http`) {
		t.Error("the report holds a name as markup, or an address")
	}
	if got, nodes := strings.Count(sh.read("a/node_draws.csv"), "\n")-1, strings.Count(sh.read("a/nodes.csv"), "\n")-1; got != 4*3*nodes {
		t.Errorf("%d draws of %d nodes", got, nodes)
	}
	sh.start("score a --missing 5 --out c").exits(3)
}

func TestPredictionsFromAFit(t *testing.T) {
	sh := newShell(t)
	sh.run(spatialSample)
	sh.run("fit g/edges.csv --locations g/nodes.csv --draws 50 --seed 1 --out fit")

	var sampled struct{ Graphs, Edges int }
	sh.decode("replicate fit --graphs 5 --seed 1 --out five", &sampled)
	sh.run("replicate fit --seed 1 --out one")
	if five := sh.read("five/edges.csv"); sampled.Graphs != 5 || strings.Count(five, "\n") != sampled.Edges+1 ||
		!strings.HasPrefix(five, sh.read("one/edges.csv")) || !strings.HasSuffix(five, ",5\n") {
		t.Errorf("got %+v and %.100s", sampled, five)
	}

	sh.run("score fit --missing 40 --out missing")
	sh.run("score fit --pairs missing/scores.csv --out again")
	if missing := sh.read("missing/scores.csv"); strings.Count(missing, ",false\n") != 40 || missing != sh.read("again/scores.csv") {
		t.Errorf("got %s", missing)
	}
	sh.write("pairs.txt", "3 4\n4 nobody\n")
	sh.refuses("score fit --pairs pairs.txt --out bad", "line 2", "nobody")
	sh.refuses("score fit/nodes.csv --missing 3 --out bad --overwrite", "not a whole posterior.pb")
	whole := sh.read("fit/posterior.pb")
	sh.write("cut.pb", whole[:len(whole)-9])
	sh.refuses("replicate cut.pb --out bad --overwrite", "not a whole posterior.pb")
}

func TestDistanceMattersUnlessLocationsAreShuffled(t *testing.T) {
	sh := newShell(t)
	sh.run(spatialSample)
	shuffled := "id,x\n"
	for node, x := range rand.New(rand.NewPCG(1, 1)).Perm(strings.Count(sh.read("g/nodes.csv"), "\n")) {
		shuffled += fmt.Sprintf("%d,%d\n", node, x)
	}
	sh.write("shuffled.csv", shuffled)
	for locations, want := range map[string]bool{"g/nodes.csv": true, "shuffled.csv": false} {
		var result struct {
			Gain    float64
			Matters bool `json:"distance_matters"`
		}
		sh.decode("compare g/edges.csv --max-draws 100 --seed 1 --overwrite --out c --locations "+locations, &result)
		if result.Matters != want || !want && result.Gain > 0.03 {
			t.Errorf("%s: got %+v", locations, result)
		}
	}
	sh.write("few.txt", "0 1\n1 2\n")
	sh.refuses("compare few.txt --locations g/nodes.csv --out d", "too few edges")
	sh.refuses("compare few.txt --out d", "--locations")
}
