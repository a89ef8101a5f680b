package sampler

import (
	"math"
	"sync"

	"github.com/graphex/graphex/shared/rng"
	"github.com/graphex/graphex/shared/space"
)

// The keys of a seed's streams.
const (
	countStream = iota
	storedStream
	virtualStream
	edgeStream
	labelStream
	multiplicityStream
)

type atom struct {
	weight   float64
	location space.Point
}

// Population holds the potential nodes of one seed. It is safe for concurrent use.
type Population struct {
	*Design
	seed rng.Stream

	// atoms holds the stored atoms by cell. Each cell begins with its pool, which stands for all of its virtual
	// atoms and has a weight of NaN.
	atoms     []atom
	firstAtom []int32
	// rows has each stored atom's row among the sites or given nodes, if there are any.
	rows []int32
	// firstVirtual has the first key of each cell's each virtual layer, and then the key past the last.
	firstVirtual []Key

	// axis has a segment for each of atoms, its weight rounded up to a multiple of unit so that sums are exact.
	axis ruler
	unit float64
	// branchSpans has the part of the axis under each branch of the tree.
	branchSpans []span
	// heavy is the weight above which a source would hit the same atoms again and again.
	heavy float64

	edgeStreams, virtualStreams rng.Stream
}

type span struct{ start, end float64 }

// Populate draws the atoms, with the same result on any number of threads.
func (d *Design) Populate(seed uint64, threads int) *Population {
	p := &Population{Design: d, seed: rng.New(seed)}
	p.edgeStreams, p.virtualStreams = p.seed.Child(edgeStream), p.seed.Child(virtualStream)
	p.firstAtom = make([]int32, d.Cells()+1)
	p.firstVirtual = make([]Key, d.Cells()*len(d.virtualLayers())+1)
	p.eachCell(threads, p.count)
	accumulate(p.firstAtom)
	p.firstVirtual[0] = Key(p.firstAtom[d.Cells()])
	accumulate(p.firstVirtual)

	p.atoms = makeLarge[atom](int(p.firstAtom[d.Cells()]))
	if d.points != nil {
		p.rows = make([]int32, len(p.atoms))
	}
	p.eachCell(threads, p.fill)
	p.layAxis()
	return p
}

func (d *Design) virtualLayers() []layer {
	if d.layers == nil {
		return nil
	}
	return d.layers.virtual
}

func (p *Population) eachCell(threads int, do func(cell int)) {
	var group sync.WaitGroup
	for thread := range threads {
		group.Go(func() {
			for cell := p.Cells() * thread / threads; cell < p.Cells()*(thread+1)/threads; cell++ {
				do(cell)
			}
		})
	}
	group.Wait()
}

func accumulate[T int32 | Key](counts []T) {
	for i := 1; i < len(counts); i++ {
		counts[i] += counts[i-1]
	}
}

// count records how many atoms a cell has of each kind, in the slots where their ends will be.
func (p *Population) count(cell int) {
	r := &p.tree.cells[cell]
	if p.layers == nil {
		p.firstAtom[cell+1] = 1 + r.endPoint - r.firstPoint
		return
	}
	stream := p.seed.Child(countStream).Child(uint64(cell))
	p.firstAtom[cell+1] = 1 + int32(stream.Poisson(r.share*p.layers.size*p.layers.stored.counts.length))
	for i, layer := range p.layers.virtual {
		p.poolKeys(cell)[i+1] = Key(stream.Poisson(r.share * layer.atoms))
	}
}

func (p *Population) fill(cell int) {
	r, pool := &p.tree.cells[cell], p.firstAtom[cell]
	p.atoms[pool] = atom{weight: math.NaN(), location: r.centre}
	stream := p.seed.Child(storedStream).Child(uint64(cell))
	for i := pool + 1; i < p.firstAtom[cell+1]; i++ {
		if p.layers == nil {
			given := &p.points.points[r.firstPoint+i-pool-1]
			p.atoms[i], p.rows[i] = given.atom, given.row
			continue
		}
		p.atoms[i].weight = p.layers.stored.draw(&stream)
		if row := p.place(r, &stream, &p.atoms[i].location); p.rows != nil {
			p.rows[i] = row
		}
	}
}
