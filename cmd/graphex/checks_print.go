package main

import (
	"fmt"
	"io"

	pb "github.com/graphex/graphex/proto/graphex/v1"
)

func printChecks(w io.Writer, checks *pb.Checks) {
	fmt.Fprintf(w, "\n%s\n", checks.GetSummary())
	for _, miss := range checks.GetMisses() {
		fmt.Fprintln(w, " ", miss)
	}
}
