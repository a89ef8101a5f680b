// Package finite samples the posterior of Panero (2022, chapter 2, algorithm 3), in which the generalised gamma
// process is replaced by a fixed number of atoms with independent exponentially tilted BFRY weights.
//
// It takes the graph, sites and priors of package posterior, with σ restricted to (0, 1), and tends to the same
// posterior as the atoms grow. The two share no move, so each checks the other.
//
// The first atoms are the graph's nodes. Each of the rest is unseen, and lives at a site. An edge has a Poisson count
// n ≥ 1 of rate λᵢⱼ = 2wᵢwⱼp(xᵢ,xⱼ), or w² for a self-loop. Given the counts, the density of the weights is
//
//	Π over atoms f(w) · Π over edges λⁿ · exp(-energy),
//
// where f is the density of a [Law] and the energy is the sum of λ over all pairs that could have been linked.
package finite
