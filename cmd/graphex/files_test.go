//go:build unix

package main

import (
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
)

// Jobs from a few milliseconds to a second or so. The fits read the graph that [shell.smallGraph] writes.
const (
	tinySample  = "sample --size 30 --sigma 0.2 --tilt 1.5 --gamma 1 --extent 5 --dim 1"
	splitSample = "sample --nodes 3e4 --edges 7e5 --seed 2" // It has several tasks a stage.
	longSample  = "sample --nodes 1e5 --edges 4e6 --seed 2"
	anyFit      = "fit graph/edges.csv --seed 3"
	shortFit    = anyFit + " --draws 40"
	longFit     = anyFit + " --draws 6000"
	endlessFit  = anyFit + " --draws 1000000"
)

func (sh *shell) smallGraph() *shell {
	sh.Helper()
	sh.run(tinySample + " --seed 1 --out graph")
	return sh
}

func (sh *shell) read(name string) string {
	sh.Helper()
	content, err := os.ReadFile(sh.path(name))
	sh.check(err)
	return string(content)
}

func (sh *shell) write(name, content string) {
	sh.Helper()
	sh.check(os.MkdirAll(filepath.Dir(sh.path(name)), 0o700))
	sh.check(os.WriteFile(sh.path(name), []byte(content), 0o600))
}

func (sh *shell) exists(name string) bool {
	_, err := os.Lstat(sh.path(name))
	return err == nil
}

func (sh *shell) wantAbsent(names ...string) {
	sh.Helper()
	for _, name := range names {
		if sh.exists(name) {
			sh.Errorf("%s exists", name)
		}
	}
}

// blobs lists the hashes in a blob store.
func (sh *shell) blobs(store string) []string {
	paths, _ := filepath.Glob(sh.path(store + "/[0-9a-f]*"))
	return slices.DeleteFunc(paths, func(path string) bool { return len(filepath.Base(path)) != 64 })
}

// files returns the content of a directory's files, by name.
func (sh *shell) files(dir string) map[string]string {
	sh.Helper()
	entries, err := os.ReadDir(sh.path(dir))
	sh.check(err)
	files := map[string]string{}
	for _, entry := range entries {
		if !entry.IsDir() {
			files[entry.Name()] = sh.read(filepath.Join(dir, entry.Name()))
		}
	}
	return files
}

func (sh *shell) wantFiles(dir string, want map[string]string) {
	sh.Helper()
	got := sh.files(dir)
	if len(got) != len(want) || len(want) == 0 {
		sh.Errorf("%s holds %v, want %v", dir, slices.Sorted(maps.Keys(got)), slices.Sorted(maps.Keys(want)))
	}
	for name := range want {
		if got[name] != want[name] {
			sh.Errorf("%s/%s has other bytes than it should", dir, name)
		}
	}
}

// wantAsUndisturbed compares a directory with what a job writes on one machine when nothing goes wrong.
func (sh *shell) wantAsUndisturbed(dir, job string) {
	sh.Helper()
	sh.run(job + " --out undisturbed --overwrite")
	sh.wantFiles(dir, sh.files("undisturbed"))
}

func (sh *shell) wantPrivate(dir string) {
	sh.Helper()
	sh.check(filepath.WalkDir(sh.path(dir), func(path string, entry fs.DirEntry, err error) error {
		if err != nil {
			return err
		}
		if info, err := entry.Info(); err == nil && info.Mode().Perm()&0o077 != 0 {
			sh.Errorf("%s has mode %v", path, info.Mode())
		}
		return nil
	}))
}
