// Generate writes the AVX2 and AVX-512 twins of the loops in rows.go and lengths.go. Each does the same operations in the same
// order, with no fused multiply-add, so the two give identical bits.
package main

import (
	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

// A block is four independent vectors, which hides the latency of each.
const vectors = 4

// A constant fills a row of its table, for the widest vector.
const constantBytes = 64

// width is an instruction set's vector.
type width struct {
	suffix   string
	bytes    int
	register func() reg.VecVirtual
}

var (
	avx2, avx512 = width{"AVX2", 32, YMM}, width{"AVX512", 64, ZMM}
	// current is the width that is being emitted.
	current = avx2
)

// Rows of the table of constants, in the order of decayConstants in rows.go.
const (
	one = iota
	rootHalf
	floor
	rounder
	logSeries
	expSeries = logSeries + 4
	expEnd    = expSeries + 7
)

func main() {
	ConstraintExpr("!purego")
	dot()
	addScaled()
	arcs()
	for _, current = range []width{avx2, avx512} {
		decay()
		wholeDecay()
		chords()
	}
	Generate()
}

type block [vectors]reg.VecVirtual

func newBlock() (b block) {
	for v := range b {
		b[v] = current.register()
	}
	return b
}

// each emits one step for every vector of a block.
func each(step func(v int)) {
	for v := range vectors {
		step(v)
	}
}

// vectorsOf addresses the vectors of a slice's current block, or the rows of a table.
type vectorsOf func(v int) Mem

// overBlocks emits a loop over the blocks of the named slices, as far as the first one goes.
func overBlocks(names []string, body func(slices ...vectorsOf)) {
	length, index := Load(Param(names[0]).Len(), GP64()), GP64()
	var slices []vectorsOf
	for _, name := range names {
		base := Load(Param(name).Base(), GP64())
		slices = append(slices, func(v int) Mem { return Mem{Base: base, Index: index, Scale: 4, Disp: v * current.bytes} })
	}
	XORQ(index, index)
	Label("loop")
	CMPQ(index, length)
	JGE(LabelRef("done"))
	body(slices...)
	ADDQ(U8(vectors*current.bytes/4), index)
	JMP(LabelRef("loop"))
	Label("done")
}

func broadcast(name string) reg.VecVirtual {
	all := current.register()
	VBROADCASTSS(Load(Param(name), XMM()), all)
	return all
}

func constants() vectorsOf {
	table := Load(Param("constants"), GP64())
	return func(row int) Mem { return Mem{Base: table, Disp: row * constantBytes} }
}

// horner sums the series in x whose coefficients are the constants from first up to end.
func horner(constant vectorsOf, sum, x block, first, end int) {
	each(func(v int) { VMULPS(constant(end-1), x[v], sum[v]) })
	for row := end - 2; row > first; row-- {
		each(func(v int) { VADDPS(constant(row), sum[v], sum[v]); VMULPS(x[v], sum[v], sum[v]) })
	}
	each(func(v int) { VADDPS(constant(first), sum[v], sum[v]) })
}
