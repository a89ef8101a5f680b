package table

import (
	"fmt"
	"strings"
)

// AppendField appends a user's text to a CSV row. Text that a spreadsheet would run as a formula gains a
// leading apostrophe; numbers and ordinary names are unchanged, apart from the quotes that CSV needs.
func AppendField(row []byte, text string) []byte {
	start := strings.TrimLeft(text, " \t\r\n")
	if start != "" && strings.IndexByte("=+-@", start[0]) >= 0 && !IsNumber(text) {
		text = "'" + text
	}
	if !strings.ContainsAny(text, ",;|\"\t\r\n#%") && text == strings.TrimSpace(text) {
		return append(row, text...)
	}
	row = append(row, '"')
	row = append(row, strings.ReplaceAll(text, `"`, `""`)...)
	return append(row, '"')
}

// Quote makes a user's text safe and short for a message.
func Quote(text string) string {
	const most = 60
	if len([]rune(text)) > most {
		return fmt.Sprintf("%.*q...", most, text)
	}
	return fmt.Sprintf("%q", text)
}

// QuoteList quotes the first few of many texts, and counts the rest.
func QuoteList(texts []string, most int) string {
	quoted := make([]string, min(most, len(texts)))
	for i := range quoted {
		quoted[i] = Quote(texts[i])
	}
	list := strings.Join(quoted, ", ")
	if len(texts) > most {
		list += fmt.Sprintf(" and %d more", len(texts)-most)
	}
	return list
}
