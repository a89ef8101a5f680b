// Generate writes the AVX2 twins of the loops in rows.go. Each does the same operations in the same
// order, with no fused multiply-add, so the two give identical bits.
package main

import (
	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

// A block is four independent vectors, which hides the latency of each.
const (
	vectors     = 4
	vectorBytes = 32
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
	decay()
	dot()
	addScaled()
	Generate()
}

type block [vectors]reg.VecVirtual

func newBlock() (b block) {
	for v := range b {
		b[v] = YMM()
	}
	return b
}

// each emits one step for every vector of a block.
func each(step func(v int)) {
	for v := range vectors {
		step(v)
	}
}

// overBlocks emits a loop over the blocks of the slices named first and second.
func overBlocks(first, second string, body func(first, second func(v int) Mem)) {
	length, index := Load(Param(first).Len(), GP64()), GP64()
	address := func(name string) func(int) Mem {
		base := Load(Param(name).Base(), GP64())
		return func(v int) Mem { return Mem{Base: base, Index: index, Scale: 4, Disp: v * vectorBytes} }
	}
	a, b := address(first), address(second)
	XORQ(index, index)
	Label("loop")
	CMPQ(index, length)
	JGE(LabelRef("done"))
	body(a, b)
	ADDQ(U8(vectors*vectorBytes/4), index)
	JMP(LabelRef("loop"))
	Label("done")
}

func broadcast(name string) reg.VecVirtual {
	all := YMM()
	VBROADCASTSS(Load(Param(name), XMM()), all)
	return all
}

func dot() {
	TEXT("dotAVX2", NOSPLIT, "func(row, mass []float32) float32")
	Pragma("noescape")
	sum, term := newBlock(), newBlock()
	each(func(v int) { VXORPS(sum[v], sum[v], sum[v]) })
	overBlocks("row", "mass", func(row, mass func(int) Mem) {
		each(func(v int) {
			VMOVUPS(row(v), term[v])
			VMULPS(mass(v), term[v], term[v])
			VADDPS(term[v], sum[v], sum[v])
		})
	})
	VADDPS(sum[2], sum[0], sum[0])
	VADDPS(sum[3], sum[1], sum[1])
	VADDPS(sum[1], sum[0], sum[0])
	total, upper := sum[0].AsX(), XMM()
	VEXTRACTF128(U8(1), sum[0], upper)
	VADDPS(upper, total, total)
	VMOVHLPS(total, total, upper)
	VADDPS(upper, total, total)
	VHADDPS(total, total, total)
	VZEROUPPER()
	Store(total, ReturnIndex(0))
	RET()
}

func addScaled() {
	TEXT("addScaledAVX2", NOSPLIT, "func(sum, row []float32, factor float32)")
	Pragma("noescape")
	factor, term := broadcast("factor"), newBlock()
	overBlocks("sum", "row", func(sum, row func(int) Mem) {
		each(func(v int) {
			VMULPS(row(v), factor, term[v])
			VADDPS(sum(v), term[v], term[v])
			VMOVUPS(term[v], sum(v))
		})
	})
	VZEROUPPER()
	RET()
}

func decay() {
	TEXT("decayAVX2", NOSPLIT, "func(row, distance []float32, perScale, power float32, constants *[15][8]float32)")
	Pragma("noescape")
	table := Load(Param("constants"), GP64())
	constant := func(row int) Mem { return Mem{Base: table, Disp: row * vectorBytes} }
	horner := func(sum, x block, first, end int) {
		each(func(v int) { VMULPS(constant(end-1), x[v], sum[v]) })
		for row := end - 2; row > first; row-- {
			each(func(v int) { VADDPS(constant(row), sum[v], sum[v]); VMULPS(x[v], sum[v], sum[v]) })
		}
		each(func(v int) { VADDPS(constant(first), sum[v], sum[v]) })
	}
	perScale, power := broadcast("perScale"), broadcast("power")
	x, a, b := newBlock(), newBlock(), newBlock()
	overBlocks("row", "distance", func(row, distance func(int) Mem) {
		Comment("Split 1 + distance/scale into an exponent, parked in the row, and a mantissa m; x = (m-1)/(m+1).")
		each(func(v int) {
			VMULPS(distance(v), perScale, x[v])
			VADDPS(constant(one), x[v], x[v])
			VPSUBD(constant(rootHalf), x[v], a[v])
			VPSRAD(U8(23), a[v], a[v])
			VPSLLD(U8(23), a[v], b[v])
			VPSUBD(b[v], x[v], x[v])
			VCVTDQ2PS(a[v], a[v])
			VMOVUPS(a[v], row(v))
			VADDPS(constant(one), x[v], b[v])
			VSUBPS(constant(one), x[v], x[v])
			VDIVPS(b[v], x[v], x[v])
			VMULPS(x[v], x[v], a[v])
		})
		horner(b, a, logSeries, expSeries)
		Comment("Split the kernel's binary logarithm into an integer and a remainder x.")
		each(func(v int) {
			VMULPS(b[v], x[v], x[v])
			VADDPS(row(v), x[v], x[v])
			VMULPS(power, x[v], x[v])
			VMAXPS(constant(floor), x[v], x[v])
			VADDPS(constant(rounder), x[v], a[v])
			VSUBPS(constant(rounder), a[v], b[v])
			VSUBPS(b[v], x[v], x[v])
			VPSLLD(U8(23), a[v], a[v])
		})
		horner(b, x, expSeries, expEnd)
		each(func(v int) { VPADDD(a[v], b[v], b[v]); VMOVUPS(b[v], row(v)) })
	})
	VZEROUPPER()
	RET()
}
