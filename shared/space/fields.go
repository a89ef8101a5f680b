package space

import "strconv"

// Columns names a point's fields in a CSV header, each after a comma.
func (g Geometry) Columns() string {
	if g.Sphere {
		return ",latitude,longitude"
	}
	return ",x,y,z"[:2*g.Dim]
}

// AppendFields appends those fields to a row, in full precision.
func (g Geometry) AppendFields(row []byte, p Point) []byte {
	fields := p[:g.Dim]
	if g.Sphere {
		p[0], p[1] = ToDegrees(p)
		fields = p[:2]
	}
	for _, x := range fields {
		row = strconv.AppendFloat(append(row, ','), x, 'g', -1, 64)
	}
	return row
}
