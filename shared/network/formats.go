package network

import (
	"regexp"

	"github.com/graphex/graphex/shared/fault"
)

// otherFormats would parse as edge lists, and give a wrong graph.
var otherFormats = []struct {
	name      string
	signature *regexp.Regexp
}{
	{"a Matrix Market file", regexp.MustCompile(`(?i)^\s*%%?MatrixMarket`)},
	{"a GraphML, GEXF or other XML file", regexp.MustCompile(`(?i)^\s*<(\?xml|graphml|gexf|!doctype|html)`)},
	{"a GML file", regexp.MustCompile(`(^|[\r\n])\s*graph\s*\[`)},
	{"a Pajek file", regexp.MustCompile(`(?i)(^|[\r\n])\s*\*vertices\s+\d`)},
	{"a UCINET DL file", regexp.MustCompile(`(?i)^\s*dl[\s,]+n\s*=`)},
	{"a TNTP file", regexp.MustCompile(`^\s*<NUMBER OF`)},
	{"a Graphviz file", regexp.MustCompile(`^\s*(strict\s+)?(di)?graph\s*\S*\s*\{`)},
	{"a DIMACS file", regexp.MustCompile(`(^|[\r\n])p\s+(edge|sp|col)\s+\d+\s+\d+`)},
	{"a JSON file", regexp.MustCompile(`^\s*(\{\s*"|\[\s*[\[{])`)},
	{"a Parquet file", regexp.MustCompile(`^PAR1\x15`)},
}

var bipartiteKONECT = regexp.MustCompile(`^\s*%\s*bip\b`)

func refuseOtherFormats(name string, head []byte) error {
	head = head[:min(len(head), 4096)]
	if bipartiteKONECT.Match(head) {
		return fault.BadInput("%s is a bipartite KONECT file, whose two columns number different nodes; to read it as one graph, give each column's ids a prefix and remove the first line", name)
	}
	for _, format := range otherFormats {
		if format.signature.Match(head) {
			return fault.BadInput("%s is %s, which Graphex does not read; export it as an edge list with the columns source,target", name, format.name)
		}
	}
	return nil
}
