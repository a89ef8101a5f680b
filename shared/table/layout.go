package table

import "slices"

// Header says whether a table's first row names its columns.
type Header int

// The header is detected unless the user says otherwise.
const (
	DetectHeader Header = iota
	WithHeader
	WithoutHeader
)

// Options tell [Open] what the caller knows of a table.
type Options struct {
	Header Header
	// IsHeader, if set, recognises a header by its names, given some of the rows below it.
	IsHeader func(names []string, below [][]string) bool
	// Refuse, if set, sees the start of the text first, and returns an error for a file of another format.
	Refuse func(head []byte) error
}

// maxTitleRows is how far down a header is looked for.
const maxTitleRows = 20

// layout says which rows of a sample are titles, header and data.
type layout struct {
	titles int
	names  []string
	data   sample
}

func findLayout(s sample, options Options) layout {
	if found, ok := findNamedHeader(s, options); ok {
		return found
	}
	titles, text := countTitles(s), countTextRows(s)
	if text > titles && options.Header != WithoutHeader && s.from(text).fitsUnder(s.rows[text-1].fields) {
		return layout{text - 1, s.rows[text-1].fields, s.from(text)}
	}
	if options.Header == WithHeader {
		return layout{titles, s.rows[titles].fields, s.from(titles + 1)}
	}
	if options.Header == DetectHeader {
		titles = max(titles, text)
	}
	return layout{titles: titles, data: s.from(titles)}
}

// findNamedHeader looks for names that the caller knows, also in a comment, where NumPy and SNAP write them.
func findNamedHeader(s sample, options Options) (layout, bool) {
	if options.IsHeader == nil || options.Header == WithoutHeader {
		return layout{}, false
	}
	fields := s.fields()
	for i, row := range s.rows[:min(len(s.rows), maxTitleRows)] {
		tooWide := i+1 < len(s.rows) && s.separator == blanks && len(row.fields) > s.from(i+1).width()
		if !tooWide && options.IsHeader(row.fields, fields[i+1:]) {
			return layout{i, row.fields, s.from(i + 1)}, true
		}
		if s.from(i + 1).continues(row.fields) {
			break
		}
	}
	if first := s.rows[0]; len(first.comment) == len(first.fields) && options.IsHeader(first.comment, fields) {
		return layout{names: first.comment, data: s}, true
	}
	return layout{}, false
}

// countTitles counts the leading rows of a single field above a wider table.
func countTitles(s sample) int {
	titles := 0
	for titles < min(maxTitleRows, len(s.rows)-1) && len(s.rows[titles].fields) == 1 {
		titles++
	}
	if s.from(titles).width() == 1 {
		return 0
	}
	return titles
}

// countTextRows counts the leading rows that cannot be data, because they have words above every column
// that otherwise holds numbers.
func countTextRows(s sample) int {
	for text := 1; text < min(maxTitleRows, len(s.rows)); text++ {
		if !s.from(text).isBelowText(s.rows[text-1].fields) {
			continue
		}
		// A higher row of the table's width is data, unless it stands out from a long column of numbers.
		below := s.from(text)
		numbered := len(below.rows) >= maxTitleRows && below.holdsNumbers(0)
		for _, row := range s.rows[:text-1] {
			if len(row.fields) == below.width() && (!numbered || IsNumber(row.fields[0])) {
				return 0
			}
		}
		return text
	}
	return 0
}

func (s sample) isBelowText(above []string) bool {
	words := 0
	for column, field := range above {
		switch {
		case !s.holdsNumbers(column) || IsMissing(field):
		case IsNumber(field) && len(above) == s.width():
			return false
		case !IsNumber(field):
			words++
		}
	}
	return words > 0
}

// fitsUnder reports whether names can head the rows. Only a true separator can leave the last columns empty.
func (s sample) fitsUnder(names []string) bool {
	return len(names) == s.width() || len(names) > s.width() && s.separator != blanks
}

// continues reports whether the row above is plainly data: it starts with a number, or with a value that recurs.
func (s sample) continues(above []string) bool {
	recurs := func(fields []string) bool { return slices.Contains(fields, above[0]) }
	return len(above) == s.width() && (IsNumber(above[0]) || above[0] != "" && s.count(recurs) > 0)
}
