package debugger_test

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	copse "github.com/copse-debug/copse-debug"
	"github.com/copse-debug/copse-debug/bridge"
	"github.com/copse-debug/copse-debug/debugger"
	"github.com/copse-debug/copse-debug/fault"
	"github.com/copse-debug/copse-debug/internal/service/ops"
	. "github.com/copse-debug/copse-debug/internal/testkit"
)

// moduleGame is testdata/modules, whose logic is in no component.
type moduleGame struct {
	*game
	project Project
}

func (g moduleGame) get(sel, want string) {
	g.t.Helper()
	got, err := g.Get(g.ctx, sel)
	if err != nil || string(got.Value) != want {
		g.t.Errorf("get %s is %s (%v), want %s", sel, got.Value, err, want)
	}
}

func (g moduleGame) stoppedIn(pause *debugger.Pause, file, marker string) {
	g.t.Helper()
	if want := g.project.File("src/"+file).At(g.t, marker); pause == nil || !strings.HasSuffix(pause.Frames[0].Place.String(), strings.TrimPrefix(want, "src/")) {
		g.t.Fatalf("the stop is %+v, want one at %s; the breakpoints are %+v", pause, want, g.Debugger.List())
	}
}

func (g moduleGame) goOn() *debugger.Pause {
	g.t.Helper()
	g.resume()
	return g.next()
}

func TestModulesByTheirSourceNames(t *testing.T) {
	project := LoadProject(t, "modules")
	OnToolchains(t, func(t *testing.T, toolchain string) {
		project.Head = PixiGlobal
		if toolchain == "vite-dev" { // the browser then has the module, and an import would run it
			project.Head += `<link rel="modulepreload" href="/src/lazy.ts">`
		}
		g := moduleGame{openBuilt(t, project, toolchain), project}
		g.get("Shop:Node.label", `"Shop"`)
		g.get("Math.PI", "3.141592653589793")
		Equal(t, "the debugger is on, though the scene answered", g.Debugger.IsEnabled(), false)
		g.readsAndWrites()
		g.patchesAFunction(toolchain)
		g.findsNames()
		g.stopsInFunctions()
		g.waitsForAModule()
		g.survivesAReload()
	})
}

func TestACocosBundleWithoutAMapNamesItsModules(t *testing.T) {
	project := LoadProject(t, "modules")
	project.Head = PixiGlobal
	served := project.Serve(t, "systemjs-min")
	Equal(t, "removing the map", os.Remove(filepath.Join(served.Folder, "dist/assets/main/index.js.map")), nil)
	tab := SharedChrome(t).Open(t, served.URL)
	tab.Await(t, "window.game")
	host := ops.NewHost(tab.Options())
	defer host.Close()
	for typed, want := range map[string][]string{
		"Sho": {"Shop:", "Shop/"}, "Wal": {"Wallet"}, "Wallet.shared.g": {"Wallet.shared.gold"}, "Wallet.p": {"Wallet.pay"},
		"stock.ts:re": {"stock.ts:restock"}, "audit.ts:Log.a": {"audit.ts:Log.add"},
	} {
		Equal(t, "the completions of "+typed, ops.Complete(Context(t), host, ops.Param{Complete: "member"}, typed), want)
	}

	g := &game{Session: host.Session(), t: t, ctx: Context(t)}
	g.set(debugger.KindCall, "Wallet.pay")
	frame := g.press("Shop").Frames[0]
	Equal(t, "the frame", []string{frame.Fn, frame.Module, frame.File}, []string{"Wallet.pay", "prices.ts", "assets/main/index.js"})
	Equal(t, "its text", frame.String(), fmt.Sprintf("prices.ts (assets/main/index.js:%d)", frame.Line))
	isStock := func(file copse.SourceFile) bool { return file.Module == "stock.ts" }
	Equal(t, "stock.ts is among the sources", slices.ContainsFunc(Must(g.Sources(g.ctx))(t), isStock), true)
	text := fmt.Sprint(Must(g.Source(g.ctx, copse.SourceQuery{File: "stock.ts"}))(t).Items)
	Equal(t, "what its listing has", []bool{strings.Contains(text, "potions"), strings.Contains(text, "gold")}, []bool{true, false})
}

func (g moduleGame) readsAndWrites() {
	t := g.t
	g.get("Wallet.shared.gold", "100")
	g.get("prices.ts:Wallet.shared.gold", "100")
	g.get("shelf.potions", "5")
	g.get("sold", "0")
	g.get("Storage.slots", "2")
	g.get("stock.ts:Log.lines", `["stock"]`)
	g.get("src/audit.ts:Log.lines", `["audit","boot"]`)
	_, err := g.Get(g.ctx, "Log.lines")
	Refused(t, err, fault.Ambiguous)
	Equal(t, "the forms", fault.From(err).Suggestions, []string{"audit.ts:Log.lines", "stock.ts:Log.lines"})
	Refused(t, Err(g.Get(g.ctx, "Walet.shared")), fault.NoComponent, "no loaded module")
	Refused(t, Err(g.Get(g.ctx, "Wallet.shared.gould")), fault.NoMember)

	Must(g.Game.Set(g.ctx, "Wallet.shared.gold", []byte("200"), nil))(t)
	g.call("Wallet.shared.pay", 5)
	g.call("Stock.take")
	g.get("sold", "1")
	g.call("restock", 10)
	Must(g.Patch(g.ctx, "Wallet.pay", bridge.Hooks{Before: "(args) => { args[0] *= 2 }"}))(t)
	g.press("Shop")
	Must(g.ClearPatches(g.ctx, "Wallet.pay"))(t)
	Equal(t, "what the game sees", Eval(t, g.Session, "sdk.truth()"), "[169,2,1,3,15,13]")
}

