package table

import (
	"bufio"
	"bytes"
	"errors"
	"io"
)

// blanks is the separator that stands for any run of spaces and tabs.
const blanks = ' '

var errQuote = errors.New(`a quoted field does not end at a separator; close its quote, and write a quote inside it as ""`)

// scanner cuts text into rows of fields. encoding/csv knows no bare CR, runs of blanks or padded quotes.
type scanner struct {
	lines     *bufio.Scanner
	separator byte

	linesRead int
	line      int      // Where the current row starts.
	marker    byte     // The # or % of a comment, else 0.
	tight     bool     // The comment's text touches its marker.
	fields    [][]byte // Without trailing empty fields, and valid until the next row.
	joined    []byte
	err       error
}

func newScanner(text io.Reader, separator byte) *scanner {
	lines := bufio.NewScanner(text)
	lines.Buffer(make([]byte, 64<<10), MaxRow)
	lines.Split(splitLines)
	return &scanner{lines: lines, separator: separator}
}

// splitLines ends a line at LF, CRLF or CR.
func splitLines(data []byte, atEOF bool) (advance int, line []byte, err error) {
	for i, c := range data {
		switch {
		case c > '\r':
		case c == '\n':
			return i + 1, data[:i], nil
		case c != '\r':
		case i+1 < len(data) && data[i+1] == '\n':
			return i + 2, data[:i], nil
		case i+1 < len(data) || atEOF:
			return i + 1, data[:i], nil
		}
	}
	if atEOF && len(data) > 0 {
		return len(data), data, nil
	}
	return 0, nil, nil
}

// next moves to the next row or comment that holds anything.
func (s *scanner) next() bool {
	for s.err == nil && s.lines.Scan() {
		s.linesRead++
		s.line, s.marker = s.linesRead, 0
		text := s.lines.Bytes()
		if start := skipBlanks(text); len(start) > 0 && (start[0] == '#' || start[0] == '%') {
			s.marker, s.tight = start[0], len(skipBlanks(start[1:])) == len(start)-1
			s.split(start[1:])
		} else if s.split(text) != complete {
			s.splitAcrossLines(text)
		}
		for len(s.fields) > 0 && len(s.fields[len(s.fields)-1]) == 0 {
			s.fields = s.fields[:len(s.fields)-1]
		}
		if s.err == nil && len(s.fields) > 0 {
			return true
		}
	}
	if err := s.lines.Err(); err != nil {
		s.line, s.err = s.linesRead+1, err
	}
	return false
}

// splitAcrossLines joins lines until the row's quotes are closed.
func (s *scanner) splitAcrossLines(first []byte) {
	const maxLines = 1000
	s.joined = append(s.joined[:0], first...)
	for {
		outcome := s.split(s.joined)
		if outcome == complete {
			return
		}
		if outcome == malformed || len(s.joined) > MaxRow || s.linesRead-s.line > maxLines || !s.lines.Scan() {
			s.err = errQuote
			return
		}
		s.linesRead++
		s.joined = append(append(s.joined, '\n'), s.lines.Bytes()...)
	}
}

func skipBlanks(text []byte) []byte {
	for len(text) > 0 && (text[0] == ' ' || text[0] == '\t') {
		text = text[1:]
	}
	return text
}

type outcome int

const (
	complete outcome = iota
	openQuote
	malformed
)

func (s *scanner) split(text []byte) outcome {
	s.fields = s.fields[:0]
	for text = s.skipPadding(text); len(text) > 0; text = s.skipPadding(text) {
		var field []byte
		if text[0] == '"' {
			var closed bool
			if field, text, closed = unquote(text); !closed {
				return openQuote
			}
			if rest := s.skipPadding(text); s.separator != blanks {
				text = rest
			}
			if s.fieldEnd(text) > 0 {
				return malformed
			}
		} else {
			end := s.fieldEnd(text)
			field, text = bytes.TrimSpace(text[:end]), text[end:]
		}
		s.fields = append(s.fields, field)
		text = text[min(1, len(text)):]
	}
	return complete
}

func (s *scanner) skipPadding(text []byte) []byte {
	for len(text) > 0 && (text[0] == ' ' || text[0] == '\t' && s.separator != '\t') {
		text = text[1:]
	}
	return text
}

func (s *scanner) fieldEnd(text []byte) int {
	if s.separator == blanks && len(s.fields) >= 2 && len(text) > 0 && text[0] == '{' {
		return len(text) // NetworkX ends a row with a dictionary.
	}
	for i, c := range text {
		if c == s.separator || c == '\t' && s.separator == blanks {
			return i
		}
	}
	return len(text)
}

// unquote reads the quoted field that starts text.
func unquote(text []byte) (field, rest []byte, closed bool) {
	doubled := false
	for i := 1; i < len(text); i++ {
		switch {
		case text[i] != '"':
		case i+1 < len(text) && text[i+1] == '"':
			doubled = true
			i++
		case doubled:
			return bytes.ReplaceAll(text[1:i], []byte(`""`), []byte(`"`)), text[i+1:], true
		default:
			return text[1:i], text[i+1:], true
		}
	}
	return nil, nil, false
}
