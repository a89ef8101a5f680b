//go:build unix

package main

import (
	"os"
	"runtime"
	"strings"
	"syscall"
	"testing"
)

func TestJSONIsTheResultFile(t *testing.T) {
	sh := newShell(t)
	if printed := sh.run(tinySample + " --out a --json"); printed != sh.read("a/result.json") {
		t.Errorf("printed %s", printed)
	}
	var result struct {
		Seed         uint64
		Nodes, Edges int
		Version      string
		Spec         struct{ Seed uint64 }
	}
	sh.decode(tinySample+" --out a", &result)
	rows := func(name string) int { return strings.Count(sh.read(name), "\n") - 1 }
	if result.Seed >= 1<<53 || result.Seed != result.Spec.Seed || result.Version == "" ||
		result.Nodes != rows("a/nodes.csv") || result.Edges != rows("a/edges.csv") {
		t.Errorf("result.json holds %+v", result)
	}
	sh.wantAbsent("a/.graphex")
}

func TestOmittedSeedIsFreshOrThatOfOut(t *testing.T) {
	sh := newShell(t)
	sh.run(tinySample + " --out a")
	sh.run(tinySample + " --out b")
	first := sh.files("a")
	if first["nodes.csv"] == sh.read("b/nodes.csv") {
		t.Error("two runs drew the same seed")
	}
	sh.start(tinySample+" --out a --threads 3").exits(0, "already holds")
	sh.check(os.Remove(sh.path("a/edges.csv")))
	sh.run(tinySample + " --out a")
	sh.wantFiles("a", first)
}

func TestJobIsItsSpecificationAndInputs(t *testing.T) {
	sh := newShell(t).smallGraph()
	sh.start(shortFit+" --out a").exits(exitNotConverged, "not converged")
	first := sh.files("a")
	sh.write("renamed.csv", sh.read("graph/edges.csv"))
	sh.start("fit renamed.csv --draws 40 --out a").exits(exitNotConverged, "already holds")

	sh.write("renamed.csv", sh.read("graph/edges.csv")+"0,stranger\n")
	for _, other := range []string{"fit renamed.csv --draws 40", shortFit + " --seed 4", shortFit + " --chains 3", tinySample} {
		sh.refuses(other+" --out a", "another job", "--overwrite")
	}
	sh.wantFiles("a", first)
}

func TestOldResultsSurviveUntilNewOnesAreWhole(t *testing.T) {
	sh := newShell(t).smallGraph()
	sh.run(tinySample + " --out a")
	old := sh.files("a")
	sh.write("empty.csv", "")
	sh.refuses("fit empty.csv --out a --overwrite", "empty.csv")
	sh.wantFiles("a", old)

	endless := sh.start(endlessFit + " --threads 1 --out a --overwrite")
	endless.says("left")
	sh.refuses(tinySample+" --out a", "another graphex is using")
	endless.kill()
	sh.wantFiles("a", old)

	sh.refuses(shortFit+" --seed 4 --out a", "another job")
	sh.run(shortFit + " --seed 4 --out a --overwrite")
	sh.wantAsUndisturbed("a", shortFit+" --seed 4")
}

func TestUsersFilesAreNeverReplaced(t *testing.T) {
	sh := newShell(t).smallGraph()
	for _, name := range []string{"edges.csv", "nodes.csv", "result.json", ".graphex/token"} {
		dir := "has-" + strings.ReplaceAll(name, "/", "-")
		sh.write(dir+"/"+name, `{"mine": true}`)
		sh.refuses(tinySample+" --overwrite --out "+dir, name, "never")
		sh.wantIn(sh.read(dir+"/"+name), "mine")
	}

	sh.write("shared/notes.txt", "mine")
	sh.run(tinySample + " --out shared")
	sh.run(shortFit + " --out shared --overwrite")
	sh.wantIn(sh.read("shared/notes.txt"), "mine")
	sh.wantAbsent("shared/edges.csv")

	sameSize := strings.Replace(sh.read("shared/nodes.csv"), "id", "ID", 1)
	sh.write("shared/nodes.csv", sameSize)
	sh.refuses(shortFit+" --out shared", "nodes.csv is not as graphex wrote it")
	sh.refuses(tinySample+" --out shared --overwrite", "nodes.csv is not as graphex wrote it")
	sh.wantIn(sh.read("shared/nodes.csv"), sameSize)
}

func TestInputsAreNeverReplaced(t *testing.T) {
	sh := newShell(t).smallGraph()
	graph := sh.files("graph")
	sh.check(os.Symlink("graph/edges.csv", sh.path("link.csv")))
	for _, line := range []string{shortFit, shortFit + " --overwrite", "fit link.csv --overwrite"} {
		sh.refuses(line+" --out graph", "is an input")
	}
	sh.wantFiles("graph", graph)
}

func TestInputMayBeAPipeOrHaveAnyName(t *testing.T) {
	sh := newShell(t).smallGraph()
	sh.run(shortFit + " --out plain")
	name := "pipe"
	if runtime.GOOS == "linux" {
		name = "caf\xe9" // Latin-1, which macOS refuses.
	}
	sh.check(syscall.Mkfifo(sh.path(name), 0o600))
	fit := sh.start("fit " + name + " --seed 3 --draws 40 --out piped")
	sh.write(name, sh.read("graph/edges.csv"))
	fit.succeeds()
	if sh.read("piped/draws.csv") != sh.read("plain/draws.csv") {
		t.Error("a pipe gave other draws than a file")
	}
}

func TestChangedDrawsEqualOneRun(t *testing.T) {
	sh := newShell(t).smallGraph()
	sh.coordinator("")
	sh.worker("")
	for _, draws := range []string{"40", "75", "130", "60"} {
		sh.run(anyFit + " --out whole-" + draws + " --draws " + draws)
		for out, place := range map[string]string{"local": "", "remote": onCluster} {
			sh.run(anyFit + " --out " + out + " --draws " + draws + place)
			sh.wantFiles(out, sh.files("whole-"+draws))
		}
	}
	if rows := strings.Count(sh.read("local/draws.csv"), "\n") - 1; rows != 4*60 {
		t.Errorf("4 chains of 60 draws have %d rows", rows)
	}
}

func TestUnfinishedFitWithFewerDraws(t *testing.T) {
	sh := newShell(t).smallGraph()
	sh.coordinator("")
	endless := sh.start(endlessFit + " --threads 1 --out local")
	endless.says("left")
	endless.signal(syscall.SIGINT)
	endless.exits(exitFailed)
	id := sh.detach(endlessFit + " --out remote")
	sh.worker("")
	for out, place := range map[string]string{"local": "", "remote": onCluster} {
		sh.refuses(shortFit+" --out "+out+place, "another --draws", "--overwrite")
		sh.run(shortFit + " --overwrite --out " + out + place)
		sh.wantAsUndisturbed(out, shortFit)
	}
	sh.refuses("jobs show "+id+onCluster, "no such job")
}
