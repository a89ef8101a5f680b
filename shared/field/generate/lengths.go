package main

import (
	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
)

func chords() {
	TEXT("chords"+current.suffix, NOSPLIT, "func(row, xs, ys, zs []float32, x, y, z float32)")
	Pragma("noescape")
	from := []Op{broadcast("x"), broadcast("y"), broadcast("z")}
	sum, side := newBlock(), newBlock()
	overBlocks([]string{"row", "xs", "ys", "zs"}, func(slices ...vectorsOf) {
		each(func(v int) {
			VSUBPS(slices[1](v), from[0], sum[v])
			VMULPS(sum[v], sum[v], sum[v])
			for axis := 1; axis < len(from); axis++ {
				VSUBPS(slices[1+axis](v), from[axis], side[v])
				VMULPS(side[v], side[v], side[v])
				VADDPS(side[v], sum[v], sum[v])
			}
			VSQRTPS(sum[v], sum[v])
			VMOVUPS(sum[v], slices[0](v))
		})
	})
	VZEROUPPER()
	RET()
}

func arcs() {
	const one, acosSeries, acosEnd = 0, 1, 9 // Rows of arcConstants in rows_amd64.go.
	TEXT("arcsAVX2", NOSPLIT, "func(row []float32, diameter float32, constants *[9][16]float32)")
	Pragma("noescape")
	constant, diameter := constants(), broadcast("diameter")
	sine, series, root := newBlock(), newBlock(), newBlock()
	overBlocks([]string{"row"}, func(slices ...vectorsOf) {
		row := slices[0]
		each(func(v int) {
			VMOVUPS(row(v), sine[v])
			VDIVPS(diameter, sine[v], sine[v])
			VMINPS(constant(one), sine[v], sine[v])
		})
		horner(constant, series, sine, acosSeries, acosEnd)
		each(func(v int) {
			VMOVUPS(constant(one), root[v])
			VSUBPS(sine[v], root[v], root[v])
			VSQRTPS(root[v], root[v])
			VMULPS(root[v], series[v], series[v])
			VMOVUPS(constant(acosSeries), root[v])
			VSUBPS(series[v], root[v], root[v])
			VMULPS(diameter, root[v], root[v])
			VMAXPS(row(v), root[v], root[v])
			VMOVUPS(root[v], row(v))
		})
	})
	VZEROUPPER()
	RET()
}
