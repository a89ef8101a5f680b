// Calibrate checks that the intervals of graphex fit cover the truth as often as they claim. It draws truths from
// a prior, samples a graph from each and fits it with that prior. It fails if a coverage is out of bounds.
//
//	go run ./scripts/calibrate -graphex ./graphex
package main

import (
	"flag"
	"fmt"
	"log"
	"os"
	"runtime"

	"golang.org/x/sync/errgroup"
)

func main() {
	log.SetFlags(0)
	binary := flag.String("graphex", "graphex", "path of the binary to check")
	graphs := flag.Int("graphs", 200, "number of graphs")
	seed := flag.Uint64("seed", 1, "seed of the truths, the graphs and the fits")
	name := flag.String("suite", "observed", "what to check: observed, fast, latent or tempered")
	flag.Parse()
	suite, known := suites[*name]
	if !known {
		log.Fatalf("there is no suite %q: see -help", *name)
	}

	outcomes := make([]outcome, *graphs)
	var trials errgroup.Group
	trials.SetLimit(runtime.GOMAXPROCS(0))
	for index := range outcomes {
		trials.Go(func() error {
			trial, err := suite.newTrial(*seed, index)
			if err == nil {
				outcomes[index], err = trial.fit(*binary)
			}
			if err != nil {
				return fmt.Errorf("graph %d: %w", index, err)
			}
			fmt.Fprint(os.Stderr, ".")
			return nil
		})
	}
	if err := trials.Wait(); err != nil {
		log.Fatal(err)
	}
	fmt.Fprintln(os.Stderr)
	if !suite.report(outcomes) {
		log.Fatal("a coverage is out of bounds: 89-99.5% for each quantity, 93-97% pooled")
	}
}
