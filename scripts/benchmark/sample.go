//go:build unix

package main

import (
	"context"
	"fmt"
	"math"
)

// peerModel is a model of ten million edges, with the size at which girgs is run beside it.
type peerModel struct {
	name                       string
	size, sigma, gamma, extent float64
	dim, nodes, degree         int
}

var peerModels = []peerModel{
	{"line, sparse", 108000, 0.2, 2, 2000, 1, 1e6, 20},
	{"line, dense", 9500, 0.1, 2, 12, 1, 1e5, 200},
	{"plane, sparse", 108000, 0.2, 3, 55, 2, 1e6, 20},
	{"plane, dense", 9500, 0.1, 3, 2.3, 2, 1e5, 200},
}

// command samples the model with its size and volume multiplied by a factor, which about keeps its mean degree.
func (m peerModel) command(factor float64) string {
	return fmt.Sprintf("sample --seed 1 --size %v --sigma %v --tilt 1 --gamma %v --extent %v --dim %d",
		factor*m.size, m.sigma, m.gamma, m.extent*math.Pow(factor, 1/float64(m.dim)), m.dim)
}

func (b *bench) peer(ctx context.Context) error {
	printHeader("Model", "Format", "Threads", "Seconds", "M edges/s", "MB", "girgs M edges/s", "girgs MB", "Ratio")
	for _, m := range peerModels {
		for _, format := range []string{"none", "csv"} {
			for threads := 1; threads <= 2; threads++ {
				b := *b
				b.oneCore = threads == 1
				ours, err := b.job(ctx, fmt.Sprintf("%s --format %s --threads %d", m.command(1), format, threads))
				if err != nil {
					return err
				}
				comparison := "| |"
				if b.girgs != "" {
					peer, err := b.runGirgs(ctx, m, threads, format != "none")
					if err != nil {
						return err
					}
					comparison = fmt.Sprintf("%.1f | %.0f | %.1f", peer.rate(), peer.megabytes, ours.rate()/peer.rate())
				}
				fmt.Printf("| %s | %s | %d | %.2f | %.1f | %.0f | %s |\n",
					m.name, format, threads, ours.seconds, ours.rate(), ours.megabytes, comparison)
			}
		}
	}
	return nil
}

// sampleRows prints a row for each pair of a name and a command.
func (b *bench) sampleRows(ctx context.Context, rows [][2]string) error {
	printHeader("Work", "Nodes", "Edges", "Seconds", "M edges/s", "MB")
	for _, row := range rows {
		m, err := b.job(ctx, row[1])
		if err != nil {
			return err
		}
		fmt.Printf("| %s | %.3g | %.3g | %.2f | %.1f | %.0f |\n", row[0], m.Nodes, m.Edges, m.seconds, m.rate(), m.megabytes)
	}
	return nil
}

func (b *bench) shapes(ctx context.Context) error {
	const counted = "sample --seed 1 --format none "
	const leaves = "sample --seed 1 --size 2000 --sigma 0.8 --tilt 1 --gamma 2 --extent 5 --dim 1"
	return b.sampleRows(ctx, [][2]string{
		{"the thesis's experiment, csv", "sample --seed 1 --size 80 --sigma 0.2 --tilt 1.5 --gamma 1 --extent 5 --dim 1"},
		{"σ 0.8, csv", leaves},
		{"σ 0.8", leaves + " --format none"},
		{"σ 0.9", counted + "--edges 1e7 --sigma 0.9 --tilt 1 --gamma 1 --extent 5 --dim 1"},
		{"σ -1", counted + "--edges 1e7 --sigma -1 --tilt 1 --gamma 2 --extent 20 --dim 2"},
		{"γ 0", counted + "--edges 1e7 --sigma 0.5 --tilt 1 --gamma 0 --extent 1 --dim 1"},
		{"γ 20", counted + "--edges 1e7 --sigma 0.2 --tilt 1 --gamma 20 --extent 5 --dim 2"},
		{"tilt 0.001", counted + "--edges 1e7 --sigma 0.2 --tilt 0.001 --gamma 3 --extent 1000 --dim 2"},
		{"three dimensions", counted + "--edges 1e7 --sigma 0.2 --tilt 1 --gamma 4 --extent 14 --dim 3"},
	})
}

func (b *bench) scaling(ctx context.Context) error {
	printHeader("Model", "Seconds", "Seconds at ten times the size", "Ratio of edges", "Ratio of times")
	for _, m := range []peerModel{peerModels[0], peerModels[2]} {
		small, err := b.job(ctx, m.command(1)+" --format none")
		if err != nil {
			return err
		}
		large, err := b.job(ctx, m.command(10)+" --format none")
		if err != nil {
			return err
		}
		fmt.Printf("| %s | %.2f | %.2f | %.1f | %.1f |\n",
			m.name, small.seconds, large.seconds, large.Edges/small.Edges, large.seconds/small.seconds)
	}
	return nil
}

func (b *bench) streaming(ctx context.Context) error {
	once := *b
	once.repeats = 1
	return once.sampleRows(ctx, [][2]string{
		{"counted", "sample --seed 1 --format none --nodes 1e7 --edges 1e9 --sigma 0.2 --tilt 1 --gamma 2 --dim 1"},
		{"written", peerModels[0].command(10)},
		{"written, σ 0.6", "sample --seed 1 --nodes 1e7 --edges 1e8 --sigma 0.6 --tilt 1 --gamma 2 --dim 1"},
	})
}
