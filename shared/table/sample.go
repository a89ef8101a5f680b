package table

import (
	"bytes"
	"errors"
	"slices"
	"strings"
)

const sampleRows = 200

// sample is the top of a file, cut at one separator. The file's layout is judged from it.
type sample struct {
	separator byte
	rows      []sampleRow
}

type sampleRow struct {
	line    int
	fields  []string
	comment []string // The fields of a comment just above the row.
}

// takeSample reads the head of a file; unless that is the whole, its last row may be cut and is left out.
func takeSample(head []byte, whole bool, separator byte) sample {
	taken := sample{separator: separator}
	rows := newScanner(bytes.NewReader(head), separator)
	var comment []string
	for len(taken.rows) < sampleRows {
		if !rows.next() {
			if !errors.Is(rows.err, errQuote) {
				break
			}
			rows.err, rows.fields = nil, [][]byte{[]byte(`"`)} // Counts against this separator.
		}
		fields := make([]string, len(rows.fields))
		for i, field := range rows.fields {
			fields[i] = string(field)
		}
		if rows.marker != 0 {
			comment = fields
			continue
		}
		taken.rows = append(taken.rows, sampleRow{rows.line, fields, comment})
		comment = nil
	}
	if !whole && len(taken.rows) > 1 {
		taken.rows = taken.rows[:len(taken.rows)-1]
	}
	return taken
}

// bestSample picks the separator that cuts most rows. Blanks come last, because names hold them.
func bestSample(head []byte, whole bool) sample {
	var best sample
	mostCut := 0
	for _, separator := range []byte{'\t', ';', '|', ','} {
		candidate := takeSample(head, whole, separator)
		cut := candidate.count(func(fields []string) bool { return len(fields) > 1 && !looksSpaced(fields[0]) })
		// Titles may outnumber the rows of a short table. A few stray tabs are blanks.
		endsCut := cut > 0 && separator != '\t' && len(candidate.rows[len(candidate.rows)-1].fields) > 1
		if cut > mostCut && (2*cut > len(candidate.rows) || endsCut && 3*cut >= len(candidate.rows)) {
			best, mostCut = candidate, cut
		}
	}
	if mostCut == 0 {
		return takeSample(head, whole, blanks)
	}
	return best
}

// looksSpaced spots a row cut at the wrong separator, as `1 2 0,5` or `a b {'p': 1, 'q': 2}` at its comma.
func looksSpaced(first string) bool {
	words := strings.Fields(first)
	return len(words) >= 2 && IsNumber(words[0]) && IsNumber(words[1]) || len(words) >= 3 && words[2][0] == '{'
}

func (s sample) count(matches func(fields []string) bool) int {
	n := 0
	for _, row := range s.rows {
		if matches(row.fields) {
			n++
		}
	}
	return n
}

// width is the commonest number of fields, and on a tie that of the later rows.
func (s sample) width() int {
	seen, commonest := map[int]int{}, 0
	for _, row := range s.rows {
		n := len(row.fields)
		if seen[n]++; seen[n] >= seen[commonest] {
			commonest = n
		}
	}
	return commonest
}

// from is the sample without its first rows.
func (s sample) from(first int) sample {
	return sample{s.separator, s.rows[first:]}
}

// holdsNumbers reports whether a column has a number in every row.
func (s sample) holdsNumbers(column int) bool {
	return len(s.rows) > 0 && !slices.ContainsFunc(s.rows, func(row sampleRow) bool {
		return column >= len(row.fields) || !IsNumber(row.fields[column])
	})
}

func (s sample) fields() [][]string {
	fields := make([][]string, len(s.rows))
	for i, row := range s.rows {
		fields[i] = row.fields
	}
	return fields
}
