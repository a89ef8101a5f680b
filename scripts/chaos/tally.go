package main

import (
	"fmt"
	"slices"
	"time"
)

// cell is a harm's name and its target.
type cell struct {
	harm string
	role role
}

// tally is what a trial has seen.
type tally struct {
	// during and identical count each workload's faults and finished runs.
	during, identical map[string]int
	faults            map[cell]int
	recoveries        map[cell][]time.Duration
}

func newTally() tally {
	return tally{map[string]int{}, map[string]int{}, map[cell]int{}, map[cell][]time.Duration{}}
}

func (t tally) count(w workload, f fault) {
	t.during[w.name]++
	t.faults[cell{f.name, f.role}]++
}

func (t tally) time(f fault, took time.Duration) {
	key := cell{f.name, f.role}
	t.recoveries[key] = append(t.recoveries[key], took)
}

func (t tally) print() {
	fmt.Print("\n| Job | Faults | Identical outputs |\n|---|--:|--:|\n")
	for _, w := range workloads {
		fmt.Printf("| %s | %d | %d |\n", w.name, t.during[w.name], t.identical[w.name])
	}
	fmt.Print("\n| Target | Harm | Faults | Timed | Median recovery, s | Longest, s |\n|---|---|--:|--:|--:|--:|\n")
	for _, r := range roles {
		for _, h := range harms {
			key := cell{h.name, r}
			if times := slices.Sorted(slices.Values(t.recoveries[key])); len(times) > 0 {
				fmt.Printf("| %s | %s | %d | %d | %.1f | %.1f |\n", r, h.name, t.faults[key], len(times),
					times[len(times)/2].Seconds(), times[len(times)-1].Seconds())
			} else if t.faults[key] > 0 {
				fmt.Printf("| %s | %s | %d | | | |\n", r, h.name, t.faults[key])
			}
		}
	}
}
