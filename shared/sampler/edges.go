package sampler

import (
	"iter"

	"github.com/graphex/graphex/shared/rng"
)

// Key names a potential node within its [Population]. A [Roster] numbers those that turn out to have an edge.
type Key uint64

// Edge is an undirected edge or a self-loop.
type Edge struct{ Source, Target Key }

type source struct {
	atom
	key Key
}

// linker draws the edges from one cell after another to the rest of the axis.
type linker struct {
	*Population
	yield func(cell int, edges []Edge) bool
	cell  int
	// stopped says that the caller wants no more.
	stopped bool

	stream  rng.Stream
	cover   cover
	sources []source
	batch   batch
	// strays holds the edges that were found one at a time.
	strays []Edge
}

// Edges draws the edges that start in the cells from first up to end; each edge starts in exactly one cell.
// It yields them with their cell, in slices that it then reuses.
func (p *Population) Edges(first, end int) iter.Seq2[int, []Edge] {
	return func(yield func(int, []Edge) bool) {
		l := &linker{Population: p, yield: yield}
		for l.cell = first; l.cell < end && !l.stopped; l.cell++ {
			if own := p.cellSpan(l.cell, l.cell+1); own.end > own.start {
				l.linkCell(l.cell)
			}
		}
	}
}

func (l *linker) emit(edges []Edge) {
	l.stopped = l.stopped || !l.yield(l.cell, edges)
}

func (l *linker) linkCell(cell int) {
	l.stream = l.edgeStreams.Child(uint64(cell))
	l.sources = l.sources[:0]
	l.batch.lastPair = noPair
	l.cover.build(l.Population, cell)
	l.cover.hazard.index(4)

	l.linkVirtualSources(cell)
	for i := l.firstAtom[cell] + 1; i < l.firstAtom[cell+1] && !l.stopped; i++ {
		l.link(&l.atoms[i], Key(i), l.axis.start(i+1), l.stream.Exp())
	}
	l.drawLoops(cell)
	l.flush()
}

// linkVirtualSources makes only those atoms of the pool that hit something. They start at the pool itself,
// and hits on its earlier atoms are dropped.
func (l *linker) linkVirtualSources(cell int) {
	hazardOf := func(weight float64) float64 { return 2 * weight * l.cover.hazard.length }
	for hit := range l.hitPool(cell, &l.stream, l.stream.Exp(), hazardOf) {
		l.link(&hit.atom, hit.key, l.cover.ranges[0].start, hit.hazard)
		if l.stopped {
			return
		}
	}
}

func (l *linker) drawLoops(cell int) {
	hazardOf := func(weight float64) float64 { return weight * weight }
	wait := l.stream.Exp()
	for i := l.firstAtom[cell] + 1; i < l.firstAtom[cell+1]; i++ {
		if wait -= hazardOf(l.atoms[i].weight); wait < 0 {
			l.strays = append(l.strays, Edge{Key(i), Key(i)})
			wait = l.stream.Exp()
		}
	}
	for hit := range l.hitPool(cell, &l.stream, wait, hazardOf) {
		if hit.hazard < hazardOf(hit.weight) {
			l.strays = append(l.strays, Edge{hit.key, hit.key})
		}
	}
}
