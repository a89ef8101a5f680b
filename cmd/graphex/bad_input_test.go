//go:build unix

package main

import (
	"runtime"
	"runtime/debug"
	"slices"
	"testing"
)

func TestBadInputIsNamedAndLeavesNothing(t *testing.T) {
	sh := newShell(t).smallGraph()
	sh.write("empty.csv", "")
	sh.write("ragged.csv", "a,b\nb,c\nc,a\nd\n")
	for line, cause := range map[string]string{
		"sample --size NaN":                     "size",
		"sample --size 10 --sigma 1":            "sigma",
		"sample --size 10 --tilt -1":            "tilt",
		"sample --size 10 --dim 4":              "dim",
		"sample --size 10 --format gif":         "--format",
		"sample --size 10 --threads 0":          "--threads",
		"sample --size 10 --seed -1":            "--seed",
		tinySample + " --seed 9007199254740992": "2^53",
		"sample --size 10 --detach":             "--coordinator",
		"sample --size 10 --colour red":         "--colour",
		"sample --nodes 10 --edges 1e6":         "edges",
		"sample --size 1e12":                    "smaller",
		"sample --nodes 1e7 --edges 9e11":       "smaller", // Some 15 TB.
		"fit absent.csv":                        "absent.csv",
		"fit graph":                             "directory",
		"fit empty.csv":                         "empty.csv",
		"fit ragged.csv":                        "ragged.csv",
		anyFit + " --draws -1":                  "draws",
		anyFit + " --locations empty.csv":       "empty.csv",
	} {
		sh.refuses(line+" --out a", cause)
		sh.wantAbsent("a")
	}
	sh.refuses(tinySample, "out")
	sh.refuses(tinySample+" --out empty.csv", "--out")
	sh.refuses(coordinatorOn+"empty.csv", "--data")
	sh.refuses("jobs list", "--coordinator")
	sh.refuses("jobs purge", "purge")
}

func TestUnreachableCoordinator(t *testing.T) {
	sh := newShell(t)
	sh.coordinator("").kill()
	sh.write("data/address", "127.0.0.1:0") // Another test may take the freed port, but none can take this one.
	for _, p := range []*process{
		sh.start(tinySample + " --out a" + onCluster),
		sh.start("jobs list" + onCluster),
		sh.start("worker --wait 100ms" + onCluster),
		sh.start("workers --coordinator @absent"),
	} {
		p.exits(exitFailed, "cannot reach a coordinator", "check that it is running")
	}
	sh.wantAbsent("a")
	sh.refuses("jobs list --coordinator no-port", "HOST:PORT")
}

// A limit on the size of files stands in for a full disk. Shells count it in blocks of 512 or 1024 bytes.
func TestFullDiskFailsLoudlyAndResumes(t *testing.T) {
	for name, blocks := range map[string]string{"at once": "0", "for a blob": "100", "for etcd": "5000"} {
		t.Run(name, func(t *testing.T) {
			sh := newShell(t)
			sh.withLimits("-f "+blocks).start(splitSample+" --out a").exits(exitFailed, "is full", "free some space")
			sh.wantAbsent("a/result.json", "a/edges.csv", "a/nodes.csv")
			sh.run(splitSample + " --out a")
			sh.wantAsUndisturbed("a", splitSample)
		})
	}
}

func TestClientsFullDiskLeavesTheJobToFetch(t *testing.T) {
	sh := newShell(t)
	sh.coordinator("")
	worker := sh.worker("")
	command := splitSample + " --out a" + onCluster
	sh.withLimits("-f 100").start(command).exits(exitFailed, "is full")
	sh.wantAbsent("a/result.json", "a/edges.csv")
	worker.kill()
	sh.run(command)
	sh.wantAsUndisturbed("a", splitSample)
}

func TestFourGiBOfAddressSpace(t *testing.T) {
	build, _ := debug.ReadBuildInfo()
	if runtime.GOOS != "linux" || slices.Contains(build.Settings, debug.BuildSetting{Key: "-race", Value: "true"}) {
		t.Skip("only Linux enforces the limit, and the race detector needs terabytes")
	}
	sh := newShell(t).withLimits("-v 4194304").smallGraph()
	sh.run(shortFit + " --out local")
	const huge = "sample --nodes 1e8 --edges 1e9 --format none"
	sh.refuses(huge+" --out huge", "of memory", "larger machine")
	sh.wantAbsent("huge")

	sh.coordinator("")
	sh.worker("")
	sh.start("jobs watch " + sh.detach(huge) + onCluster).says("the largest worker has")
	sh.run(shortFit + " --out remote" + onCluster)
}
