package network

import (
	"fmt"
	"strings"
)

// Counts say what was read, merged and dropped on the way to a [Graph].
type Counts struct {
	Rows   int // Rows of data in the edge list.
	Titles int // Rows skipped above them, apart from the header.
	Merged int // Rows that repeat an edge or a loop, in either direction.

	DroppedLoops int
	Filtered     int // Nodes that a filter excluded.
	Unlocated    int // Nodes dropped for want of a location.
	DroppedEdges int // Edges and loops of those two kinds of node.
	Isolated     int // Nodes dropped because they were left without an edge.
}

// Summary says in one line what the graph holds and what was left out.
func (g *Graph) Summary() string {
	c := g.Counts
	line := fmt.Sprintf("%s and %s", counted(len(g.IDs), "node"), counted(len(g.Edges), "edge"))
	if len(g.Loops) > 0 {
		line += " plus " + counted(len(g.Loops), "self-loop")
	}
	return line + " from " + counted(c.Rows, "row") +
		clause("skipped", item{c.Titles, "title line", ""}) +
		clause("merged", item{c.Merged, "repeated or reversed row", ""}) +
		clause("dropped",
			item{c.DroppedLoops, "self-loop", ""},
			item{c.Filtered, "node", " by filter"},
			item{c.Unlocated, "node", " without a location"},
			item{c.DroppedEdges, "edge", " of theirs"},
			item{c.Isolated, "node", " left without an edge"})
}

type item struct {
	count        int
	noun, reason string
}

func clause(verb string, items ...item) string {
	var parts []string
	for _, item := range items {
		if item.count > 0 {
			parts = append(parts, counted(item.count, item.noun)+item.reason)
		}
	}
	if parts == nil {
		return ""
	}
	return "; " + verb + " " + strings.Join(parts, ", ")
}

func counted(n int, noun string) string {
	if n == 1 {
		return "1 " + noun
	}
	return fmt.Sprintf("%d %ss", n, noun)
}
