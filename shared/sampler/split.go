package sampler

// probesPerPart is how many cells are costed for each part of a split.
const probesPerPart = 48

// Split cuts the cells into ranges of about equal work. Part i runs from cuts[i] up to cuts[i+1], and may be empty.
func (p *Population) Split(parts int) (cuts []int) {
	work := p.probe(parts * probesPerPart)
	blocks := len(work.marks)
	work.index(1)
	for part := range parts {
		cuts = append(cuts, int(work.locate(work.length*float64(part)/float64(parts)))*p.Cells()/blocks)
	}
	cuts[0] = 0
	return append(cuts, p.Cells())
}

// Hits estimates the number of candidate edges, which is a few times the number of edges at most.
func (p *Population) Hits() float64 {
	return p.probe(1024).length
}

// probe estimates the hits from each of some equal blocks of cells by those from its middle cell.
func (p *Population) probe(blocks int) (hits ruler) {
	blocks = min(blocks, p.Cells())
	var c cover
	for block := range blocks {
		first, end := block*p.Cells()/blocks, (block+1)*p.Cells()/blocks
		c.build(p, (first+end)/2)
		weight, atoms := p.cellSpan(first, end), float64(p.firstAtom[end]-p.firstAtom[first])
		pairs := atoms * float64(len(p.atoms)-int(p.firstAtom[first]))
		hits.add(atoms + min(2*(weight.end-weight.start)*c.hazard.length, pairs))
	}
	return hits
}
