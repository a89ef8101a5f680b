// Package space has the locations of nodes, their distances and the kernel that turns one into a link rate.
package space

import "math"

// EarthRadius is the mean radius in kilometres.
const EarthRadius = 6371.0088

// Point is a location. Coordinates beyond its geometry's dimension are 0.
type Point [3]float64

// Geometry is Euclidean space of Dim dimensions or, with Sphere, the Earth's surface embedded in three.
type Geometry struct {
	Dim    int
	Sphere bool
}

// Earth measures great-circle kilometres between points made by [FromDegrees].
var Earth = Geometry{Dim: 3, Sphere: true}

// FromDegrees places a latitude and longitude on the [Earth].
func FromDegrees(latitude, longitude float64) Point {
	sinLat, cosLat := math.Sincos(latitude * math.Pi / 180)
	sinLon, cosLon := math.Sincos(longitude * math.Pi / 180)
	return Point{EarthRadius * cosLat * cosLon, EarthRadius * cosLat * sinLon, EarthRadius * sinLat}
}

// Distance is the length of the shortest path from a to b.
func (g Geometry) Distance(a, b Point) float64 {
	x, y, z := a[0]-b[0], a[1]-b[1], a[2]-b[2]
	return g.FromChord(math.Sqrt(x*x + y*y + z*z))
}

// FromChord turns a straight-line distance into a distance within the geometry. It is increasing.
func (g Geometry) FromChord(chord float64) float64 {
	if !g.Sphere {
		return chord
	}
	return 2 * EarthRadius * math.Asin(min(1, chord/(2*EarthRadius)))
}

// ToDegrees undoes [FromDegrees]. It rounds to a nanodegree, which gives back the figures that a file held.
func ToDegrees(p Point) (latitude, longitude float64) {
	degrees := func(radians float64) float64 { return math.Round(radians*180/math.Pi*1e9) / 1e9 }
	return degrees(math.Atan2(p[2], math.Hypot(p[0], p[1]))), degrees(math.Atan2(p[1], p[0]))
}

// OnSurface lifts a mean of points, which on a sphere lies underground. The centre goes to a pole.
func (g Geometry) OnSurface(mean Point) Point {
	if !g.Sphere {
		return mean
	}
	radius := math.Hypot(math.Hypot(mean[0], mean[1]), mean[2])
	if radius == 0 {
		return Point{2: EarthRadius}
	}
	lift := EarthRadius / radius
	return Point{lift * mean[0], lift * mean[1], lift * mean[2]}
}
