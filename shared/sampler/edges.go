package sampler

import "github.com/graphex/graphex/shared/rng"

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
	emit func([]Edge)

	stream  rng.Stream
	cover   cover
	sources []source
	batch   batch
	// strays holds the edges that were found one at a time.
	strays []Edge
}

// Edges draws the edges that start in the cells from first up to end; each edge starts in exactly one cell.
// It hands them to emit in slices that it then reuses. After each cell it calls done, and stops at an error.
func (p *Population) Edges(first, end int, emit func([]Edge), done func(cell int) error) error {
	l := &linker{Population: p, emit: emit}
	for cell := first; cell < end; cell++ {
		if own := p.cellSpan(cell, cell+1); own.end > own.start {
			l.linkCell(cell)
		}
		if err := done(cell); err != nil {
			return err
		}
	}
	return nil
}

func (l *linker) linkCell(cell int) {
	l.stream = l.edgeStreams.Child(uint64(cell))
	l.sources = l.sources[:0]
	l.batch.lastPair = noPair
	l.cover.build(l.Population, cell)
	l.cover.hazard.index(4)

	l.linkVirtualSources(cell)
	for i := l.firstAtom[cell] + 1; i < l.firstAtom[cell+1]; i++ {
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
