package network

import (
	"io"

	"github.com/graphex/graphex/shared/fault"
	"github.com/graphex/graphex/shared/table"
)

// ReadPairs reads a file laid out as an edge list, whose ids must all be among the given ones.
// It returns their indices row by row, with repeats.
func ReadPairs(name string, source io.Reader, options EdgeOptions, ids []string) (pairs [][2]int32, err error) {
	if n := len(options.Columns); n != 0 && n != 2 {
		return nil, fault.BadInput("--columns takes the two nodes of a pair, as in --columns source,target")
	}
	rows, err := table.Open(name, source, table.Options{Header: options.Header, IsHeader: options.isHeader})
	if err != nil {
		return nil, err
	}
	if rows.First == nil {
		return nil, fault.BadInput("%s has a header but no pairs; give one pair a row", name)
	}
	ends, err := options.endColumns(rows)
	if err != nil {
		return nil, err
	}
	index := make(map[string]int32, len(ids))
	for node, id := range ids {
		index[id] = int32(node)
	}
	for rows.Next() {
		var pair [2]int32
		for end, column := range ends {
			var known bool
			if pair[end], known = index[string(rows.Field(column))]; !known {
				return nil, rows.Errorf("%s is not a node of the fitted graph; remove the row, or if it is a header pass --header",
					table.Quote(string(rows.Field(column))))
			}
		}
		if pairs = append(pairs, pair); len(pairs) > MaxRows {
			return nil, tooManyRows(rows)
		}
	}
	return pairs, rows.Err()
}
