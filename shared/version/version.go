// Package version names this build of Graphex.
package version

// Number is the release. A worker joins only a coordinator with the same one.
const Number = "0.1.0"
