package field

import (
	"slices"

	"github.com/graphex/graphex/shared/space"
)

// Spare starts work on an idle thread, and reports false if there is none.
type Spare func(work func()) bool

const (
	// batchValues is how many kernel values a spare thread hands over at once, so that waking the other costs little.
	batchValues = 1 << 18
	// minHelpedPoints is the least for which a pass has several batches.
	minHelpedPoints = 3000
)

// lookAhead evaluates a pass's kernel values on a spare thread, in the order in which the pass needs them.
// They are the same values on any thread, so the pass's result does not depend on having one.
type lookAhead struct {
	filled, emptied chan []float32
	// batch is being read from the given offset.
	batch  []float32
	offset int
}

func newLookAhead() *lookAhead {
	const batches = 3
	a := &lookAhead{filled: make(chan []float32, batches), emptied: make(chan []float32, batches)}
	for range batches - 1 {
		a.emptied <- nil
	}
	return a
}

// produce runs on the spare thread.
func (a *lookAhead) produce(roots []*cluster, kernel space.Kernel, targets, sources int) {
	batch := (<-a.emptied)[:0]
	var walk func([]*cluster)
	walk = func(clusters []*cluster) {
		for _, c := range startingBefore(clusters, targets) {
			width := c.width(sources)
			if len(batch) >= batchValues && width > 0 { // No batch is empty, so each is taken.
				a.filled <- batch
				batch = (<-a.emptied)[:0]
			}
			batch = c.appendValues(batch, kernel, width)
			walk(c.halves)
		}
	}
	walk(roots)
	a.filled <- batch
}

// take returns the next values, which last until the next call.
func (a *lookAhead) take(count int) []float32 {
	if a.offset+count > len(a.batch) {
		a.emptied <- a.batch
		a.batch, a.offset = <-a.filled, 0
	}
	a.offset += count
	return a.batch[a.offset-count : a.offset]
}

// width is the padded number of a cluster's columns when only the first sources points have mass.
func (c *cluster) width(sources int) (columns int) {
	for _, partner := range startingBefore(c.partners, sources) {
		columns += partner.skeleton.len()
	}
	return padded(columns)
}

// appendValues appends the kernel at the leading columns of each of a cluster's rows.
func (c *cluster) appendValues(values []float32, kernel space.Kernel, width int) []float32 {
	for _, distances := range c.distances {
		at := len(values)
		values = slices.Grow(values, width)[:at+width]
		Distances(distances[:width]).Kernel(kernel, values[at:])
	}
	return values
}
