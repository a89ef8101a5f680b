package table

import (
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

var (
	numberForm   = regexp.MustCompile(`^[-+−]?(\d+[.,]?\d*|[.,]\d+)([eE][-+]?\d+)?$`)
	groupedForm  = regexp.MustCompile(`^[-+−]?[1-9]\d{0,2}[.,]\d{3}$`)
	missingMarks = []string{"", "na", "n/a", "#n/a", "nan", "null", "none", `\n`, "?", "."}
)

// IsNumber reports whether text is a decimal number, with a point or a comma.
func IsNumber(text string) bool {
	return numberForm.MatchString(text)
}

// IsMissing reports whether text is empty or a usual mark for a missing number, such as NA.
func IsMissing(text string) bool {
	return len(text) <= 4 && slices.Contains(missingMarks, strings.ToLower(text))
}

// usesDecimalCommas looks for a comma that cannot be grouping thousands.
func usesDecimalCommas(s sample) bool {
	return 0 < s.count(func(fields []string) bool {
		return slices.ContainsFunc(fields, func(field string) bool {
			return strings.Contains(field, ",") && IsNumber(field) && (s.separator == ';' || !groupedForm.MatchString(field))
		})
	})
}

// Float returns a field of the current row as a finite number.
func (r *Reader) Float(column int) (float64, error) {
	text := strings.TrimSpace(string(r.Field(column)))
	foreignMark := ","
	if r.decimalCommas {
		foreignMark = "."
	}
	if strings.Contains(text, foreignMark) && groupedForm.MatchString(text) && (r.decimalCommas || r.rows.separator != ';') {
		return 0, r.Errorf("%s is %s, where %q may mark decimals or thousands; write numbers with one decimal mark and no grouping",
			r.ColumnName(column), Quote(text), foreignMark)
	}
	value, err := strconv.ParseFloat(strings.Replace(strings.Replace(text, ",", ".", 1), "−", "-", 1), 64)
	if err != nil || math.IsNaN(value) || math.IsInf(value, 0) {
		return 0, r.Errorf("%s is %s; write a finite number, such as 12.5", r.ColumnName(column), Quote(text))
	}
	return value, nil
}
