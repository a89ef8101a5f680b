package sample

import (
	"encoding/binary"
	"errors"
	"io"
	"slices"

	"github.com/graphex/graphex/shared/sampler"
)

// A shard holds a part's edges under their keys, in blocks. A block is three little-endian numbers of 32 bits (the
// format, the words and the wide edges), then the words, then the wide edges as two keys of 64 bits each.
// A word is a target, or with sourceFlag the source of those that follow. Edges of larger keys are wide.
const (
	shardFormat = 1
	headerSize  = 12
	sourceFlag  = 1 << 31
	blockEdges  = 16 << 10
	// maxBlock is far above any real block. It keeps a damaged count from exhausting memory.
	maxBlock = 1 << 22
)

var le = binary.LittleEndian

// shardWriter gathers edges into blocks.
type shardWriter struct {
	out         *chunks
	words, wide []byte
	source      sampler.Key
}

func (s *shardWriter) add(edges []sampler.Edge) {
	at, source := len(s.words), s.source
	words := slices.Grow(s.words, 8*len(edges))[:at+8*len(edges)]
	if at == 0 {
		source = sourceFlag // No word's key is so large.
	}
	for _, edge := range edges {
		if edge.Source|edge.Target >= sourceFlag {
			s.wide = le.AppendUint64(le.AppendUint64(s.wide, uint64(edge.Source)), uint64(edge.Target))
			continue
		}
		le.PutUint32(words[at:], uint32(edge.Source)|sourceFlag)
		at += 4 * int(min(edge.Source^source, 1)) // A repeated source is written over, without a branch.
		le.PutUint32(words[at:], uint32(edge.Target))
		at, source = at+4, edge.Source
	}
	if s.words, s.source = words[:at], source; at/4+len(s.wide)/16 >= blockEdges {
		s.endBlock()
	}
}

func (s *shardWriter) endBlock() {
	block := s.out.text
	for _, count := range []int{shardFormat, len(s.words) / 4, len(s.wide) / 16} {
		block = le.AppendUint32(block, uint32(count))
	}
	s.out.set(append(append(block, s.words...), s.wide...))
	s.words, s.wide = s.words[:0], s.wide[:0]
}

// readShard hands each block's edges to use, in a slice that it then reuses.
func readShard(shard io.Reader, use func([]sampler.Edge) error) error {
	var (
		header [headerSize]byte
		body   []byte
		edges  []sampler.Edge
	)
	for {
		if _, err := io.ReadFull(shard, header[:]); errors.Is(err, io.EOF) {
			return nil
		} else if err != nil {
			return err
		}
		words, wide := int(le.Uint32(header[4:])), int(le.Uint32(header[8:]))
		if le.Uint32(header[:]) != shardFormat || words+wide > maxBlock {
			return errors.New("a shard of edges is damaged, or has an unknown format")
		}
		body = slices.Grow(body[:0], 4*words+16*wide)[:4*words+16*wide]
		if _, err := io.ReadFull(shard, body); err != nil {
			return err
		}
		edges = decodeWords(slices.Grow(edges[:0], words+wide)[:words], body[:4*words])
		for pair := range slices.Chunk(body[4*words:], 16) {
			edges = append(edges, sampler.Edge{Source: sampler.Key(le.Uint64(pair)), Target: sampler.Key(le.Uint64(pair[8:]))})
		}
		if err := use(edges); err != nil {
			return err
		}
	}
}

func decodeWords(edges []sampler.Edge, words []byte) []sampler.Edge {
	var source, count uint32
	for ; len(words) >= 4; words = words[4:] {
		word := le.Uint32(words)
		if word >= sourceFlag {
			source = word - sourceFlag
		}
		edges[count] = sampler.Edge{Source: sampler.Key(source), Target: sampler.Key(word)}
		count += ^word / sourceFlag
	}
	return edges[:count]
}
