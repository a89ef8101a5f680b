package main

import (
	"errors"
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"github.com/graphex/graphex/shared/outdir"
)

// outFlags say where a result goes.
type outFlags struct {
	out       string
	overwrite bool
	asJSON    *bool
}

func addOutFlags(cmd *cobra.Command) *outFlags {
	f := &outFlags{asJSON: addJSONFlag(cmd)}
	cmd.Flags().StringVar(&f.out, "out", "", "directory for the results; the same command resumes unfinished work there")
	cmd.Flags().BoolVar(&f.overwrite, "overwrite", false, "replace another job's results in --out")
	return f
}

func (f *outFlags) inDirectory(work func(*outdir.Dir) error) error {
	dir, err := outdir.Open(f.out)
	if err != nil {
		return err
	}
	err = work(dir)
	return errors.Join(err, dir.Close())
}

func (f *outFlags) printResult(cmd *cobra.Command, dir *outdir.Dir, show resultPrinter) error {
	result, err := dir.Result()
	if err != nil {
		return err
	}
	w := cmd.OutOrStdout()
	if *f.asJSON {
		_, err = w.Write(result.JSON)
	} else if err = show(w, result.GetSpec(), result.Figures); err == nil {
		var names []string
		for _, file := range result.GetFiles() {
			names = append(names, file.GetName())
		}
		_, err = fmt.Fprintf(w, "Seed %d. In %s: %s\n", result.GetSeed(), f.out, strings.Join(append(names, "result.json"), ", "))
	}
	if err == nil && restsOnUnconverged(result.Figures) {
		return errNotConverged
	}
	return err
}