// Only SystemJS and CommonJS let an export be replaced from outside.
func (g moduleGame) patchesAFunction(toolchain string) {
	t := g.t
	_, err := g.Patch(g.ctx, "restock", bridge.Hooks{Replace: "() => -1"})
	if !strings.HasSuffix(strings.TrimSuffix(toolchain, "-min"), "js") {
		Refused(t, err, fault.Unsupported, "is a variable")
		return
	}
	Equal(t, "patching", err, nil)
	Equal(t, "what the importer gets", Eval(t, g.Session, "sdk.truth()[5]"), "-1")
	Must(g.ClearPatches(g.ctx, "restock"))(t)
	Equal(t, "what it gets afterwards", Eval(t, g.Session, "sdk.truth()[5]"), "13")
}

func (g moduleGame) findsNames() {
	t := g.t
	sels := func(list bridge.List[bridge.Member]) (all []string) {
		for _, item := range list.Items {
			all = append(all, item.Sel)
		}
		return all
	}
	Equal(t, "members", sels(Must(g.Members(g.ctx, "Wallet.shared", false))(t)), []string{"Wallet.shared.gold", "Wallet.shared.pay", "Wallet.shared.save"})
	Equal(t, "a module's class wins over the browser's", slices.Contains(sels(Must(g.Members(g.ctx, "Storage", false))(t)), "Storage.slots"), true)
	Equal(t, "a global", slices.Contains(sels(Must(g.Members(g.ctx, "sdk", false))(t)), "sdk.report"), true)
	for query, want := range map[string]string{"prcof": "priceOf", "wallet.pay": "Wallet.pay", "log.add": "audit.ts:Log.add", "stock.ts:rest": "stock.ts:restock"} {
		if got := sels(Must(g.Search(g.ctx, query, 3))(t)); slices.Index(got, want) != 0 {
			t.Errorf("a search for %s finds %v, want %s first", query, got, want)
		}
	}
}

func (g moduleGame) stopsInFunctions() {
	t := g.t
	for _, target := range []string{"priceOf", "Wallet.pay", "Stock.take", "audit.ts:Log.add"} {
		Equal(t, target+" is bound", g.set(debugger.KindCall, target).Bound, true)
	}
	g.stoppedIn(g.press("Shop"), "prices.ts", "priceOf")
	g.stoppedIn(g.goOn(), "prices.ts", "pay")
	g.get("Wallet.shared.gold", "169")
	g.stoppedIn(g.goOn(), "stock.ts", "take")
	Equal(t, "the frame", g.Debugger.Current().Frames[0].Fn, "Stock.take")
	g.stoppedIn(g.goOn(), "audit.ts", "add")
	g.reset()

	g.set(debugger.KindCall, "Shop.buy")
	g.stoppedIn(g.press("Shop"), "main.ts", "buy")
	g.reset()
	g.set(debugger.KindCall, "Wallet.save", debugger.Options{If: "slot === 'a'"})
	g.stoppedIn(g.run("sdk.save()"), "prices.ts", "save")
	g.reset()
	g.set(debugger.KindCall, "sdk.report")
	g.stoppedIn(g.run("sdk.report('x')"), "main.ts", "report")
	g.reset()
	g.set(debugger.KindChange, "Wallet.gold")
	g.stoppedIn(g.press("Shop"), "prices.ts", "pay")
	g.reset()
	Refused(t, Err(g.Debugger.Set(g.ctx, debugger.Spec{Kind: debugger.KindCall, Target: "Log.add"})), fault.Ambiguous)

	traced := make(chan string, 8)
	defer g.Debugger.Events.Add(func(event debugger.Event) {
		if event.Type == "trace" {
			traced <- event.Text
		}
	})()
	g.set(debugger.KindTrace, "restock")
	g.call("restock", 4)
	select {
	case text := <-traced:
		Equal(t, fmt.Sprintf("the trace %q", text), strings.HasPrefix(text, "restock(4) = 14"), true)
	case <-g.ctx.Done():
		t.Fatal("the call was not traced")
	}
	g.reset()
}

func (g moduleGame) waitsForAModule() {
	t := g.t
	change := g.set(debugger.KindChange, "Chest.state.coins")
	Equal(t, "bound before its module has run", change.Bound, false)
	g.set(debugger.KindCall, "Chest.open")
	Equal(t, "get misses it", bridge.IsMiss(Err(g.Get(g.ctx, "Chest.state.coins"))), true)
	Equal(t, "the module has run", Eval(t, g.Session, "!!window.lazyHasRun"), "false")
	g.run("sdk.load()")
	Must(g.Debugger.AwaitBinding(g.ctx, change.ID, func(b debugger.Breakpoint) bool { return b.Bound }))(t)
	g.stoppedIn(g.run("openChest()"), "lazy.ts", "open")
	Equal(t, "the second stop", g.goOn().Reason, "change")
	g.reset()
}

func (g moduleGame) survivesAReload() {
	t := g.t
	g.set(debugger.KindCall, "audit.ts:Log.add", debugger.Options{Once: true})
	g.set(debugger.KindChange, "Wallet.shared.gold")
	g.Tab.Post("Page.reload", nil)
	g.stoppedIn(g.next(), "audit.ts", "add")
	Equal(t, "the call that main.ts makes as it runs", g.eval(0, "line"), `"boot"`)
	g.resume()
	g.Game.ExpectBoot()
	g.stoppedIn(g.press("Shop"), "prices.ts", "pay")
}
