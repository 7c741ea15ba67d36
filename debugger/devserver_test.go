package debugger_test

import (
	"encoding/base64"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"testing"

	"github.com/copse-debug/copse-debug/debugger"
	"github.com/copse-debug/copse-debug/fault"
	. "github.com/copse-debug/copse-debug/internal/testkit"
)

func TestDevServer(t *testing.T) {
	t.Parallel()
	project := LoadProject(t, "devserver")
	served := project.Serve(t, "vite-dev")
	tab := SharedChrome(t).Open(t, served.URL)
	tab.Await(t, "window.game")
	g := &game{Session: tab.Connect(t), t: t, ctx: Context(t)}
	a, b := project.File("src/a/index.ts"), project.File("src/b/index.ts")

	t.Run("sources are relative to their maps", func(t *testing.T) {
		g := g.in(t)
		g.Fixture = b
		for _, target := range []string{b.At(t, "double"), served.Folder + "/" + b.At(t, "double")} {
			g.set(line, target)
			g.running(g.run("game.add(1)"), "the breakpoint is in the other index.ts")
			g.stoppedAt(g.run("game.double(1)"), "double")
			g.reset()
		}
		Refused(t, Err(g.Debugger.Set(g.ctx, debugger.Spec{Kind: line, Target: "index.ts:6"})), fault.Ambiguous, a.Path, b.Path)
	})

	t.Run("a breakpoint that was saved under a bare name binds by its text", func(t *testing.T) {
		g := g.in(t)
		g.Fixture = b
		anchor := []string{"export function double(n: number): Product {", "const value = n * 2; // @double", "return { value };"}
		Must(g.Debugger.Restore(g.ctx, debugger.Spec{Kind: line, Target: "index.ts:6", Anchor: anchor}))(t)
		g.running(g.run("game.add(1)"), "the breakpoint is in the other index.ts")
		g.stoppedAt(g.run("game.double(1)"), "double")
		g.reset()
	})

	save := func(t *testing.T, file Fixture) Fixture {
		file.Text = "// One,\n// two,\n// three.\n" + file.Text
		Equal(t, "saving", os.WriteFile(filepath.Join(served.Folder, file.Path), []byte(file.Text), 0o600), nil)
		return file
	}

	t.Run("a hot update", func(t *testing.T) {
		old, g := g.in(t), g.in(t)
		old.Fixture = b
		id := g.set(line, b.At(t, "double")).ID
		g.Fixture = save(t, b)
		tab.Await(t, "latest !== game.double")
		for _, why := range []string{"set before it", "set after it"} {
			listed, _ := g.Debugger.Get(id)
			Equal(t, why, []string{listed.Target, listed.String()}, []string{g.At(t, "double"), g.At(t, "double")})
			g.stoppedAt(g.run("latest(1)"), "double")
			g.resume()
			old.stoppedAt(g.run("game.double(1)"), "double")
			g.reset()
			id = g.set(line, g.At(t, "double")).ID
		}
		g.reset()
	})

	t.Run("an update that reloads the page", func(t *testing.T) {
		g := g.in(t)
		id := g.set(line, a.At(t, "add")).ID
		g.Fixture = save(t, a)
		Must(g.Debugger.AwaitBinding(g.ctx, id, func(b debugger.Breakpoint) bool { return b.Target == g.At(t, "add") && b.String() == b.Target }))(t)
		tab.Await(t, "window.game")
		g.stoppedAt(g.run("game.add(1)"), "add")
	})
}

func TestBreakpointsFollowEditsWithoutAMap(t *testing.T) {
	t.Parallel()
	script := Fixture{Path: "game.js", Text: "window.runs = [];\nruns.push(1);\nruns.push(2); // @top\nwindow.game = () => {\n  runs.push(3); // @inside\n};\n"}
	page := Fixture{Path: "play.html", Text: "<script>\nwindow.a = 1;\n</script>\n<script src='game.js'></script>\n<script>\nruns.push(4);\nruns.push(5); // @inline\n</script>\n"}
	site := Serve(t, nil, Files{script.Path: script.Text, page.Path: page.Text})
	tab := SharedChrome(t).Open(t, site.URL+"/play.html")
	tab.AwaitLoad(t)
	g := &game{Session: tab.Connect(t), t: t, ctx: Context(t)}
	for _, target := range []string{script.At(t, "top"), page.At(t, "inline"), script.At(t, "inside")} {
		g.set(line, target)
	}
	script.Text, page.Text = "window.b = 1;\nwindow.c = 2;\nwindow.d = 3;\n"+script.Text, "<!doctype html>\n"+page.Text
	site.Put(Files{script.Path: script.Text, page.Path: page.Text})
	Equal(t, "reloading", tab.Call(g.ctx, "Page.reload", nil, nil), nil)

	g.Fixture = script
	first := g.stoppedAt(g.next(), "top")
	g.resume()
	g.Fixture = page
	g.stoppedAt(Must(g.WaitPause(g.ctx, first.Seq))(t), "inline")
	g.resume()
	g.Fixture = script
	g.stoppedAt(g.run("game()"), "inside")
	for i, want := range []string{script.At(t, "top"), page.At(t, "inline"), script.At(t, "inside")} {
		listed := g.Debugger.List()[i]
		Equal(t, "as listed", []any{listed.Target, listed.String(), listed.Hits}, []any{want, want, 1})
	}
}

