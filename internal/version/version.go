// Package version says which release of sayso this is.
package version

// release is replaced by the linker in a release build.
var release = "0.1.0-dev"

// String returns the version, such as 0.1.0.
func String() string { return release }
