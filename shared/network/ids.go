package network

import "github.com/graphex/graphex/shared/table"

// smallDigits bounds the ids that index a slice, at 40 MB.
const smallDigits = 7

// numbering gives each id an index. Most files use small integers, which need no hashing.
type numbering struct {
	ids     []string
	byValue []int32 // One more than the index, so that 0 is unseen.
	byText  map[string]int32

	hasWords bool
	missing  error // Points at the first id such as NA.
}

// index numbers the id in a column of the current row.
func (n *numbering) index(rows *table.Reader, column int) (int32, error) {
	field := rows.Field(column)
	value, small := smallInteger(field)
	if !small {
		if node, ok := n.byText[string(field)]; ok {
			return node, nil
		}
	} else if value < len(n.byValue) && n.byValue[value] > 0 {
		return n.byValue[value] - 1, nil
	}

	id, err := rows.Text(column)
	if err != nil {
		return 0, err
	}
	node := int32(len(n.ids))
	n.ids = append(n.ids, id)
	if small {
		n.byValue = append(n.byValue, make([]int32, max(0, value+1-len(n.byValue)))...)
		n.byValue[value] = node + 1
	} else {
		n.byText[id] = node
		if !table.IsMissing(id) {
			n.hasWords = n.hasWords || !table.IsNumber(id)
		} else if n.missing == nil {
			n.missing = rows.Errorf("%s marks a missing id, since all other ids are numbers; remove such rows", table.Quote(id))
		}
	}
	return node, nil
}

// checkMissing keeps gaps in a numeric column from becoming one hub. Among words, NA may be Namibia.
func (n *numbering) checkMissing() error {
	if n.hasWords {
		return nil
	}
	return n.missing
}

// smallInteger accepts only the shortest spelling, because 7 and 007 are different ids.
func smallInteger(text []byte) (value int, ok bool) {
	if len(text) == 0 || len(text) > smallDigits || text[0] == '0' && len(text) > 1 {
		return 0, false
	}
	for _, c := range text {
		if c-'0' > 9 {
			return 0, false
		}
		value = 10*value + int(c-'0')
	}
	return value, true
}
