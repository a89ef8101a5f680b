//go:build unix

// Command benchmark times whole graphex processes, and prints the tables of docs/performance.md.
//
//	go run ./scripts/benchmark -girgs PATH/TO/gengirg [SECTION...]
package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"log"
	"os"
	"os/exec"
	"os/signal"
	"path/filepath"
	"slices"
	"strings"
)

// bench holds the settings of a run.
type bench struct {
	graphex, girgs, data, scratch string
	repeats                       int
	// oneCore confines a program to one core where it can, so that not even its garbage collector has another.
	oneCore bool
}

type section struct {
	name string
	run  func(*bench, context.Context) error
}

var sections = []section{
	{"peer", (*bench).peer},
	{"shapes", (*bench).shapes},
	{"scaling", (*bench).scaling},
	{"streaming", (*bench).streaming},
	{"workers", (*bench).workers},
	{"fit", (*bench).fit},
}

func main() {
	var b bench
	flag.StringVar(&b.girgs, "girgs", "", "girgs's gengirg program; without it the peer's columns are empty")
	flag.StringVar(&b.graphex, "graphex", "", "the graphex program (default: build this checkout)")
	flag.StringVar(&b.data, "data", "../shared/data", "the real networks; fits of missing ones are skipped")
	flag.IntVar(&b.repeats, "repeats", 5, "runs of each command, of which the median is shown")
	flag.Parse()
	if err := b.run(flag.Args()); err != nil {
		log.Fatal(err)
	}
}

func (b *bench) run(chosen []string) (err error) {
	for _, name := range chosen {
		if !slices.ContainsFunc(sections, func(s section) bool { return s.name == name }) {
			return fmt.Errorf("there is no section %q: see scripts/benchmark/main.go", name)
		}
	}
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt)
	defer stop()
	if b.scratch, err = os.MkdirTemp("", "graphex-benchmark"); err != nil {
		return err
	}
	defer func() { err = errors.Join(err, os.RemoveAll(b.scratch)) }()
	if b.graphex == "" {
		b.graphex = filepath.Join(b.scratch, "graphex")
		if output, err := exec.CommandContext(ctx, "go", "build", "-o", b.graphex, "./cmd/graphex").CombinedOutput(); err != nil {
			return fmt.Errorf("building graphex: %w\n%s", err, output)
		}
	}
	for _, s := range sections {
		if len(chosen) == 0 || slices.Contains(chosen, s.name) {
			fmt.Printf("\n## %s\n\n", s.name)
			if err := s.run(b, ctx); err != nil {
				return fmt.Errorf("%s: %w", s.name, err)
			}
		}
	}
	return nil
}

func printHeader(columns ...string) {
	fmt.Printf("| %s |\n|---%s|\n", strings.Join(columns, " | "), strings.Repeat("|--:", len(columns)-1))
}
