package network

import (
	"io"
	"slices"

	"github.com/graphex/graphex/shared/fault"
	"github.com/graphex/graphex/shared/space"
	"github.com/graphex/graphex/shared/table"
)

// Weighted is a table of given nodes or of sites, in the file's order.
type Weighted struct {
	// IDs are distinct, or nil if the file has no id column.
	IDs      []string
	Geometry space.Geometry
	Points   []space.Point
	// Weights are finite and not negative, and at least one is positive.
	Weights []float64
}

// ReadWeighted reads a table with the columns weight, x[,y,z] or latitude,longitude, and optionally id.
func ReadWeighted(name string, source io.Reader) (*Weighted, error) {
	rows, err := openNodeTable(name, source)
	if err != nil {
		return nil, err
	}
	weightColumn, err := rows.Select("weight")
	if err != nil {
		return nil, err
	}
	// A name or label may repeat, so only a column called id identifies the rows.
	idColumn, err := rows.Find("id", "node", "node_id")
	if err != nil {
		return nil, err
	}
	nodes := &Weighted{Geometry: rows.geometry}
	ids := numbering{byText: map[string]int32{}}
	for rows.Next() {
		if err := nodes.add(rows, weightColumn); err != nil {
			return nil, err
		}
		if idColumn >= 0 {
			if err := ids.addDistinct(rows.Reader, idColumn); err != nil {
				return nil, err
			}
		}
	}
	if err := rows.Err(); err != nil {
		return nil, err
	}
	if !slices.ContainsFunc(nodes.Weights, func(weight float64) bool { return weight > 0 }) {
		return nil, fault.BadInput("%s has no row with a positive weight; give at least one", name)
	}
	if last := len(ids.ids) - 1; last > 0 && table.Key(ids.ids[last]) == "total" {
		return nil, fault.BadInput("%s ends with a row of totals; remove it, or give it another id if it is data", name)
	}
	nodes.IDs = ids.ids
	return nodes, nil
}

func (w *Weighted) add(rows *nodeTable, weightColumn int) error {
	point, err := rows.point()
	if err != nil {
		return err
	}
	weight, err := rows.Float(weightColumn)
	if err != nil {
		return err
	}
	if weight < 0 || weight > maxMagnitude {
		return rows.Errorf("the weight is %g; give one from 0 to %g", weight, maxMagnitude)
	}
	if len(w.Points) == MaxRows {
		return tooManyRows(rows.Reader)
	}
	w.Points, w.Weights = append(w.Points, point), append(w.Weights, weight)
	return nil
}

func (n *numbering) addDistinct(rows *table.Reader, column int) error {
	before := len(n.ids)
	node, err := n.index(rows, column)
	if err == nil && len(n.ids) == before {
		return rows.Errorf("the id %s was used before; give each row its own id, or remove the column", table.Quote(n.ids[node]))
	}
	return err
}
