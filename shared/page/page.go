// Package page writes a report as one HTML file that loads nothing. All text in it is escaped.
package page

import (
	_ "embed"
	"html/template"
	"io"
	"sync"

	"github.com/graphex/graphex/shared/chart"
)

// Page is a report.
type Page struct {
	Title, Subtitle string
	Verdicts        []Verdict
	Sections        []Section
	Footer          string
}

// Verdict is a finding that heads the page.
type Verdict struct {
	Good    bool
	Text    string
	Details []string
}

// Section has paragraphs, then tables, then charts two to a row.
type Section struct {
	Title  string
	Text   []string
	Tables []Table
	Charts []chart.Chart
}

// Table has names in its first column and figures in the others.
type Table struct {
	Header []string
	Rows   []Row
}

// Row is one of a table's.
type Row struct {
	Cells []string
	// Flagged draws the eye to a failed check.
	Flagged bool
}

// FullWidth is that of a chart with a row to itself.
const FullWidth = 980

//go:embed page.html.tmpl
var source string

var layout = sync.OnceValue(func() *template.Template { return template.Must(template.New("page").Parse(source)) })

// Write gives the same bytes for the same page.
func (p Page) Write(w io.Writer) error { return layout().Execute(w, p) }
