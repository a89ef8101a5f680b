package sample

import (
	"context"
	"strconv"

	"github.com/graphex/graphex/shared/sampler"
	"github.com/graphex/graphex/shared/space"
	"github.com/graphex/graphex/shared/table"
)

// csvRows formats the rows of edges.csv and nodes.csv.
type csvRows struct {
	*sampler.Population
	ids *sampler.Numbering
	// names are the ids in the file of sites or given nodes, if it has any.
	names                        []string
	geometry                     space.Geometry
	given, sites, multiplicities bool
}

func (r *run) newCSVRows(ctx context.Context) (*csvRows, error) {
	input, err := r.input(ctx)
	if err != nil {
		return nil, err
	}
	roster, err := r.unite(ctx, r.state.GetRosters())
	if err != nil {
		return nil, err
	}
	rows := &csvRows{
		ids:      roster.Number(),
		geometry: space.Geometry{Dim: int(r.state.GetResult().GetModel().GetDim())},
		given:    r.spec.GetGivenNodes() != nil, sites: r.spec.GetSites() != nil,
		multiplicities: r.spec.GetMultiplicities(),
	}
	if input != nil {
		rows.names, rows.geometry = input.IDs, input.Geometry
	}
	rows.Population, err = r.population(ctx)
	return rows, err
}

func (c *csvRows) edgeHeader() string {
	if c.multiplicities {
		return "source,target,multiplicity\n"
	}
	return "source,target\n"
}

func (c *csvRows) appendEdges(text []byte, edges []sampler.Edge) []byte {
	var (
		source sampler.Key
		prefix []byte // A source's edges mostly come together, so its name is formatted once.
	)
	for _, edge := range edges {
		if lower := min(edge.Source, edge.Target); lower != source || prefix == nil {
			source, prefix = lower, append(c.appendName(prefix[:0], lower), ',')
		}
		text = c.appendName(append(text, prefix...), max(edge.Source, edge.Target))
		if c.multiplicities {
			text = strconv.AppendFloat(append(text, ','), c.Multiplicity(edge), 'f', -1, 64)
		}
		text = append(text, '\n')
	}
	return text
}

// appendName appends a node's number or, for a given node, the name that its file gave it.
func (c *csvRows) appendName(text []byte, key sampler.Key) []byte {
	if c.given {
		return c.appendRowName(text, c.Row(key))
	}
	return appendID(text, c.ids.ID(key))
}

// appendRowName names a row of the input by its id, or without an id column by its number from 0.
func (c *csvRows) appendRowName(text []byte, row int) []byte {
	if c.names == nil {
		return appendID(text, row)
	}
	return table.AppendField(text, c.names[row])
}

func (c *csvRows) nodeHeader() string {
	header := "id,weight"
	if !c.given {
		header += ",time"
	}
	header += c.geometry.Columns()
	if c.sites {
		header += ",site"
	}
	return header + "\n"
}

func (c *csvRows) appendNode(text []byte, key sampler.Key) []byte {
	node := c.Node(key)
	text = appendNumber(c.appendName(text, key), node.Weight)
	if !c.given {
		text = appendNumber(text, node.Time)
	}
	text = c.geometry.AppendFields(text, node.Location)
	if c.sites {
		text = c.appendRowName(append(text, ','), node.Row)
	}
	return append(text, '\n')
}

// appendNumber appends a field that reads back as exactly x.
func appendNumber(text []byte, x float64) []byte {
	return strconv.AppendFloat(append(text, ','), x, 'g', -1, 64)
}
