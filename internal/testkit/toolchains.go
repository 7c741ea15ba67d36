package testkit

import (
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

// Toolchains are the ways in which testdata/toolchains.mjs builds a project, each with the real tools from npm.
// systemjs is Cocos Creator 3's way, and commonjs is 2.4's. Those two need each file to have a name of its own.
var Toolchains = []string{"vite-dev", "vite-build", "webpack-dev", "webpack-eval", "webpack-prod", "systemjs", "systemjs-min", "commonjs"}

// Minifies reports whether a toolchain may merge, move and drop code.
func Minifies(toolchain string) bool {
	return slices.Contains([]string{"vite-build", "webpack-prod", "systemjs-min"}, toolchain)
}

// PixiGlobal is a Project's Head that loads PixiJS as the global PIXI.
const PixiGlobal = `<script src="/pixi.min.js"></script>`

// Project is a game of several TypeScript files, whose entry is src/main.ts.
type Project struct {
	// Files are by their paths, which start with src/.
	Files Files
	// Head is HTML that comes before the game's scripts.
	Head string
}

// LoadProject reads a folder of the package's testdata as a project's src.
func LoadProject(t testing.TB, name string) Project {
	folder, project := os.DirFS(filepath.Join("testdata", name)), Project{Files: Files{}}
	Equal(t, "reading "+name, fs.WalkDir(folder, ".", func(path string, entry fs.DirEntry, err error) error {
		if err == nil && !entry.IsDir() {
			project.Files["src/"+path] = string(Must(fs.ReadFile(folder, path))(t))
		}
		return err
	}), nil)
	return project
}

// File is one of the project's files, for its markers.
func (p Project) File(path string) Fixture { return Fixture{path, p.Files[path]} }

// Served is a project that has been built and is being served.
type Served struct {
	URL string
	// Folder holds src/, which a dev server watches, and dist/.
	Folder string
}

// Serve builds the project, and serves it until the test ends.
func (p Project) Serve(t testing.TB, toolchain string) Served {
	t.Helper()
	folder := t.TempDir()
	write := func(path, text string) {
		path = filepath.Join(folder, path)
		Equal(t, "making the folder of "+path, os.MkdirAll(filepath.Dir(path), 0o700), nil)
		Equal(t, "writing "+path, os.WriteFile(path, []byte(text), 0o600), nil)
	}
	write("head.html", p.Head)
	write("package.json", `{"name":"game"}`)
	for path, text := range p.Files {
		write(path, text)
	}
	var node *builder
	if toolchain == "vite-dev" {
		node = Must(startBuilder())(t) // the server ends with it
		t.Cleanup(node.stop)
	} else {
		node = Must(sharedBuilder())(t)
	}
	var devServer string
	if err := node.do("buildProject", map[string]string{"folder": folder, "toolchain": toolchain}, &devServer); err != nil {
		t.Fatalf("building with %s (make test installs what that needs): %v", toolchain, err)
	}
	if devServer != "" {
		return Served{devServer, folder}
	}
	return Served{Serve(t, os.DirFS(filepath.Join(folder, "dist")), nil).URL + "/", folder}
}

// OnToolchains runs a test side by side for each toolchain, or for those that COPSE_TOOLCHAINS lists.
func OnToolchains(t *testing.T, test func(t *testing.T, toolchain string)) {
	only := strings.Fields(os.Getenv("COPSE_TOOLCHAINS"))
	for _, toolchain := range Toolchains {
		if len(only) == 0 || slices.Contains(only, toolchain) {
			t.Run(toolchain, func(t *testing.T) {
				t.Parallel()
				test(t, toolchain)
			})
		}
	}
}
