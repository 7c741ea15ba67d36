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
	t.Parallel()
	OnToolchains(t, func(t *testing.T, toolchain string) {
		project := LoadProject(t, "modules")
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
		g.changesVariables()
		g.watchesVariables()
		g.findsNames()
		g.stopsInFunctions()
		g.waitsForAModule()
		g.survivesAReload()
	})
}

func TestACocosBundleWithoutAMapNamesItsModules(t *testing.T) {
	t.Parallel()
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

// A minifier or a build for ES5 turns a const into a variable.
func (g moduleGame) patchesAFunction(toolchain string) {
	t := g.t
	_, err := g.Patch(g.ctx, "restock", bridge.Hooks{Replace: "() => -1"})
	if slices.Contains([]string{"vite-dev", "webpack-dev", "webpack-eval"}, toolchain) {
		Refused(t, err, fault.Unsupported, "is a const")
		return
	}
	Equal(t, "patching", err, nil)
	Equal(t, "what the importer gets", Eval(t, g.Session, "sdk.truth()[5]"), "-1")
	Must(g.ClearPatches(g.ctx, "restock"))(t)
	Equal(t, "what it gets afterwards", Eval(t, g.Session, "sdk.truth()[5]"), "13")
}

func (g moduleGame) sees(expression, want string) {
	g.t.Helper()
	Equal(g.t, expression, Eval(g.t, g.Session, expression), want)
}

func (g moduleGame) changesVariables() {
	t := g.t
	// V8 may build a function that nothing assigns to into the optimized code of its callers.
	const calls = 200_000
	heat := fmt.Sprintf("for (let i = 1; i < %d; i++) sdk.fight(4); sdk.fight(4)", calls)
	g.sees(heat, "[12,22]")
	Must(g.Patch(g.ctx, "damage", bridge.Hooks{After: "(result) => -result"}))(t)
	g.sees("sdk.fight(1)", "[-12,-22]")
	g.sees("sdk.tally()", fmt.Sprintf("[1,0,%d,0]", 5*calls+3))
	Must(g.ClearPatches(g.ctx, "damage"))(t)
	g.sees(heat, "[12,22]")
	Must(g.Patch(g.ctx, "rules.ts:damage", bridge.Hooks{Replace: "() => 7"}))(t)
	g.sees("sdk.fight(1)", "[7,7]")
	Must(g.ClearPatches(g.ctx, ""))(t)

	// Our own call into the module is no call of the game's.
	for _, function := range []string{"damage", "hit", "win", "tally"} {
		g.set(debugger.KindCall, function)
	}
	Must(g.Game.Set(g.ctx, "rolls", []byte("0"), nil))(t)
	for _, each := range g.Debugger.List() {
		Equal(t, "the hits of "+each.Target, each.Hits, 0)
	}
	g.reset()
	g.set(debugger.KindCall, "damage")
	Equal(t, "stopped in the module", g.run("sdk.fight(0)") != nil, true)
	Must(g.Game.Set(g.ctx, "bonus", []byte("5"), nil))(t)
	g.reset()
	Must(g.Game.Set(g.ctx, "rules.ts:streak", []byte("3"), nil))(t)
	g.sees("sdk.fight(1)", "[20,30]")
	g.sees("sdk.tally().filter((_, i) => i != 2)", "[5,3,3]")
	Refused(t, Err(g.Game.Set(g.ctx, "shelf", []byte("1"), nil)), fault.Unsupported, "is a const")
}

func (g moduleGame) watchesVariables() {
	t := g.t
	changed := func(pause *debugger.Pause, marker, from, to string) {
		t.Helper()
		g.stoppedIn(pause, "rules.ts", marker)
		Equal(t, "the change at "+marker, []string{string(pause.Change.From), string(pause.Change.To)}, []string{from, to})
	}
	g.set(debugger.KindChange, "rules.ts:streak")
	g.set(debugger.KindChange, "bonus", debugger.Options{If: "to < from"})
	changed(g.run("sdk.win(true)"), "win", "3", "5")
	g.resume()
	changed(g.run("sdk.win(false)"), "lose", "5", "0")
	changed(g.goOn(), "bonus", "5", "0")
	g.resume()
	g.running(g.run("sdk.win(false)"), "the values are the same")
	Must(g.Game.Set(g.ctx, "rolls", []byte("10"), nil))(t)
	g.set(debugger.KindChange, "rolls")
	changed(g.run("sdk.tally()"), "tally", "10", "11")
	g.reset()
	g.sees("sdk.tally()", "[0,0,12,0]")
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