// chunk is a script that declares one function, which calls another on its second line.
func chunk(name, callee, mapFields string) string {
	return fmt.Sprintf("window.%s = () => {\n%s();\n};\n//# sourceMappingURL=data:application/json;base64,%s", name, callee,
		base64.StdEncoding.EncodeToString([]byte(`{"version":3,`+mapFields+`}`)))
}

func TestTwoPackagesSourcesOfOnePathStayApart(t *testing.T) {
	t.Parallel()
	files := Files{}
	for _, name := range []string{"a", "b"} {
		files[name+"/dist/index.js"] = chunk(name, "Date", `"mappings":"AAAA;AACA;AACA","sources":["../src/index.ts"],"sourcesContent":["window.`+name+` = () => {\nDate();\n};"]`)
		files["index.html"] += `<script src="` + name + `/dist/index.js"></script>`
	}
	tab := SharedChrome(t).Open(t, Serve(t, nil, files).URL+"/")
	tab.AwaitLoad(t)
	g := &game{Session: tab.Connect(t), t: t, ctx: Context(t)}
	for name, other := range map[string]string{"a": "b", "b": "a"} {
		g.set(line, name+"/src/index.ts:2")
		g.running(g.run(other+"()"), "the breakpoint is in the other package")
		Equal(t, "a stop in "+name, g.run(name+"()") != nil, true)
		g.reset()
	}
}

func TestEngineIsSkippedInPreviewsAndWebAssembly(t *testing.T) {
	t.Parallel()
	// The module exports run, which calls its import m.f.
	const wasm = "0,97,115,109,1,0,0,0,1,4,1,96,0,0,2,7,1,1,109,1,102,0,0,3,2,1,0,7,7,1,3,114,117,110,0,1,10,6,1,4,0,16,0,11"
	script := Fixture{Path: "game.js", Text: `function inner() {
  window.ran = true; // @inner
}
window.wasm = new WebAssembly.Instance(new WebAssembly.Module(new Uint8Array([` + wasm + `])), { m: { f: inner } }).exports.run;
function outer() {
  engine(); // @outer
  window.ran = false; // @after
}`}
	files := Files{
		script.Path:                              script.Text,
		"scripting/engine-dist/bundled/index.js": "window.engine = () => {\n  pipeline();\n};",
		"scripting/x/chunks/1.js":                chunk("pipeline", "report", `"mappings":"AAAA;AACA;AACA","sources":["file:///C:/Creator/3.8.6/resources/resources/3d/engine/editor/assets/default_renderpipeline/builtin-pipeline.ts"]`),
		"scripting/x/chunks/2.js":                chunk("report", "imports", `"mappings":"AAAA;AACA;AACA","sources":["cce:/internal/code-quality/cr.mjs"]`),
		"scripting/x/chunks/3.js":                chunk("imports", "wasm", `"mappings":"","sources":[]`),
	}
	for _, path := range slices.Sorted(maps.Keys(files)) {
		files["index.html"] += `<script src="` + path + `"></script>`
	}
	tab := SharedChrome(t).Open(t, Serve(t, nil, files).URL+"/")
	tab.AwaitLoad(t)
	g := &game{tab.Connect(t), script, t, Context(t)}
	g.set(line, g.At(t, "outer"))
	g.stoppedAt(g.run("setTimeout(outer), new Promise(() => {})"), "outer")
	var shown []string
	for _, frame := range g.stoppedAt(g.step(debugger.StepInto), "inner").Frames {
		if !frame.Skipped && !frame.Async {
			shown = append(shown, frame.Fn)
		}
	}
	Equal(t, "the game's frames", shown, []string{"inner", "outer"})
	Equal(t, "after a step out", g.step(debugger.StepOut).Frames[0].Fn, "outer")
}
