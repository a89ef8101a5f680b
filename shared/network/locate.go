package network

import (
	"io"
	"slices"

	"github.com/graphex/graphex/shared/fault"
	"github.com/graphex/graphex/shared/space"
	"github.com/graphex/graphex/shared/table"
)

// LocateOptions are a user's choices for a locations file. The zero value suits most files.
type LocateOptions struct {
	// IDColumn holds the edge list's ids, by name or by number from 1 (--id-column).
	IDColumn string
	// Where are conditions that a node's row must all meet (--where), such as "country=US" or "state!=AK,HI".
	Where []string
	// DropUnlocated drops the nodes that have no location (--drop-unlocated), which otherwise are an error.
	DropUnlocated bool
	// InferMissing keeps them instead (--infer-missing).
	InferMissing bool
}

// Locations place a graph's nodes.
type Locations struct {
	Geometry space.Geometry
	// Points follow the order of the graph's IDs. Nodes may share one.
	Points []space.Point
	// Missing marks the nodes that were kept without a location. It is nil if there are none.
	Missing []bool
}

// placement is what a locations file says of one node.
type placement struct {
	point    space.Point
	line     int // Of the point, or 0 without one.
	passed   bool
	excluded bool
}

func (p placement) isFiltered() bool { return p.excluded && !p.passed }

// Locate reads a locations file. It removes from the graph the nodes that the options drop, and then those
// left without an edge.
func (g *Graph) Locate(name string, source io.Reader, options LocateOptions) (*Locations, error) {
	rows, err := openNodeTable(name, source)
	if err != nil {
		return nil, err
	}
	places, err := g.readPlacements(rows, options)
	if err != nil {
		return nil, err
	}
	var unlocated []string
	for node, place := range places {
		if place.isFiltered() {
			g.Counts.Filtered++
		} else if place.line == 0 {
			unlocated = append(unlocated, g.IDs[node])
		}
	}
	if len(unlocated) == len(g.IDs) {
		return nil, fault.BadInput("%s locates none of the graph's nodes (%s); choose the column that holds these ids with --id-column: %s",
			name, table.QuoteList(unlocated, 3), rows.DescribeColumns())
	}
	if len(unlocated) > 0 && !options.DropUnlocated && !options.InferMissing {
		return nil, fault.BadInput("%s has no location for %s: %s; add the missing rows, or pass --drop-unlocated to leave such nodes out or --infer-missing to place them",
			name, counted(len(unlocated), "node"), table.QuoteList(unlocated, 5))
	}
	if !options.InferMissing {
		g.Counts.Unlocated += len(unlocated)
	}
	located := &Locations{Geometry: rows.geometry}
	for _, node := range g.restrict(func(node int32) bool {
		return places[node].line > 0 || options.InferMissing && !places[node].isFiltered()
	}) {
		located.Points, located.Missing = append(located.Points, places[node].point), append(located.Missing, places[node].line == 0)
	}
	if !slices.Contains(located.Missing, true) {
		located.Missing = nil
	}
	if len(g.IDs) == 0 {
		return nil, fault.BadInput("no edge joins two nodes that %s locates and --where keeps; check the conditions against the file", name)
	}
	return located, nil
}

func (g *Graph) readPlacements(rows *nodeTable, options LocateOptions) ([]placement, error) {
	idColumn, err := rows.idColumn(options.IDColumn)
	if err != nil {
		return nil, err
	}
	filters := make([]filter, len(options.Where))
	for i, text := range options.Where {
		if filters[i], err = parseFilter(text, rows.Reader); err != nil {
			return nil, err
		}
	}
	index := make(map[string]int, len(g.IDs))
	for node, id := range g.IDs {
		index[id] = node
	}
	places := make([]placement, len(g.IDs))
	for rows.Next() {
		if node, ok := index[string(rows.Field(idColumn))]; ok {
			if err := places[node].update(g.IDs[node], rows, filters); err != nil {
				return nil, err
			}
		}
	}
	return places, rows.Err()
}

func (p *placement) update(id string, rows *nodeTable, filters []filter) error {
	passes, err := passesAll(filters, rows.Reader)
	p.passed, p.excluded = p.passed || passes, p.excluded || !passes
	if err != nil || !passes || rows.lacksPoint() {
		return err
	}
	point, err := rows.point()
	if err != nil {
		return err
	}
	if p.line > 0 && point != p.point {
		return rows.Errorf("node %s has another location on line %d; remove one of the rows, or choose between them with --where", table.Quote(id), p.line)
	}
	p.point, p.line = point, rows.Line()
	return nil
}

// idColumn is the user's choice, else a column with a usual name, else the first unless that is a coordinate.
func (t *nodeTable) idColumn(choice string) (int, error) {
	if choice != "" {
		return t.Select(choice)
	}
	if column, err := t.Find(idNames...); column >= 0 {
		return column, err
	}
	if slices.Contains(t.coordinates, 0) {
		return 0, fault.BadInput("%s has no id column; add one, or choose it with --id-column: %s", t.Name, t.DescribeColumns())
	}
	return 0, nil
}
