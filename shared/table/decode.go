package table

import (
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"io"

	"github.com/klauspost/compress/flate"
	"github.com/klauspost/compress/gzip"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/graphex/graphex/shared/fault"
)

const (
	// MaxRow is the longest row, in bytes.
	MaxRow = 1 << 20
	// MaxSize is the most text that a file may hold once unpacked, in bytes.
	MaxSize = 16 << 30
)

var (
	gzipMagic   = []byte{0x1f, 0x8b}
	errTooLarge = fmt.Errorf("holds more than the limit of %d GiB of text", MaxSize>>30)
)

// decode unpacks and decodes a file. Its first MaxRow bytes can be peeked at.
func decode(source io.Reader, limit int64) (*bufio.Reader, error) {
	raw := bufio.NewReader(source)
	source = raw
	if magic, _ := raw.Peek(len(gzipMagic)); bytes.Equal(magic, gzipMagic) {
		unpacked, err := gzip.NewReader(raw)
		if err != nil {
			return nil, err
		}
		source = unpacked
	}
	text := transform.NewReader(source, unicode.BOMOverride(transform.Nop))
	return bufio.NewReaderSize(&limited{text, limit}, MaxRow), nil
}

// limited fails where an [io.LimitedReader] would end quietly.
type limited struct {
	source io.Reader
	left   int64
}

func (l *limited) Read(buffer []byte) (int, error) {
	n, err := l.source.Read(buffer)
	if l.left -= int64(n); l.left < 0 {
		return 0, errTooLarge
	}
	return n, err
}

// explain tells a file's faults from those of the disk or network that it came over.
func explain(name string, line int, err error) error {
	switch {
	case errors.Is(err, bufio.ErrTooLong):
		return fault.BadInput("%s, line %d: the row is longer than the limit of %d MiB; give one record a line", name, line, MaxRow>>20)
	case errors.Is(err, errQuote):
		return fault.BadInput("%s, line %d: %w", name, line, err)
	case errors.Is(err, errTooLarge):
		return fault.BadInput("%s %w; remove the rows or columns that are not needed", name, err)
	case errors.Is(err, io.ErrUnexpectedEOF), errors.Is(err, gzip.ErrChecksum), errors.Is(err, gzip.ErrHeader),
		errors.As(err, new(flate.CorruptInputError)):
		return fault.BadInput("%s is cut short or damaged (%w); copy or pack it again", name, err)
	}
	return fmt.Errorf("reading %s: %w", name, err)
}
