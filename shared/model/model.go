// Package model defines the sparse spatial random graph of Panero, Caron and Rousseau (2022).
package model

import (
	"github.com/graphex/graphex/shared/levy"
	"github.com/graphex/graphex/shared/space"
)

// Model is a Poisson process of nodes with intensity Size · Weights(dw) · uniform(dx) on [0, Extent]^Dim.
// Nodes i and j link with probability 1 - exp(-2 wᵢ wⱼ Kernel(|xᵢ-xⱼ|)), and i to itself with 1 - exp(-wᵢ²).
type Model struct {
	Size    float64
	Weights levy.GeneralisedGamma
	Kernel  space.Kernel
	Extent  float64
	Dim     int
}
