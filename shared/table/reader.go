// Package table reads delimited text as people and spreadsheets save it, and writes users' text into CSV.
//
// It accepts gzip, UTF-8 and UTF-16 with a byte-order mark, any line ending, commas, tabs, semicolons, pipes
// or blanks as separators, decimal commas, quotes, padding, blank rows, # and % comments and a title.
// A fault in the file is a [fault.BadInput] that names the file, the line and the remedy.
package table

import (
	"bytes"
	"errors"
	"io"
	"slices"
	"unicode"
	"unicode/utf8"

	"github.com/graphex/graphex/shared/fault"
)

// Reader streams the data rows of a table.
type Reader struct {
	// Name is the file's name in messages.
	Name string
	// Columns are the header's names, or nil without a header.
	Columns []string
	// First is the first data row, or nil if there is none.
	First []string
	// Titles counts the rows skipped above the table.
	Titles int

	rows          *scanner
	width         int
	decimalCommas bool
	started       bool // The header or a data row has been read.
	err           error
}

// Open works out a table's layout from its first rows, and stops before the first row of data.
func Open(name string, source io.Reader, options Options) (*Reader, error) {
	text, err := decode(source, MaxSize)
	if err != nil {
		return nil, explain(name, 1, err)
	}
	head, err := text.Peek(MaxRow)
	whole := errors.Is(err, io.EOF)
	if err != nil && !whole {
		return nil, explain(name, 1, err)
	}
	if err := checkHead(name, head, options); err != nil {
		return nil, err
	}
	top := bestSample(head, whole)
	reader := &Reader{Name: name, rows: newScanner(text, top.separator)}
	if len(top.rows) == 0 {
		if !whole {
			return nil, fault.BadInput("%s has no complete row in its first %d MiB, the limit for a row; give one record a line", name, MaxRow>>20)
		}
		return nil, fault.BadInput("%s has no rows, apart from any that start with # or %% and so are comments; check that it is the right file", name)
	}
	reader.adopt(top, findLayout(top, options))
	return reader, reader.Err()
}

func checkHead(name string, head []byte, options Options) error {
	if options.Refuse != nil {
		if err := options.Refuse(head); err != nil {
			return err
		}
	}
	if bytes.IndexByte(head, 0) >= 0 {
		return fault.BadInput("%s is not text (a workbook, an archive other than gzip, or UTF-16 without a byte-order mark?); save it as CSV in UTF-8", name)
	}
	return nil
}

// adopt takes on a layout and skips the rows above its data.
func (r *Reader) adopt(top sample, found layout) {
	r.Columns, r.Titles, r.decimalCommas = found.names, found.titles, usesDecimalCommas(found.data)
	if r.width = len(found.names); r.width == 0 {
		r.width = found.data.width()
	}
	if len(found.data.rows) > 0 {
		r.First = found.data.rows[0].fields
	}
	for skip := len(top.rows) - len(found.data.rows); skip > 0; {
		if !r.rows.next() {
			if !errors.Is(r.rows.err, errQuote) || r.rows.line != r.rows.linesRead {
				return
			}
			r.rows.err = nil // A title may start with a quoted word.
		}
		if r.rows.marker == 0 {
			skip--
		}
	}
	r.started = len(top.rows) > len(found.data.rows) && r.Columns != nil
}

// Next moves to the next data row. After it returns false, check Err.
func (r *Reader) Next() bool {
	for r.err == nil && r.rows.next() {
		if r.rows.marker != 0 {
			r.err = r.checkComment()
		} else if !r.repeatsHeader() {
			r.started = true
			if len(r.rows.fields) != r.width {
				r.err = r.checkWidth()
			}
			return r.err == nil
		}
	}
	return false
}

// checkComment keeps rows whose first field is a hashtag from vanishing.
func (r *Reader) checkComment() error {
	fields := r.rows.fields
	initial, _ := utf8.DecodeRune(fields[0])
	if r.started && r.rows.tight && len(fields) == r.width && unicode.IsLetter(initial) && !r.repeatsHeader() {
		return r.Errorf("%s may start a comment or a row; put a space after the %c of a comment, or quotes around a value",
			Quote(string(r.rows.marker)+string(fields[0])), r.rows.marker)
	}
	return nil
}

// repeatsHeader is true where files were concatenated.
func (r *Reader) repeatsHeader() bool {
	return slices.EqualFunc(r.rows.fields, r.Columns, func(field []byte, name string) bool { return string(field) == name })
}

// checkWidth refuses a row whose fields may have slipped into other columns.
func (r *Reader) checkWidth() error {
	got := len(r.rows.fields)
	if got < r.width && r.rows.separator != blanks {
		return nil
	}
	if r.Columns != nil && got > r.width {
		return r.Errorf("the row has %d fields but the header names %d; name every column, and put quotes around values that hold the separator", got, r.width)
	}
	if r.Columns == nil && got >= 2 && IsNumber(string(r.Field(0))) && IsNumber(string(r.Field(1))) {
		return nil
	}
	return r.Errorf("the row has %d field(s) where the table has %d; complete it, put quotes around values that hold the separator, or start a remark with #", got, r.width)
}

// Err is the fault that stopped Next, if any.
func (r *Reader) Err() error {
	if r.rows.err != nil {
		return explain(r.Name, r.rows.line, r.rows.err)
	}
	return r.err
}

// Line is where the current row starts, counting from 1.
func (r *Reader) Line() int { return r.rows.line }

// Field returns a field of the current row, empty beyond its end. The bytes are valid until Next.
func (r *Reader) Field(column int) []byte {
	if column >= len(r.rows.fields) {
		return nil
	}
	return r.rows.fields[column]
}

// Text returns a field of the current row that must be filled in with valid UTF-8.
func (r *Reader) Text(column int) (string, error) {
	field := r.Field(column)
	if len(field) == 0 {
		return "", r.Errorf("%s is empty; fill it in or remove the row", r.ColumnName(column))
	}
	if !utf8.Valid(field) {
		return "", r.Errorf("%s is not UTF-8 text; save the file as UTF-8", Quote(string(field)))
	}
	return string(field), nil
}

// Errorf reports a fault in the current row.
func (r *Reader) Errorf(format string, args ...any) error {
	return fault.BadInput("%s, line %d: "+format, append([]any{r.Name, r.Line()}, args...)...)
}
