package sampler

import (
	"encoding/binary"
	"errors"
	"io"
	"slices"
)

// Roster is a set of keys: the nodes that some edges touch.
type Roster struct {
	// stored has a bit for each stored atom, of which there are storedKeys.
	stored     []uint64
	storedKeys Key
	// virtual lists the other keys, in order and once each after Tidy.
	virtual []Key
}

// NewRoster returns an empty roster.
func (p *Population) NewRoster() *Roster {
	return &Roster{stored: make([]uint64, (len(p.atoms)+63)/64), storedKeys: Key(len(p.atoms))}
}

// Add enrols both ends of each edge, and returns how many of the edges are self-loops.
func (r *Roster) Add(edges []Edge) (loops int) {
	for _, edge := range edges {
		r.add(edge.Source)
		r.add(edge.Target)
		loops += one(edge.Source == edge.Target)
	}
	return loops
}

func (r *Roster) add(key Key) {
	if key < r.storedKeys {
		r.stored[key/64] |= 1 << (key % 64)
	} else {
		r.virtual = append(r.virtual, key)
	}
}

// Tidy ends a series of calls to Add.
func (r *Roster) Tidy() {
	slices.Sort(r.virtual)
	r.virtual = slices.Compact(r.virtual)
}

// Merge enrols the nodes of another tidy roster of the same population.
func (r *Roster) Merge(other *Roster) {
	for i, word := range other.stored {
		r.stored[i] |= word
	}
	a, b := r.virtual, other.virtual
	merged := make([]Key, 0, len(a)+len(b))
	for len(a) > 0 && len(b) > 0 {
		least := min(a[0], b[0])
		merged = append(merged, least)
		a, b = a[one(a[0] == least):], b[one(b[0] == least):]
	}
	r.virtual = append(append(merged, a...), b...)
}

// rosterFormat is the version of the encoding: little-endian words holding it, the number of stored keys, their
// bitmap and the virtual keys.
const rosterFormat = 1

// Encode writes a tidy roster.
func (r *Roster) Encode(w io.Writer) error {
	encoded := make([]byte, 0, 8*(2+len(r.stored)+len(r.virtual)))
	encoded = appendWords(encoded, []Key{rosterFormat, r.storedKeys})
	_, err := w.Write(appendWords(appendWords(encoded, r.stored), r.virtual))
	return err
}

// DecodeRoster reads what [Roster.Encode] wrote.
func DecodeRoster(encoded []byte) (*Roster, error) {
	if header := readWords[Key](encoded[:min(16, len(encoded))]); len(header) == 2 && header[0] == rosterFormat {
		if end := 16 + 8*((header[1]+63)/64); end <= Key(len(encoded)) {
			return &Roster{readWords[uint64](encoded[16:end]), header[1], readWords[Key](encoded[end:])}, nil
		}
	}
	return nil, errors.New("the stored set of nodes has an unknown format")
}

func appendWords[W ~uint64](encoded []byte, words []W) []byte {
	for _, word := range words {
		encoded = binary.LittleEndian.AppendUint64(encoded, uint64(word))
	}
	return encoded
}

func readWords[W ~uint64](encoded []byte) []W {
	words := make([]W, len(encoded)/8)
	for i := range words {
		words[i] = W(binary.LittleEndian.Uint64(encoded[8*i:]))
	}
	return words
}
