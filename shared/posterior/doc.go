// Package posterior samples the parameters and weights of a sparse spatial random graph, given its edges.
//
// The infinitely many unseen nodes, those without an edge, are collapsed as by Caron and Fox (2017). They are put
// at a finite set of sites, each with a size of its own, and a site keeps little more than their total weight.
// The sites are the only approximation. With λᵢⱼ = 2wᵢwⱼp(xᵢ,xⱼ), the density of the seen nodes is
//
//	Πᵢ size(site of i)·ρ(wᵢ) · Π over edges (exp(λᵢⱼ) - 1) · exp(-energy),
//
// where the energy is the sum of λ over all pairs of nodes, seen or not, and of w² over nodes if self-loops are observed.
//
// An edge is a Poisson process of rate λ that fired within one unit of time. Given the time τ at which it first did,
// its factor is λ·exp(λ(1-τ)), so weights have gamma conditionals (Caron, 2012). Unlike counts of firings, the times
// do not pin a hub whose edges are near certain.
//
// Locations may be latent: see latent.go for their prior, roam.go and collective.go for their moves, and heat.go
// for annealing and tempering.
//
// A [Problem] holds the data, a [State] one point of the posterior, and a [Chain] moves it.
package posterior
