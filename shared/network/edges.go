package network

import (
	"cmp"
	"io"
	"slices"

	"github.com/graphex/graphex/shared/fault"
	"github.com/graphex/graphex/shared/table"
)

// MaxRows is the most rows in an edge list or a table of nodes.
const MaxRows = 200_000_000

// EdgeOptions are a user's choices for an edge list. The zero value suits most files.
type EdgeOptions struct {
	// Columns are the two ends, by name or by number from 1 (--columns). By default they are found by
	// their usual names, or else are the first two.
	Columns []string
	// Header is set by --header and --header=false.
	Header table.Header
}

// ReadEdges reads a delimited edge list, ignoring direction and any other columns. The name is for messages.
func ReadEdges(name string, source io.Reader, options EdgeOptions) (*Graph, error) {
	if n := len(options.Columns); n != 0 && n != 2 {
		return nil, fault.BadInput("--columns takes the two ends of an edge, as in --columns source,target or --columns 3,5")
	}
	rows, err := table.Open(name, source, table.Options{
		Header:   options.Header,
		IsHeader: options.isHeader,
		Refuse:   func(head []byte) error { return refuseOtherFormats(name, head) },
	})
	if err != nil {
		return nil, err
	}
	if rows.First == nil {
		return nil, fault.BadInput("%s has a header but no edges; give one edge a row", name)
	}
	ends, err := options.endColumns(rows)
	if err != nil {
		return nil, err
	}
	graph, err := readPairs(rows, ends)
	if err != nil {
		return nil, err
	}
	if rows.Columns == nil && options.Header == table.DetectHeader && graph.startsWithStrayWords() {
		return nil, fault.BadInput("%s starts with %s, which appear nowhere else and may be column names; pass --header if they are, or --header=false if they are an edge",
			name, table.QuoteList(graph.IDs[:2], 2))
	}
	return graph, nil
}

func readPairs(rows *table.Reader, ends [2]int) (*Graph, error) {
	nodes := numbering{byText: map[string]int32{}}
	var pairs []Edge
	for rows.Next() {
		source, err := nodes.index(rows, ends[0])
		if err != nil {
			return nil, err
		}
		target, err := nodes.index(rows, ends[1])
		if err != nil {
			return nil, err
		}
		if len(pairs) == cap(pairs) {
			pairs = slices.Grow(pairs, len(pairs)) // Doubling copies less than append's growth.
		}
		if pairs = append(pairs, Edge{min(source, target), max(source, target)}); len(pairs) > MaxRows {
			return nil, tooManyRows(rows)
		}
	}
	if err := cmp.Or(rows.Err(), nodes.checkMissing()); err != nil {
		return nil, err
	}
	edges, loops := merge(pairs, len(nodes.ids))
	counts := Counts{Rows: len(pairs), Titles: rows.Titles, Merged: len(pairs) - len(edges) - len(loops)}
	return &Graph{IDs: nodes.ids, Edges: edges, Loops: loops, Counts: counts}, nil
}

func tooManyRows(rows *table.Reader) error {
	return rows.Errorf("the file has more than the limit of %d rows; give a part of it", MaxRows)
}
