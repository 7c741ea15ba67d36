package testkit

import (
	"context"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"testing"

	copse "github.com/copse-debug/copse-debug"
)

const pixiPage = `<!doctype html><title>PixiJS game</title><link rel="icon" href="data:,"><body style="margin:0"><script type="module" src="game.js"></script>`

// LoadPixi reads a PixiJS game from bridge/testdata.
func LoadPixi(t testing.TB, name string) Fixture {
	fixture := Load(t, filepath.Join("..", "..", "bridge", "testdata", name))
	fixture.Path = "src/" + name
	return fixture
}

// A PixiRelease is a release of PixiJS, with one of @pixi/ui that suits it. The zero value is the newest.
type PixiRelease struct {
	Version string
	// engine and widgets stand for pixi.js and @pixi/ui in a game's imports.
	engine, widgets string
}

// OlderPixis are installed under aliases. The games are written for 8, so 7 gets them through a translation.
var OlderPixis = []PixiRelease{
	{"7.4", "./bridge/testdata/pixi-7.ts", "./bridge/testdata/pixi-7.ts"},
	{"8.0", "pixi.js-8.0", "@pixi/ui-2.1"},
	{"8.2", "pixi.js-8.2", "@pixi/ui-2.1"},
}

var pixiBuilds sync.Map

// PixiFiles are a release build of a game: one minified script with pixi.js and @pixi/ui in it, which exports nothing, and its map.
func (f Fixture) PixiFiles(t testing.TB) Files { return PixiRelease{}.Build(t, f, true) }

// PixiDevFiles are a build that keeps its class names.
func (f Fixture) PixiDevFiles(t testing.TB) Files { return PixiRelease{}.Build(t, f, false) }

// Build bundles a game with this release. Unless it is minified, it keeps its class names.
func (r PixiRelease) Build(t testing.TB, f Fixture, minify bool) Files {
	t.Helper()
	once, _ := pixiBuilds.LoadOrStore([3]any{r, f, minify}, sync.OnceValues(func() ([]byte, error) {
		bundle := exec.CommandContext(context.Background(), "go", "run", "./internal/testkit/bundle",
			"-path", f.Path, "-engine", r.engine, "-widgets", r.widgets, fmt.Sprint("-minify=", minify))
		bundle.Dir, bundle.Stdin, bundle.Stderr = Root(), strings.NewReader(f.Text), os.Stderr
		return bundle.Output()
	}))
	output, err := once.(func() ([]byte, error))()
	if err != nil {
		t.Fatalf("bundling %s (make test installs what that needs): %v", f.Path, err)
	}
	script, sourceMap, _ := strings.Cut(string(output), "\x00")
	return Files{"index.html": pixiPage, "game.js": script, "game.js.map": sourceMap}
}

// OpenPixi opens a page whose game sets the global `ready` once it has drawn its scene, and waits for that.
func OpenPixi(t testing.TB, address string) Tab {
	t.Helper()
	tab := SharedChrome(t).Open(t, address)
	tab.Await(t, "window.ready")
	return tab
}

// Await waits, frame by frame, until an expression holds in the tab's top document.
func (tab Tab) Await(t testing.TB, expression string) {
	t.Helper()
	code := fmt.Sprintf("(async () => { while (!(%s)) await new Promise(requestAnimationFrame) })()", expression)
	if err := tab.Call(Context(t), "Runtime.evaluate", map[string]any{"expression": code, "awaitPromise": true}, nil); err != nil {
		t.Fatal(err)
	}
}

// PlayPixi attaches to a game after it has loaded.
func PlayPixi(t testing.TB, files Files) *copse.Session {
	t.Helper()
	return OpenPixi(t, Serve(t, nil, files).URL+"/").Connect(t)
}
