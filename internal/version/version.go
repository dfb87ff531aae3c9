// Package version names the build.
package version

import (
	"cmp"
	"runtime"
	"runtime/debug"
)

// release is set by scripts/release, through the linker.
var release string

// String is the release's name or else the module's version, which Go derives from the commit.
func String() string {
	name := release
	if info, ok := debug.ReadBuildInfo(); ok {
		name = cmp.Or(name, info.Main.Version)
	}
	return cmp.Or(name, "(unknown)") + " " + runtime.Version()
}
