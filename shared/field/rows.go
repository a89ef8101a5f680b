package field

import "math"

//go:generate go -C generate run . -out ../avx_amd64.s -stubs ../avx_amd64.go -pkg field

// block is the number of values that the loops take at once. Every row is padded to a multiple of it.
const block = 32

func padded(length int) int { return (length + block - 1) / block * block }

// The loops of a kernel sum. A processor with AVX2 or AVX-512 replaces them with twins that give the same bits;
// the conversions to float32 below keep the compiler from fusing a product with a sum.
var (
	decay      = decayGo
	wholeDecay = wholeDecayGo
	dot        = dotGo
	addScaled  = addScaledGo
)

const (
	rootHalf = math.Sqrt2 / 2
	// floor is the lowest binary logarithm of a kernel value. It keeps products clear of subnormal numbers.
	floor   = -100
	ceiling = 1 << -floor
	// Adding rounder leaves the nearest integer in the low bits of a float32.
	rounder = 3 << 22
	ln2     = math.Ln2
)

// Taylor series of log₂((1+x)/(1-x))/x in x², and of 2^x.
var (
	logSeries = [...]float32{2 / ln2, 2 / ln2 / 3, 2 / ln2 / 5, 2 / ln2 / 7}
	expSeries = [...]float32{
		1, ln2, ln2 * ln2 / 2, ln2 * ln2 * ln2 / 6, ln2 * ln2 * ln2 * ln2 / 24,
		ln2 * ln2 * ln2 * ln2 * ln2 / 120, ln2 * ln2 * ln2 * ln2 * ln2 * ln2 / 720,
	}
)

// decayGo sets row to (1 + distance·perScale)^power.
func decayGo(row, distance []float32, perScale, power float32) {
	for j := range row {
		bits := int32(math.Float32bits(1 + float32(distance[j]*perScale)))
		exponent := (bits - int32(math.Float32bits(rootHalf))) >> 23
		mantissa := math.Float32frombits(uint32(bits - exponent<<23))
		x := (mantissa - 1) / (mantissa + 1)
		logBase := float32(x*horner(logSeries[:], x*x)) + float32(exponent)

		logValue := max(float32(logBase*power), floor)
		rounded := logValue + rounder
		fraction := horner(expSeries[:], logValue-(rounded-rounder))
		row[j] = math.Float32frombits(math.Float32bits(fraction) + math.Float32bits(rounded)<<23)
	}
}

// wholeDecayGo is decayGo for a power of -gamma, which needs no logarithm.
func wholeDecayGo(row, distance []float32, perScale float32, gamma int) {
	for j := range row {
		base := 1 + float32(distance[j]*perScale)
		power := base
		for range gamma - 1 {
			power *= base
		}
		row[j] = 1 / min(power, ceiling)
	}
}

func horner(series []float32, x float32) float32 {
	sum := series[len(series)-1]
	for k := len(series) - 2; k >= 0; k-- {
		sum = float32(sum*x) + series[k]
	}
	return sum
}

func dotGo(row, mass []float32) float32 {
	var sum [block]float32
	for j, value := range row {
		sum[j%block] += float32(value * mass[j])
	}
	for half := block / 2; half > 0; half /= 2 {
		for j := range half {
			sum[j] += sum[j+half]
		}
	}
	return sum[0]
}

func addScaledGo(sum, row []float32, factor float32) {
	for j := range sum {
		sum[j] += float32(row[j] * factor)
	}
}
