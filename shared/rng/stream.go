// Package rng gives keyed random streams and the variates that Graphex draws from them.
//
// A stream depends on its seed and keys alone, so work can be cut up in any way and give the same bits.
package rng

import "math/bits"

// Stream is a wyrand generator (Wang Yi, 2019): a counter and one multiplication. Its value is its whole
// state, so it can be copied or checkpointed, and a hot loop keeps it in a register.
type Stream uint64

// New returns the stream of a seed and a path of keys. Adjacent seeds or keys give unrelated streams.
func New(seed uint64, keys ...uint64) Stream {
	stream := Stream(scramble(seed))
	for _, key := range keys {
		stream = stream.Child(key)
	}
	return stream
}

// Child returns the stream below s with the given key, and leaves s as it is.
func (s Stream) Child(key uint64) Stream {
	return Stream(scramble(uint64(s) ^ scramble(key)*3))
}

// scramble is one step of SplitMix64 (Steele, Lea and Flood, 2014), a bijection.
func scramble(x uint64) uint64 {
	x += 0x9e3779b97f4a7c15
	x = (x ^ x>>30) * 0xbf58476d1ce4e5b9
	x = (x ^ x>>27) * 0x94d049bb133111eb
	return x ^ x>>31
}

// Uint64 returns 64 random bits. It makes *Stream a math/rand/v2 Source.
func (s *Stream) Uint64() uint64 {
	*s += 0xa0761d6478bd642f
	high, low := bits.Mul64(uint64(*s), uint64(*s)^0xe7037ed1a0b428db)
	return high ^ low
}

// Float64 returns a uniform variate strictly between 0 and 1.
func (s *Stream) Float64() float64 {
	return (float64(int64(s.Uint64()>>12)) + 0.5) / (1 << 52)
}

// Below returns a uniform integer in [0, n), with a bias under n/2⁶⁴.
func (s *Stream) Below(n uint64) uint64 {
	high, _ := bits.Mul64(s.Uint64(), n)
	return high
}
