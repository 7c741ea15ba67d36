package testkit

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"
)

// Builds are the ways in which testdata/compile.mjs compiles a fixture:
// as it is, as Creator 3.x (Babel) and 2.4 (tsc) compile to ES5, with async as generators, and each minified.
var Builds = []string{"plain", "plain-min", "generator", "babel", "babel-min", "tsc", "tsc-min"}

// Fixture is a game's TypeScript source.
type Fixture struct {
	// Path is what the debugger should call the file.
	Path, Text string
}

// Load reads a fixture from the package's testdata.
func Load(t testing.TB, name string) Fixture {
	return Fixture{"assets/scripts/" + name, string(Must(os.ReadFile(filepath.Join("testdata", name)))(t))}
}

// Line is the number of the line that ends in "// @marker".
func (f Fixture) Line(t testing.TB, marker string) int {
	t.Helper()
	for i, line := range strings.Split(f.Text, "\n") {
		if strings.HasSuffix(line, "// @"+marker) {
			return i + 1
		}
	}
	t.Fatalf("%s has no marker @%s", f.Path, marker)
	return 0
}

// At is FILE:LINE of a marker.
func (f Fixture) At(t testing.TB, marker string) string {
	t.Helper()
	return fmt.Sprintf("%s:%d", f.Path, f.Line(t, marker))
}

// Compiled is a script with its map.
type Compiled struct{ Code, Map string }

var compiled sync.Map

// Compile builds the fixture.
func (f Fixture) Compile(t testing.TB, build string) Compiled {
	t.Helper()
	node := Must(sharedBuilder())(t)
	once, _ := compiled.LoadOrStore([2]any{f, build}, sync.OnceValues(func() (built Compiled, err error) {
		err = node.do("compile", map[string]string{"source": f.Text, "path": "../../" + f.Path, "build": build}, &built)
		return built, err
	}))
	built, err := once.(func() (Compiled, error))()
	if err != nil {
		t.Fatalf("compiling %s (make test installs what that needs): %v", f.Path, err)
	}
	return built
}

// Files are the game, with its map beside it.
func (f Fixture) Files(t testing.TB, build string) Files {
	t.Helper()
	built := f.Compile(t, build)
	return Files{"assets/game/index.js": built.Code + "\n//# sourceMappingURL=index.js.map", "assets/game/index.js.map": built.Map}
}
