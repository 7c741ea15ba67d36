// Command copse-debug is a debugger for Cocos Creator and PixiJS games.
package main

import (
	"os"

	"github.com/copse-debug/copse-debug/internal/frontend/cli"
	"github.com/copse-debug/copse-debug/ui"
)

// version is set by the linker in release builds.
var version string

func main() {
	app := &cli.App{Version: version, RunUI: ui.Run}
	os.Exit(app.Main(os.Args[1:], os.Stdin, os.Stdout, os.Stderr))
}
