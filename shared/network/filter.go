package network

import (
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/graphex/graphex/shared/fault"
	"github.com/graphex/graphex/shared/table"
)

var filterForm = regexp.MustCompile(`^([^!=<>]+)(!=|<=|>=|==?|<|>)(.*)$`)

// filter is a condition on one column of a table.
type filter struct {
	column   int
	operator string
	values   []string
	bound    float64
}

func parseFilter(text string, rows *table.Reader) (f filter, err error) {
	parts := filterForm.FindStringSubmatch(text)
	if parts == nil {
		return f, fault.BadInput("--where %s is not a condition; write COLUMN=A,B or COLUMN!=A,B, or compare a number as in 'latitude>24'", table.Quote(text))
	}
	f.operator = parts[2]
	for value := range strings.SplitSeq(parts[3], ",") {
		f.values = append(f.values, strings.TrimSpace(value))
	}
	if f.compares() {
		if f.bound, err = strconv.ParseFloat(strings.TrimSpace(parts[3]), 64); err != nil {
			return f, fault.BadInput("--where %s needs a number after %s", table.Quote(text), f.operator)
		}
	}
	f.column, err = rows.Select(strings.TrimSpace(parts[1]))
	return f, err
}

func (f filter) compares() bool { return strings.ContainsAny(f.operator, "<>") }

// passes tests the current row. A missing number passes no comparison.
func (f filter) passes(rows *table.Reader) (bool, error) {
	field := string(rows.Field(f.column))
	if !f.compares() {
		listed := slices.ContainsFunc(f.values, func(value string) bool { return strings.EqualFold(value, field) })
		return listed != (f.operator == "!="), nil
	}
	if table.IsMissing(field) {
		return false, nil
	}
	value, err := rows.Float(f.column)
	if value == f.bound {
		return strings.HasSuffix(f.operator, "="), err
	}
	return value < f.bound == (f.operator[0] == '<'), err
}

func passesAll(filters []filter, rows *table.Reader) (bool, error) {
	for _, f := range filters {
		if passes, err := f.passes(rows); !passes || err != nil {
			return false, err
		}
	}
	return true, nil
}
