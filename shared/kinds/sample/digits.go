package sample

import (
	"encoding/binary"
	"math/bits"
	"strconv"
)

// appendID is strconv.AppendInt without a branch on the number of digits, which would cost as much as sampling
// the edge. It splits eight digits into halves, quarters and eighths within one word.
func appendID(row []byte, id int) []byte {
	if id >= 1e8 {
		return strconv.AppendInt(row, int64(id), 10)
	}
	high := uint64(id) / 1e4
	word := high | (uint64(id)-high*1e4)<<32
	high = word * 10486 >> 20 & 0x0000007f_0000007f // Each half divided by 100.
	word = high | (word-high*100)<<16
	high = word * 103 >> 10 & 0x000f_000f_000f_000f // Each quarter divided by 10.
	word = high | (word-high*10)<<8

	zeros := bits.TrailingZeros64(word|1<<56) / 8
	row = binary.LittleEndian.AppendUint64(row, (word|0x30303030_30303030)>>(8*zeros&63))
	return row[:len(row)-zeros]
}
