package cli

import (
	"cmp"
	"runtime"
	"runtime/debug"
)

// release is set by scripts/release, through the linker.
var release string

// version is the release's name or else the module's version, which Go derives from the commit.
func version() string {
	name := release
	if info, ok := debug.ReadBuildInfo(); ok {
		name = cmp.Or(name, info.Main.Version)
	}
	return cmp.Or(name, "(unknown)") + " " + runtime.Version()
}
