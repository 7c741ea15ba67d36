package debugger_test

import (
	"encoding/json"
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"

	copse "github.com/copse-debug/copse-debug"
	"github.com/copse-debug/copse-debug/bridge"
	"github.com/copse-debug/copse-debug/debugger"
	"github.com/copse-debug/copse-debug/fault"
	"github.com/copse-debug/copse-debug/frames"
	. "github.com/copse-debug/copse-debug/internal/testkit"
)

func TestAMapReadsNothingButThePagesOwnServer(t *testing.T) {
	t.Parallel()
	mapOf := func(source, content string) string {
		return fmt.Sprintf(`{"version":3,"sources":[%q],"sourcesContent":[%s],"mappings":"AAAA"}`, source, content)
	}
	private := mapOf("Private.ts", `"private"`)
	file := filepath.Join(t.TempDir(), "private.map")
	Equal(t, "writing", os.WriteFile(file, []byte(private), 0o600), nil)
	var requests atomic.Int32
	other := Serve(t, nil, Files{"private.map": private})
	other.SetGate(func(http.ResponseWriter, *http.Request) bool { return requests.Add(1) > 0 })

	files := Files{"own.map": mapOf("Own.ts", "null"), "Own.ts": "own", "a.map": mapOf("file://"+file, "null"), "b.map": mapOf(other.URL+"/Far.ts", "null")}
	for i, comment := range []string{
		"sourceMappingURL=own.map", "sourceMappingURL=a.map", "sourceMappingURL=b.map",
		"sourceMappingURL=file://" + file,
		"sourceMappingURL=" + other.URL + "/private.map",
		"sourceMappingURL=" + strings.TrimPrefix(other.URL, "http:") + "/private.map",
		"sourceURL=" + other.URL + "/posing.js\n//# sourceMappingURL=private.map",
		"sourceURL=file://" + file + ".js\n//# sourceMappingURL=private.map",
	} {
		files[fmt.Sprintf("%d.js", i)] = fmt.Sprintf("window.kept%d = () => {};\n//# %s", i, comment)
		files["index.html"] += fmt.Sprintf(`<script src="%d.js"></script>`, i)
	}
	files["index.html"] += "<script>window.loaded = true</script>"
	s, ctx := SharedChrome(t).Open(t, Serve(t, nil, files).URL+"/").Connect(t), Context(t)
	Eval(t, s, `window.loaded || new Promise((done) => addEventListener('load', done))`)

	var originals []string
	for _, source := range Must(s.Sources(ctx))(t) {
		if source.Original {
			originals = append(originals, filepath.Base(source.File))
		}
	}
	Equal(t, "the maps that loaded", len(originals), 3)
	Equal(t, "a source beside its map", Must(s.Source(ctx, copse.SourceQuery{File: "Own.ts"}))(t).Items, []frames.Row{{Row: 1, Line: 1, Text: "own"}})
	for _, name := range []string{"private.map", "Far.ts"} {
		Refused(t, Err(s.Source(ctx, copse.SourceQuery{File: name})), fault.Unsupported, "not on the server")
	}
	Equal(t, "requests to the other server", requests.Load(), 0)
}

func TestAMapThatDoesNotLoadIsNamedWithTheCause(t *testing.T) {
	t.Parallel()
	for cause, content := range map[string]string{"larger than 200 MB": strings.Repeat(" ", frames.MaxMapSize+1), "status 404": ""} {
		files := Files{"index.html": `<script src="a.js"></script>`, "a.js": "window.kept = () => {};\n//# sourceMappingURL=a.map"}
		if content != "" {
			files["a.map"] = content
		}
		tab := SharedChrome(t).Open(t, Serve(t, nil, files).URL+"/")
		tab.Await(t, "window.kept")
		s, ctx := tab.Connect(t), Context(t)
		listed := Must(s.Sources(ctx))(t)[0]
		Equal(t, listed.Problem, []any{listed.File, strings.Contains(listed.Problem, cause)}, []any{"a.js", true})
		Refused(t, Err(s.Source(ctx, copse.SourceQuery{File: "A.ts"})), fault.NotFound, cause)
		Refused(t, Must(s.Debugger.Set(ctx, debugger.Spec{Kind: line, Target: "A.ts:1"}))(t).Pending, fault.NotFound, cause)
	}
}

func TestNamesStayTextInTheCodeOfBreakpoints(t *testing.T) {
	t.Parallel()
	const planted = "window.ran=1"
	names := []string{`"+(` + planted + `)+"`, `'+(` + planted + `)+'`, "`${" + planted + "}`", "*/" + planted + "/*", "\u2028" + planted + "\n//", `\`}
	s := StandIn.Play(t, Script(fmt.Sprintf(`
		class Box extends kit.Component { open() { kit.opened = true; } }
		kit.register('Box', Box);
		kit.scene('Names', (canvas) => %s.forEach((name) => {
			const node = kit.node(canvas, 'x', { label: name, parts: [Box] });
			node._name = name;
		}))`, Must(json.Marshal(names))(t))))
	g := &game{Session: s, t: t, ctx: Context(t)}
	nodes := Must(s.Snapshot(g.ctx, bridge.SnapshotOptions{Relevant: true}))(t).Items
	Equal(t, "nodes", len(nodes), len(names))
	for _, node := range nodes {
		g.set(call, node.Ref+":Box.open", debugger.Options{If: "this.node.name.length > 0"})
	}
	Must(g.Reload(g.ctx))(t) // the new document gets the selectors as part of a script
	Ready(t, s)
	for _, node := range nodes {
		pause := g.call(node.Ref + ":Box.open")
		if pause == nil {
			t.Fatalf("%s did not stop", node.Ref)
		}
		Equal(t, "the node", pause.Frames[0].Node, node.Ref)
		g.resume()
	}
	Equal(t, "a name has run", Eval(t, s, "'ran' in window"), "false")
}

func TestAValueIsCutAtItsLimits(t *testing.T) {
	t.Parallel()
	s := SharedChrome(t).Open(t, Serve(t, nil, Files{"index.html": ""}).URL+"/").Connect(t)
	for _, expression := range []string{
		`Array(100_000).fill().reduce((inner) => ({ inner }), {})`,
		`Array(1_000_000).fill(0)`,
		`'x'.repeat(5_000_000)`,
	} {
		value := Must(s.Game.Eval(Context(t), expression))(t)
		Equal(t, expression, []bool{value.Truncated, len(value.Value) < 1_100_000}, []bool{true, true})
	}
}
