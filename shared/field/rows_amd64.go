//go:build !purego

package field

import (
	"slices"

	"golang.org/x/sys/cpu"
)

// These hold each constant of decayGo and of arc once for every lane of a vector.
var (
	decayConstants = [15][16]float32(inEveryLane([]float32{1, rootHalf, floor, rounder}, logSeries[:], expSeries[:]))
	arcConstants   = [9][16]float32(inEveryLane([]float32{1}, acosSeries[:]))
)

func inEveryLane(constants ...[]float32) (table [][16]float32) {
	for _, c := range slices.Concat(constants...) {
		table = append(table, [16]float32(slices.Repeat([]float32{c}, 16)))
	}
	return table
}

func init() {
	if !cpu.X86.HasAVX2 {
		return
	}
	dot, addScaled = dotAVX2, addScaledAVX2
	arcs = func(row []float32, diameter float32) { arcsAVX2(row, diameter, &arcConstants) }
	decay = func(row, distance []float32, perScale, power float32) {
		n := wide(row)
		if n > 0 {
			decayAVX512(row[:n], distance, perScale, power, &decayConstants)
		}
		decayAVX2(row[n:], distance[n:], perScale, power, &decayConstants)
	}
	wholeDecay = func(row, distance []float32, perScale float32, gamma int) {
		n := wide(row)
		if n > 0 {
			wholeDecayAVX512(row[:n], distance, perScale, 1, ceiling, gamma)
		}
		wholeDecayAVX2(row[n:], distance[n:], perScale, 1, ceiling, gamma)
	}
	chords = func(row, xs, ys, zs []float32, x, y, z float32) {
		n := wide(row)
		if n > 0 {
			chordsAVX512(row[:n], xs, ys, zs, x, y, z)
		}
		chordsAVX2(row[n:], xs[n:], ys[n:], zs[n:], x, y, z)
	}
}

// wide is how much of a row is for AVX-512, which takes two blocks at once.
func wide(row []float32) int {
	if !cpu.X86.HasAVX512F {
		return 0
	}
	return len(row) &^ (2*block - 1)
}
