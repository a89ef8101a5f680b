package modelspec

import (
	"math"

	"google.golang.org/protobuf/proto"

	pb "github.com/graphex/graphex/proto/graphex/v1"
	"github.com/graphex/graphex/shared/fault"
	"github.com/graphex/graphex/shared/theory"
)

// goal is a count to reach.
type goal struct {
	name  string
	count float64
	of    func(theory.Counts) float64
}

// goalsOf puts edges first: size gives them in closed form.
func goalsOf(target *pb.Target) (goals []goal) {
	if target != nil && target.Edges != nil {
		goals = append(goals, goal{"edges", target.GetEdges(), func(c theory.Counts) float64 { return c.Edges }})
	}
	if target != nil && target.Nodes != nil {
		goals = append(goals, goal{"nodes", target.GetNodes(), func(c theory.Counts) float64 { return c.Nodes }})
	}
	return goals
}

// solve meets the last goal with each open parameter in turn until one can: first alone, then with the earlier ones
// at their best. A goal before it is met throughout by the first open parameter.
func (s *solver) solve(goals []goal, open []*parameter) error {
	if len(goals) == 0 {
		return nil
	}
	last, prepare, holding := goals[len(goals)-1], func() bool { return true }, ""
	if len(goals) == 2 {
		first := open[0]
		prepare = func() bool { return s.meet(goals[0], first, func() bool { return true }).found }
		open, holding = open[1:], " with those edges"
	}
	start, names := s.model, ""
	for _, p := range open {
		s.model, names = proto.CloneOf(start), names+" --"+p.name
		if s.meet(last, p, prepare).found {
			return nil
		}
	}
	s.model = start
	least, most := math.Inf(1), math.Inf(-1)
	for _, p := range open {
		attempt := s.meet(last, p, prepare)
		if attempt.found {
			return nil
		}
		least, most = min(least, attempt.least), max(most, attempt.most)
	}
	if least > most {
		return fault.BadInput("--%s %v cannot be reached: leave out more of the model's parameters", goals[0].name, goals[0].count)
	}
	return fault.BadInput("--%s %v cannot be reached%s: varying%s gave from %.4g to %.4g. "+
		"Ask for a number in that range, or leave out more of the model's parameters",
		last.name, last.count, holding, names, last.count*math.Exp(least), last.count*math.Exp(most))
}

// meet sets a parameter so that a count reaches its goal, or comes nearest. It calls prepare after each change.
func (s *solver) meet(g goal, p *parameter, prepare func() bool) search {
	if p == size && g.name == "edges" { // Self-loops grow as the size, and other edges as its square.
		counts := s.counts()
		links, loops := counts.Edges-counts.SelfLoops, counts.SelfLoops
		value := s.model.GetSize() * 2 * g.count / (loops + math.Sqrt(loops*loops+4*links*g.count))
		if p.low <= value && value <= p.high {
			p.set(s.model, value)
			return search{found: true}
		}
	}
	const leastDistance = 1e-30
	side := math.Copysign(1, p.high-p.origin)
	coordinate := func(value float64) float64 { return math.Log(max(leastDistance, math.Abs(value-p.origin))) }
	low, high := coordinate(p.low), coordinate(p.high)
	miss := func(x float64) float64 {
		p.set(s.model, min(p.high, max(p.low, p.origin+side*math.Exp(x))))
		if !prepare() {
			return math.NaN()
		}
		return math.Log(g.of(s.counts()) / g.count)
	}
	attempt := findRoot(miss, coordinate(**p.field(s.model)), min(low, high), max(low, high))
	if !attempt.found {
		miss(attempt.nearest.x)
	}
	return attempt
}
