package debugger_test

import (
	"slices"
	"strconv"
	"strings"
	"testing"

	copse "github.com/copse-debug/copse-debug"
	"github.com/copse-debug/copse-debug/bridge"
	"github.com/copse-debug/copse-debug/debugger"
	"github.com/copse-debug/copse-debug/fault"
	"github.com/copse-debug/copse-debug/frames"
	. "github.com/copse-debug/copse-debug/internal/testkit"
)

const (
	over = debugger.StepOver
	into = debugger.StepInto
	out  = debugger.StepOut
)

func TestSteppingFollowsTheSource(t *testing.T) {
	t.Parallel()
	onBuilds(t, "Shop.ts", func(t *testing.T, g *game) {
		t.Run("over, into and out", func(t *testing.T) {
			g := g.in(t)
			defer g.reset()
			g.set(debugger.KindCall, "Canvas/Mgr:Shop.onBuy")
			pause := g.stoppedAt(g.press("Canvas/Buy"), "onBuy")
			Equal(t, "a renamed parameter", local(pause, "data"), `"sword"`)
			Equal(t, "the engine is folded", slices.IndexFunc(pause.Frames[1:], func(f frames.Frame) bool { return !f.Skipped && !f.Async }), -1)
			g.stoppedAt(g.step(over), "callBuy")
			g.stoppedAt(g.step(into), "buy")
			g.stoppedAt(g.step(into), "withTax")
			pause = g.step(out)
			SameJSON(t, "the return value", pause.Returned.Value, "31")
			if pause.Frames[0].Line == g.Line(t, "buy") {
				pause = g.step(over)
			}
			Equal(t, "a local", local(g.stoppedAt(pause, "pay"), "total"), "31")
			Equal(t, "the caller's names", g.eval(1, "data"), `"sword"`)
			g.stoppedAt(g.step(over), "record")
			g.stoppedAt(g.step(over), "show")
			g.stoppedAt(g.step(over), "return")
			Equal(t, "out of the method", g.step(out).Frames[0].Fn, "Shop.onBuy")
			g.running(g.step(out), "no game code is left on the stack")
		})
		inATimer := func(g *game, body string) *debugger.Pause {
			g.set(debugger.KindCall, "Canvas/Mgr:Shop.onBuy")
			pause := g.run(`setTimeout(new Function('shop', '` + body + `'), 0, kit.cc.find('Canvas/Mgr').getComponent('Shop')), 0`)
			if pause == nil {
				pause = g.next()
			}
			return g.stoppedAt(pause, "onBuy")
		}
		t.Run("a caller that the engine generated", func(t *testing.T) {
			g := g.in(t)
			defer g.reset()
			Equal(t, "is folded", inATimer(g, `shop.onBuy({}); shop.made = 1`).Frames[1].Skipped, true)
			g.running(g.step(out), "it is not stepped into")
		})
		t.Run("over an await", func(t *testing.T) {
			g := g.in(t)
			defer g.reset()
			g.set(debugger.KindCall, "Canvas/Mgr:Shop.restock", debugger.Options{If: "count === 4"})
			g.stoppedAt(g.run(`{ const shop = kit.cc.find('Canvas/Mgr').getComponent('Shop'); shop.restock(1); shop.restock(4); } 0`), "restock")
			g.stoppedAt(g.step(over), "await")
			pause := g.stoppedAt(g.step(over), "delivered")
			Equal(t, "the same call", local(pause, "delivered"), "8")
			g.stoppedAt(g.step(over), "restocked")
		})
		t.Run("through the engine", func(t *testing.T) {
			g := g.in(t)
			defer g.reset()
			g.set(debugger.KindLine, g.At(t, "emit"))
			g.stoppedAt(g.call("Canvas/Mgr:Shop.announce"), "emit")
			g.stoppedAt(g.step(into), "onSale")
			g.stoppedAt(g.step(out), "afterEmit")
			g.resume()
			g.stoppedAt(g.call("Canvas/Mgr:Shop.announce"), "emit")
			Equal(t, "with the switch", Must(g.Debugger.Step(g.ctx, into, true))(t).Frames[0].File, "cocos-js/cc.js")
			g.stoppedAt(g.step(out), "afterEmit")
		})
		t.Run("lines", func(t *testing.T) {
			g := g.in(t)
			defer g.reset()
			for given, bound := range map[string]string{"buyHeader": "buy", "comment": "pay", "timer": "timer", "delivered": "delivered"} {
				Equal(t, given, g.set(debugger.KindLine, g.At(t, given), debugger.Options{If: "this.gold > -1"}).String(), g.At(t, bound))
			}
			pause := g.stoppedAt(g.call("Canvas/Mgr:Shop.later", 2), "timer")
			Equal(t, "this in an arrow", []string{pause.ConditionError, g.eval(0, "this.node.name + amount")}, []string{"", `"Mgr2"`})
			Equal(t, "the async parent", slices.ContainsFunc(pause.Frames, func(f frames.Frame) bool { return f.Async && f.Fn == "later" }), true)
			g.resume()
			g.stoppedAt(g.call("Canvas/Mgr:Shop.restock", 1), "delivered")
		})
	})
}

