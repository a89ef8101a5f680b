package main

import (
	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
)

func dot() {
	TEXT("dotAVX2", NOSPLIT, "func(row, mass []float32) float32")
	Pragma("noescape")
	sum, term := newBlock(), newBlock()
	each(func(v int) { VXORPS(sum[v], sum[v], sum[v]) })
	overBlocks([]string{"row", "mass"}, func(slices ...vectorsOf) {
		row, mass := slices[0], slices[1]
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
	overBlocks([]string{"sum", "row"}, func(slices ...vectorsOf) {
		sum, row := slices[0], slices[1]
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
	TEXT("decay"+current.suffix, NOSPLIT, "func(row, distance []float32, perScale, power float32, constants *[15][16]float32)")
	Pragma("noescape")
	constant := constants()
	perScale, power := broadcast("perScale"), broadcast("power")
	x, a, b := newBlock(), newBlock(), newBlock()
	overBlocks([]string{"row", "distance"}, func(slices ...vectorsOf) {
		row, distance := slices[0], slices[1]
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
		horner(constant, b, a, logSeries, expSeries)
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
		horner(constant, b, x, expSeries, expEnd)
		each(func(v int) { VPADDD(a[v], b[v], b[v]); VMOVUPS(b[v], row(v)) })
	})
	VZEROUPPER()
	RET()
}

func wholeDecay() {
	TEXT("wholeDecay"+current.suffix, NOSPLIT, "func(row, distance []float32, perScale, one, ceiling float32, gamma int)")
	Pragma("noescape")
	perScale, one, ceiling := broadcast("perScale"), broadcast("one"), broadcast("ceiling")
	gamma, left := Load(Param("gamma"), GP64()), GP64()
	base, power := newBlock(), newBlock()
	overBlocks([]string{"row", "distance"}, func(slices ...vectorsOf) {
		each(func(v int) {
			VMULPS(slices[1](v), perScale, base[v])
			VADDPS(one, base[v], base[v])
			VMOVAPS(base[v], power[v])
		})
		MOVQ(gamma, left)
		Label("raise")
		DECQ(left)
		JZ(LabelRef("invert"))
		each(func(v int) { VMULPS(base[v], power[v], power[v]) })
		JMP(LabelRef("raise"))
		Label("invert")
		each(func(v int) {
			VMINPS(ceiling, power[v], power[v])
			VDIVPS(power[v], one, power[v])
			VMOVUPS(power[v], slices[0](v))
		})
	})
	VZEROUPPER()
	RET()
}
