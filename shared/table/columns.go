package table

import (
	"slices"
	"strconv"
	"strings"
	"unicode"

	"github.com/graphex/graphex/shared/fault"
)

// Key is the form in which column names are compared: letters and digits in lower case, up to any bracketed unit.
func Key(name string) string {
	if unit := strings.IndexAny(name, "(["); unit > 0 {
		name = name[:unit]
	}
	return strings.Map(func(c rune) rune {
		if unicode.IsLetter(c) || unicode.IsDigit(c) {
			return unicode.ToLower(c)
		}
		return -1
	}, name)
}

// Index returns the position in a header of the first of the names that it has, or -1.
func Index(header []string, names ...string) int {
	for _, name := range names {
		if exact := slices.Index(header, name); exact >= 0 {
			return exact
		}
		key := Key(name)
		if column := slices.IndexFunc(header, func(other string) bool { return Key(other) == key }); column >= 0 && key != "" {
			return column
		}
	}
	return -1
}

// Find is [Index] in the table's header, and refuses a name that stands there twice.
func (r *Reader) Find(names ...string) (int, error) {
	column := Index(r.Columns, names...)
	if column >= 0 && slices.Contains(r.Columns[column+1:], r.Columns[column]) {
		return 0, fault.BadInput("%s has two columns named %s; rename one", r.Name, Quote(r.Columns[column]))
	}
	return column, nil
}

// Select returns the column that a user chose by name, or by number from 1.
func (r *Reader) Select(choice string) (int, error) {
	if column, err := r.Find(choice); column >= 0 {
		return column, err
	}
	if number, err := strconv.Atoi(strings.TrimSpace(choice)); err == nil && number >= 1 && number <= r.width {
		return number - 1, nil
	}
	return 0, fault.BadInput("%s has no column %s; %s", r.Name, Quote(choice), r.DescribeColumns())
}

// ColumnName names a column in a message.
func (r *Reader) ColumnName(column int) string {
	if column < len(r.Columns) {
		return "column " + Quote(r.Columns[column])
	}
	return "column " + strconv.Itoa(column+1)
}

// DescribeColumns tells a user which columns there are.
func (r *Reader) DescribeColumns() string {
	if r.Columns == nil {
		return "it has no header, and its columns are numbered 1 to " + strconv.Itoa(r.width)
	}
	return "its columns are " + QuoteList(r.Columns, 30)
}
