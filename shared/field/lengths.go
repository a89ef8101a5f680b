package field

import "math"

// The loops that measure a row of distances. Like those of rows.go, they have twins that give the same bits.
var (
	chords = chordsGo
	arcs   = arcsGo
)

// acosSeries is acos(x)/√(1-x) on [0, 1], to 2·10⁻⁸ (Abramowitz and Stegun, 4.4.46).
var acosSeries = [...]float32{
	1.5707963050, -0.2145988016, 0.0889789874, -0.0501743046, 0.0308918810, -0.0170881256, 0.0066700901, -0.0012624911,
}

// chordsGo sets row to the straight-line distances from (x, y, z).
func chordsGo(row, xs, ys, zs []float32, x, y, z float32) {
	for j := range row {
		row[j] = chord(x-xs[j], y-ys[j], z-zs[j])
	}
}

func chord(x, y, z float32) float32 { return root(float32(x*x) + float32(y*y) + float32(z*z)) }

func root(square float32) float32 { return float32(math.Sqrt(float64(square))) }

// arcsGo turns chords of a sphere into distances along it.
func arcsGo(row []float32, diameter float32) {
	for j, chord := range row {
		sine := min(chord/diameter, 1)
		row[j] = max(chord, diameter*(acosSeries[0]-float32(root(1-sine)*horner(acosSeries[:], sine))))
	}
}
