package network

import (
	"slices"
	"strings"

	"github.com/graphex/graphex/shared/fault"
	"github.com/graphex/graphex/shared/table"
)

const digits = "0123456789"

// endNames are the usual names of an edge's two columns, as [table.Key] spells them.
var endNames = func() (names [][2]string) {
	for _, pair := range [][2]string{
		{"source", "target"}, {"from", "to"}, {"src", "dst"}, {"src", "dest"}, {"src", "trg"}, {"source", "destination"},
		{"origin", "destination"}, {"origin", "dest"}, {"start", "end"}, {"sender", "receiver"}, {"sender", "recipient"},
		{"ego", "alter"}, {"tail", "head"},
	} {
		for _, suffix := range []string{"", "id", "node", "nodeid", "nid"} {
			names = append(names, [2]string{pair[0] + suffix, pair[1] + suffix})
		}
	}
	for _, stem := range []string{"node", "id", "nodeid", "vertex", "v", "name", "user", "protein", "gene"} {
		names = append(names, [2]string{stem + "1", stem + "2"}, [2]string{stem + "a", stem + "b"})
	}
	return names
}()

func namedEnds(header []string) (names [2]string, found bool) {
	keys := make([]string, len(header))
	for i, name := range header {
		keys[i] = table.Key(name)
	}
	for _, pair := range endNames {
		if slices.Contains(keys, pair[0]) && slices.Contains(keys, pair[1]) {
			return pair, true
		}
	}
	return names, false
}

// isHeader accepts the names of two ends, unless the rows below have ids like them, as node3 below node1.
func (o EdgeOptions) isHeader(header []string, below [][]string) bool {
	if len(o.Columns) == 2 && !slices.ContainsFunc(o.Columns, table.IsNumber) {
		return table.Index(header, o.Columns[0]) >= 0 && table.Index(header, o.Columns[1]) >= 0
	}
	names, found := namedEnds(header)
	if !found {
		return false
	}
	first, second := table.Index(header, names[0]), table.Index(header, names[1])
	stems := []string{strings.TrimRight(header[first], digits), strings.TrimRight(header[second], digits)}
	plain := names == endNames[0] // Nobody's first edge runs from "source" to "target".
	return plain || !slices.ContainsFunc(below, func(row []string) bool {
		return len(row) > max(first, second) && !slices.Equal(row, header) &&
			(slices.Contains(stems, strings.TrimRight(row[first], digits)) || slices.Contains(stems, strings.TrimRight(row[second], digits)))
	})
}

func (o EdgeOptions) endColumns(rows *table.Reader) (ends [2]int, err error) {
	choices := o.Columns
	if names, found := namedEnds(rows.Columns); found && len(choices) == 0 {
		choices = names[:]
	}
	if len(choices) == 0 {
		return firstTwoColumns(rows)
	}
	for i, choice := range choices {
		if ends[i], err = rows.Select(choice); err != nil {
			return ends, err
		}
	}
	if ends[0] == ends[1] {
		return ends, fault.BadInput("--columns names %s twice; give the two ends of an edge", rows.ColumnName(ends[0]))
	}
	return ends, nil
}

// firstTwoColumns passes over unnamed columns: a margin, or the row numbers that R and pandas write.
func firstTwoColumns(rows *table.Reader) ([2]int, error) {
	top := rows.Columns
	if top == nil {
		top = rows.First
	}
	first := slices.IndexFunc(top, func(field string) bool { return field != "" })
	if first+1 >= len(top) {
		return [2]int{}, fault.BadInput("%s has one column, starting with %s; an edge list has two, separated by a comma, tab, semicolon, pipe or space",
			rows.Name, table.Quote(top[first]))
	}
	if rows.Columns != nil && len(top) > first+2 && slices.Contains([]string{"id", "edge", "edgeid", "index"}, table.Key(top[first])) {
		return [2]int{}, fault.BadInput("%s: choose the two ends of an edge with --columns; %s", rows.Name, rows.DescribeColumns())
	}
	return [2]int{first, first + 1}, nil
}

// startsWithStrayWords reports whether the first row joins two words that have no other edge, in a graph
// where such pairs are rare. That is how a header of unknown names looks.
func (g *Graph) startsWithStrayWords() bool {
	if len(g.Edges) < 2 || g.Edges[0] != (Edge{0, 1}) || slices.ContainsFunc(g.IDs[:2], isUnlikelyName) {
		return false
	}
	degree := make([]int32, len(g.IDs))
	for _, edge := range g.Edges {
		degree[edge[0]]++
		degree[edge[1]]++
	}
	strays := 0
	for _, edge := range g.Edges[1:] {
		if degree[edge[0]] == 1 && degree[edge[1]] == 1 {
			strays++
		}
	}
	return degree[0] == 1 && degree[1] == 1 && 4*strays < len(g.Edges)
}

// isUnlikelyName is true of ids with digits, other than the 1 and 2 that end names such as author1.
func isUnlikelyName(id string) bool {
	return table.IsNumber(id) || strings.ContainsAny(id[:len(id)-1], digits) || strings.ContainsAny(id, "03456789")
}
