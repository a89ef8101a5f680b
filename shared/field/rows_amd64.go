//go:build !purego

package field

import (
	"slices"

	"golang.org/x/sys/cpu"
)

// decayConstants holds each constant of decayGo once for every lane of a vector.
var decayConstants = func() (table [15][8]float32) {
	for row, constant := range slices.Concat([]float32{1, rootHalf, floor, rounder}, logSeries[:], expSeries[:]) {
		for lane := range table[row] {
			table[row][lane] = constant
		}
	}
	return table
}()

func init() {
	if !cpu.X86.HasAVX2 {
		return
	}
	dot, addScaled = dotAVX2, addScaledAVX2
	decay = func(row, distance []float32, perScale, power float32) {
		decayAVX2(row, distance, perScale, power, &decayConstants)
	}
}