func TestWhileStopped(t *testing.T) {
	t.Parallel()
	onShop(t, func(t *testing.T, g *game) {
		Refused(t, Err(g.Debugger.Step(g.ctx, over, false)), fault.NotPaused)
		g.set(debugger.KindCall, "Canvas/Mgr:Shop.buy")
		stop := g.stoppedAt(g.press("Canvas/Buy"), "buy").Stack()
		Equal(t, "get", Get(t, g.Session, "Canvas/Gold:Label.string"), `"100"`)
		Equal(t, "snapshot", len(Must(g.Snapshot(g.ctx, bridge.SnapshotOptions{Relevant: true}))(t).Items), 6)
		Equal(t, "reachable", Must(g.Reachable(g.ctx, "Canvas/Buy"))(t).Reachable, bridge.Yes)
		Refused(t, Err(g.Press(g.ctx, "Canvas/Buy", copse.PressOptions{})), fault.Paused, "resume")
		called := Must(g.Call(g.ctx, "Canvas/Mgr:Shop.buy", 9))(t)
		SameJSON(t, "call", []any{called.Value.Value, called.BreakpointsSkipped}, `[90,true]`)
		Equal(t, "eval awaits nothing", Eval(t, g.Session, "Promise.resolve(1)"), `{"$type":"Promise","text":"Promise"}`)

		Refused(t, Err(stop.Eval(g.ctx, 0, "price +")), fault.BadExpression)
		Refused(t, Err(stop.Eval(g.ctx, 99, "1")), fault.NotFound, "no frame 99")
		Refused(t, Err(stop.Set(g.ctx, 0, "pirce", "1")), fault.Threw, "pirce is not defined")
		Must(stop.Set(g.ctx, 0, "price", "price - 21"))(t)
		Equal(t, "locals are read again", Must(stop.Locals(g.ctx, 0))(t)[0].Preview, "9")
		g.stoppedAt(Must(g.Debugger.RunTo(g.ctx, g.At(t, "show")))(t), "show")
		Equal(t, "the assignment took", g.eval(0, "this.gold"), "80")
		g.stoppedAt(Must(g.Debugger.RestartFrame(g.ctx, 1))(t), "onBuy")
		g.set(debugger.KindCall, "Shop.withTax")
		g.resume()
		g.stoppedAt(g.next(), "buy")
		g.stoppedAt(g.step(over), "withTax")
		g.reset()
		g.running(g.press("Canvas/Coded"), "nothing is set")
		Equal(t, "the game carried on", Get(t, g.Session, "Canvas/Gold:Label.string"), `"49"`)
	})
}

