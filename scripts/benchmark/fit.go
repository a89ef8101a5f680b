//go:build unix

package main

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
)

func (b *bench) fit(ctx context.Context) error {
	data := func(name string) string { return filepath.Join(b.data, name) }
	printHeader("Network", "Converged", "Seconds", "MB")
	for _, network := range []struct {
		name string
		args []string
	}{
		{"airports, located", []string{data("usairport-2010/airports10.txt"), "--locations", data("usairport-2010/nodes_joined.csv")}},
		{"Brightkite, no locations", []string{data("brightkite/loc-brightkite_edges.txt.gz")}},
	} {
		if _, err := os.Stat(network.args[0]); err != nil {
			continue
		}
		m, err := b.job(ctx, "fit --seed 1", network.args...)
		if err != nil {
			return err
		}
		fmt.Printf("| %s | %v | %.1f | %.0f |\n", network.name, m.Converged, m.seconds, m.megabytes)
	}
	return nil
}
