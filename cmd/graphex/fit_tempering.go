package main

import (
	"fmt"
	"io"
	"slices"
	"strconv"

	pb "github.com/graphex/graphex/proto/graphex/v1"
	"github.com/graphex/graphex/shared/fault"
)

// parseReplicas gives 0 for auto, and nil for a single replica, which is no tempering.
func parseReplicas(text string) (replicas *int32, _ error) {
	count, err := strconv.ParseInt(text, 10, 32)
	if text != "auto" && (err != nil || count < 1) {
		return nil, fault.BadInput("--replicas is %q: give auto or a positive number", text)
	}
	if count != 1 {
		replicas = new(int32(count))
	}
	return replicas, nil
}

func printTempering(w io.Writer, tempering *pb.Tempering) {
	if rates := tempering.GetSwapRates(); len(rates) > 0 {
		fmt.Fprintf(w, "Tempering: %d replicas a chain, swap rates %.2f to %.2f, barrier %.1f, %d round trips.\n",
			tempering.GetReplicas(), slices.Min(rates), slices.Max(rates), tempering.GetBarrier(), tempering.GetRoundTrips())
	}
}