func TestValues(t *testing.T) {
	t.Parallel()
	g := play(t, StandIn, "Shop.ts", "plain")
	g.set(debugger.KindCall, "Shop.buy")
	pause := g.press("Canvas/Buy")
	stop := pause.Stack()
	expand := func(expression string, offset, limit int) (frames.Expansion, string) {
		page := Must(stop.Inspect(g.ctx, Must(stop.Eval(g.ctx, 0, expression))(t).Handle, offset, limit))(t)
		var shown []string
		for _, item := range page.Items {
			shown = append(shown, item.Name+"="+item.Preview)
		}
		return page, strings.Join(shown, " ")
	}
	_, shown := expand("this", 0, 9)
	Equal(t, "the game's fields come first", shown, "gold=100 stock=Map(0) {} history=[] (engine)=")
	Equal(t, "a vector", g.eval(0, "this.label().node.position"), "Vec3(0, 200, 0)")
	Equal(t, "a colour", g.eval(0, "new kit.cc.Color(1, 2, 3, 4)"), "Color(1, 2, 3, 4)")
	Equal(t, "half an emoji", g.eval(0, "'a'.repeat(99) + '😀'.repeat(100)"), `"`+strings.Repeat("a", 99)+`"…`)
	page, shown := expand("Array.from({length: 1e6}, (_, i) => i)", 999_998, 100)
	Equal(t, "a huge array", []any{page.Total, shown}, []any{1_000_000, "999998=999998 999999=999999"})
	_, shown = expand("new Map([['a', 1], [this, 2], ['c', 3]])", 1, 1)
	Equal(t, "a Map", shown, "Canvas/Mgr:Shop=2")
	page, shown = expand("new (class Box { #secret = 4; self = this; get loud() { return kit.ran = 5 } })", 0, 9)
	Equal(t, "a cycle, a getter and a private field", shown, "self=Box {self: Box {…}} loud=(…) #secret=4")
	Equal(t, "the getter has not run", g.eval(0, "kit.ran"), "undefined")
	Equal(t, "on request it does", Must(stop.Inspect(g.ctx, page.Items[1].Handle, 0, 9))(t).Preview, "5")
	Refused(t, Err(g.step(over).Stack().Inspect(g.ctx, page.Items[0].Handle, 0, 9)), fault.Stale)
}

func TestPauseAndFrameStep(t *testing.T) {
	t.Parallel()
	onShop(t, func(t *testing.T, g *game) {
		Equal(t, "pause", Must(g.Debugger.Pause(g.ctx))(t).Reason, "pause")
		g.step(debugger.StepFrame)
		Eval(t, g.Session, `kit.enemy = kit.cc.find('Canvas/Goblin').getComponent('Goblin'), kit.enemy.ticks = 0`)
		for _, want := range []string{"1", "2", "3"} {
			Equal(t, "the reason", g.step(debugger.StepFrame).Reason, "frame")
			Equal(t, "updates", Eval(t, g.Session, "kit.enemy.ticks"), want)
		}
		g.stoppedAt(g.step(into), "update")
		g.resume()

		Eval(t, g.Session, `kit.cc.find('Canvas').children.forEach((node) => { if (node.name === 'Goblin') node.active = false })`)
		Equal(t, "with no game code running", Must(g.Debugger.Pause(g.ctx))(t).Reason, "pause")
		g.resume()

		spinning := make(chan struct{})
		defer g.On(func(event copse.Event) {
			if event.Text == "spinning" {
				close(spinning)
			}
		})()
		Eval(t, g.Session, `setTimeout(() => { console.log('spinning'); kit.cc.find('Canvas/Mgr').getComponent('Shop').spin() }, 50)`)
		<-spinning
		pause := Must(g.Debugger.Pause(g.ctx))(t)
		if pause.Frames[0].Fn != "Shop.spin" {
			pause = Must(g.Debugger.RunTo(g.ctx, g.At(t, "spin")))(t)
		}
		g.stoppedAt(pause, "spin")
		g.eval(0, "Object.defineProperty(kit, 'spinning', {value: false, writable: true}), kit.spinning")
		g.resume()
	})
}

