package version

import (
	"fmt"
	"hash/fnv"
	"math"
	"runtime"
)

// Arithmetic is a fingerprint of this process's floating-point results. The last bit of math.Exp depends on the
// processor, and whether a product and a sum are fused on the architecture.
func Arithmetic() string {
	hash := fnv.New32a()
	for x := 0.001; x < 50; x *= 1.05 {
		logGamma, _ := math.Lgamma(x)
		fmt.Fprintln(hash, math.Exp(-x), math.Log(x), math.Log1p(x), math.Expm1(x), math.Pow(x, 0.3), math.Sin(x), logGamma, x*x-x)
	}
	return fmt.Sprintf("%s-%08x", runtime.GOARCH, hash.Sum32())
}
