package field

import (
	"math"
	"slices"
	"testing"

	"github.com/graphex/graphex/shared/rng"
	"github.com/graphex/graphex/shared/space"
)

func TestKernelIsWithinItsStatedError(t *testing.T) {
	random := rng.New(1)
	lengths := NewDistances(1001)
	for i := 1; i < len(lengths); i++ {
		lengths[i] = float32(math.Exp(4 * random.Normal()))
	}
	for _, kernel := range []space.Kernel{{Gamma: 0, Scale: 1}, {Gamma: 0.3, Scale: 1e-4}, {Gamma: 2, Scale: 1}, {Gamma: 40, Scale: 90}} {
		for i, got := range lengths.Kernel(kernel, nil) {
			want := max(kernel.At(float64(lengths[i])), 0x1p-100)
			if !(math.Abs(float64(got)/want-1) <= 2e-7*(1+kernel.Gamma-math.Log(want))) {
				t.Fatalf("%+v at %g: got %g, want %g", kernel, lengths[i], got, want)
			}
		}
	}
}

func TestAssemblyAndGoGiveTheSameBits(t *testing.T) {
	random := rng.New(2)
	for length := 0; length < 50*block; length += block {
		a, b := make([]float32, length), make([]float32, length)
		for j := range a {
			a[j], b[j] = float32(math.Exp(9*random.Normal())), float32(random.Exp())
		}
		fast, plain := make([]float32, length), make([]float32, length)
		perScale, power := float32(random.Exp()), float32(-4*random.Exp())
		decay(fast, a, perScale, power)
		decayGo(plain, a, perScale, power)
		if !slices.Equal(fast, plain) || dot(fast, b) != dotGo(fast, b) {
			t.Fatalf("decay or dot differs at length %d", length)
		}
		wholeDecay(fast, a, perScale, 1+length/block%maxWholeGamma)
		wholeDecayGo(plain, a, perScale, 1+length/block%maxWholeGamma)
		if !slices.Equal(fast, plain) {
			t.Fatalf("wholeDecay differs at length %d", length)
		}
		addScaled(fast, b, perScale)
		addScaledGo(plain, b, perScale)
		if !slices.Equal(fast, plain) {
			t.Fatalf("addScaled differs at length %d", length)
		}
	}
}

func TestFieldsMatchTheNaiveSum(t *testing.T) {
	const count = 150
	random := rng.New(3)
	x, mass := make([]float64, count), make([]float64, count)
	for i := range x {
		x[i], mass[i] = 10*random.Float64(), random.Exp()
	}
	distance := func(i, j int) float64 { return math.Abs(x[i] - x[j]) }
	for gamma, field := range map[float64]Field{0: Flat{}, 2.5: NewDirect(NewPairs(count, distance))} {
		kernel := space.Kernel{Gamma: gamma, Scale: 0.7}
		mass := slices.Clone(mass)
		naive := func(i int, mass []float64) (sum float64) {
			for j, m := range mass {
				sum += m * kernel.At(distance(i, j))
			}
			return sum - mass[i]
		}
		check := func(what string, got, want float64) {
			if !(math.Abs(got/want-1) < 2e-6) {
				t.Fatalf("%T %s: got %g, want %g", field, what, got, want)
			}
		}
		checkEnergy := func(what string, got float64) {
			want := 0.0
			for i, m := range mass {
				want += m * naive(i, mass)
			}
			check(what, got, want)
		}
		checkEnergy("Tune", field.Tune(kernel, mass))
		checkEnergy("Sweep", field.Sweep(mass, func(i int, got float64) float64 {
			check("field in Sweep", got, naive(i, mass))
			return 3 * random.Exp()
		}))
		for _, sources := range []int{40, count} {
			sums := make([]float64, 40)
			field.Sum(sums, mass[:sources])
			for i, got := range sums {
				check("Sum", got, naive(i, mass[:sources]))
			}
		}
	}
}

func TestFieldsMatchTheNaiveSumWithoutAssembly(t *testing.T) {
	fastDecay, fastDot, fastAddScaled := decay, dot, addScaled
	defer func() { decay, dot, addScaled = fastDecay, fastDot, fastAddScaled }()
	decay, dot, addScaled = decayGo, dotGo, addScaledGo
	TestFieldsMatchTheNaiveSum(t)
}

func BenchmarkTune(b *testing.B) {
	const count = 2000
	field := NewDirect(NewPairs(count, func(i, j int) float64 { return float64(i - j) }))
	mass := slices.Repeat([]float64{1}, count)
	for b.Loop() {
		field.Tune(space.Kernel{Gamma: 2, Scale: 100}, mass)
	}
	b.ReportMetric(float64(b.Elapsed())/float64(b.N)/(count*count/2), "ns/pair")
}