func TestJoiningAnotherDebuggersPause(t *testing.T) {
	t.Parallel()
	fixture := Load(t, "Shop.ts")
	tab := SharedChrome(t).Open(t, StandIn.Serve(t, fixture.Files(t, "plain")).URL+"/")
	first := &game{Ready(t, tab.Connect(t)), fixture, t, Context(t)}
	first.set(debugger.KindCall, "Shop.buy")
	first.press("Canvas/Buy")
	second := &game{tab.Connect(t), fixture, t, first.ctx}
	Equal(t, "why", second.stoppedAt(second.next(), "buy").Reason, "other")
	second.stoppedAt(second.step(over), "pay")
	second.Close()
	first.Close()
	Equal(t, "leaving resumes the game", string(Must(tab.Connect(t).Call(first.ctx, "Canvas/Mgr:Shop.withTax", 1))(t).Value.Value), "2")
}

func TestAMinifiedScriptWithoutAMap(t *testing.T) {
	t.Parallel()
	fixture := Load(t, "Shop.ts")
	g := &game{StandIn.Play(t, Script(fixture.Compile(t, "babel-min").Code)), fixture, t, Context(t)}
	current := func() frames.Row {
		listing := Must(g.Source(g.ctx, copse.SourceQuery{}))(t)
		return listing.Items[listing.Current-listing.Items[0].Row]
	}
	g.set(debugger.KindCall, "Shop.buy")
	Equal(t, "the real position", g.press("Canvas/Buy").Frames[0].String(), "assets/game/index.js:1")
	var rows []string
	for range 3 {
		rows = append(rows, strings.TrimSpace(current().Text))
		g.step(over)
	}
	for i, part := range []string{"= this.withTax(", "this.gold -= ", "this.history.push("} {
		Equal(t, rows[i], strings.Contains(rows[i], part) && len(rows[i]) < 40, true)
	}
	row := current()
	g.reset()
	set := g.set(debugger.KindLine, "index.js:1:"+strconv.Itoa(row.Col))
	Equal(t, "a row's position is bound", set.Bound, true)
	g.press("Canvas/Buy")
	Equal(t, "and stops in that row", current(), row)
}

func TestStatementsRightAfterAReturnInAScriptWithoutAMap(t *testing.T) {
	t.Parallel()
	const code = `window.ran=[0,0,0];function f(a,b){if(a)return;ran[0]++;if(b)return 1;ran[1]++;if(a===0)return;ran[2]++}` +
		`window.all=()=>{for(const a of[0,1,1,!1])for(const b of[0,0,1])f(a,b)};all();kit.scene("Main",()=>{});`
	g := &game{Session: StandIn.Play(t, Script(code)), t: t, ctx: Context(t)}
	cols := []int{strings.Index(code, "ran[0]++") + 1, strings.Index(code, "ran[1]++") + 1, strings.Index(code, "ran[2]++") + 1}
	for _, col := range cols {
		Equal(t, "where it is bound", g.set(debugger.KindLine, "game/index.js:1:"+strconv.Itoa(col), debugger.Options{Log: "."}).Col, col)
	}
	hits := func() (counts []int) {
		for _, b := range g.Debugger.List() {
			counts = append(counts, b.Hits)
		}
		return counts
	}
	// The page counts its own runs: once as it loads, and once more here. The log points miss the first load, and see the second.
	counted := Eval(t, g.Session, "all(), ran")
	Must(g.Reload(g.ctx))(t)
	Ready(t, g.Session)
	SameJSON(t, "the hits", hits(), counted)
}

func TestAStepPassesTheClosingBraceOfAnAsyncFunction(t *testing.T) {
	t.Parallel()
	g := &game{Session: StandIn.Play(t, Script(`function inner() {
			window.ran = 1;
		}
		async function start() {
			inner();
		}
		function show() {
			start();
			window.ran = 2;
		}
		kit.scene('Main', () => {});`)), t: t, ctx: Context(t)}
	for _, from := range []string{"2", "5"} {
		g.set(line, "game/index.js:"+from, debugger.Options{Once: true})
		g.run("show()")
		pause := g.step(over)
		Equal(t, "over from line "+from, []any{pause.Frames[0].Line, pause.Returned == nil}, []any{9, true})
		g.resume()
	}
}
