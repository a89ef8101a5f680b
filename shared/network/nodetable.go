package network

import (
	"io"
	"math"
	"slices"

	"github.com/graphex/graphex/shared/fault"
	"github.com/graphex/graphex/shared/space"
	"github.com/graphex/graphex/shared/table"
)

// maxMagnitude keeps squared distances and products of weights finite.
const maxMagnitude = 1e100

var (
	idNames        = []string{"id", "node", "node_id", "vertex", "name", "label"}
	latitudeNames  = []string{"latitude", "lat"}
	longitudeNames = []string{"longitude", "lon", "lng", "long"}
)

// nodeTable is a table with a location in each row.
type nodeTable struct {
	*table.Reader
	geometry    space.Geometry
	coordinates []int
}

func openNodeTable(name string, source io.Reader) (*nodeTable, error) {
	rows, err := table.Open(name, source, table.Options{IsHeader: func(header []string, _ [][]string) bool {
		return table.Index(header, "x") >= 0 || table.Index(header, latitudeNames...) >= 0 && table.Index(header, longitudeNames...) >= 0
	}})
	if err != nil {
		return nil, err
	}
	var columns [5]int
	for i, names := range [][]string{latitudeNames, longitudeNames, {"x"}, {"y"}, {"z"}} {
		if columns[i], err = rows.Find(names...); err != nil {
			return nil, err
		}
	}
	if degrees := columns[:2]; !slices.Contains(degrees, -1) {
		return &nodeTable{rows, space.Earth, degrees}, nil
	}
	axes := columns[2:]
	for len(axes) > 0 && axes[len(axes)-1] < 0 {
		axes = axes[:len(axes)-1]
	}
	if len(axes) == 0 || slices.Contains(axes, -1) {
		return nil, fault.BadInput("%s needs a header that names x (then y, z) or latitude and longitude; %s", name, rows.DescribeColumns())
	}
	return &nodeTable{rows, space.Geometry{Dim: len(axes)}, axes}, nil
}

// lacksPoint reports whether a coordinate of the current row is marked as missing.
func (t *nodeTable) lacksPoint() bool {
	return slices.ContainsFunc(t.coordinates, func(column int) bool { return table.IsMissing(string(t.Field(column))) })
}

func (t *nodeTable) point() (point space.Point, err error) {
	for axis, column := range t.coordinates {
		if point[axis], err = t.Float(column); err != nil {
			return point, err
		}
		if math.Abs(point[axis]) > maxMagnitude {
			return point, t.Errorf("%s is %g, beyond the limit of ±%g; use a larger unit", t.ColumnName(column), point[axis], maxMagnitude)
		}
	}
	if !t.geometry.Sphere {
		return point, nil
	}
	latitude, longitude := point[0], point[1]
	if math.Abs(latitude) > 90 {
		return point, t.Errorf("latitude %g is outside -90 to 90; give decimal degrees, and check that latitude and longitude are not swapped", latitude)
	}
	if longitude < -180 || longitude > 360 {
		return point, t.Errorf("longitude %g is outside -180 to 360; give decimal degrees", longitude)
	}
	return space.FromDegrees(latitude, longitude), nil
}
