package debugger_test

import (
	"encoding/base64"
	"net/http"
	"strings"
	"testing"

	copse "github.com/copse-debug/copse-debug"
	"github.com/copse-debug/copse-debug/bridge"
	"github.com/copse-debug/copse-debug/debugger"
	"github.com/copse-debug/copse-debug/fault"
	"github.com/copse-debug/copse-debug/internal/base/jsonx"
	. "github.com/copse-debug/copse-debug/internal/testkit"
)

const (
	call   = debugger.KindCall
	line   = debugger.KindLine
	change = debugger.KindChange
)

func (g *game) output() (lines []string) {
	for _, event := range Must(g.Traces(g.ctx, copse.Filter{}))(g.t).Items {
		lines = append(lines, event.Text)
	}
	return lines
}

func TestBadBreakpointsAreRefused(t *testing.T) {
	t.Parallel()
	g := play(t, StandIn, "Shop.ts", "plain")
	try := func(kind debugger.Kind, target string, options debugger.Options) error {
		return Err(g.Debugger.Set(g.ctx, debugger.Spec{Kind: kind, Target: target, Options: options}))
	}
	none := debugger.Options{}
	Refused(t, try(call, "Canvas/Mgr:Shop.by", none), fault.NoMember, "Canvas/Mgr:Shop.buy")
	Refused(t, try(call, "Shop.by", none), fault.NoMember, "Shop.buy")
	Refused(t, try(call, "Canvas/Mgr:Shop.gold", none), "not-a-function", "break_on_change")
	Refused(t, try(call, "Canvas/Mgr:Shop.history.push", none), fault.Unsupported, "built into the browser")
	Refused(t, try(call, "Canvas/Goblin:Goblin.update", none), fault.Ambiguous, "Canvas/Goblin[2]")
	Refused(t, try(call, "Canvas/Mgr", none), fault.BadSelector)
	Refused(t, try(call, "Shop.buy", debugger.Options{If: "price >"}), fault.BadExpression)
	Refused(t, try(call, "Shop.buy", debugger.Options{If: "1) || (2"}), fault.BadExpression)
	Refused(t, try(call, "Shop.buy", debugger.Options{Log: "{price"}), fault.BadExpression, "not closed")
	Refused(t, try(line, "Shop.ts:9999", none), fault.Unsupported, "no code")
	Refused(t, try(line, "Shop.ts", none), fault.Usage)
	Refused(t, try(debugger.KindPress, "Canvas/Gold", none), "not-a-button")
	Refused(t, try(change, "Canvas/Mgr:Shop.uuid", none), fault.Unsupported)
	Equal(t, "none was kept", len(g.Debugger.List()), 0)
	Refused(t, g.set(call, "Canvas/Mrg:Shop.buy").Pending, fault.NotFound, "Canvas/Mgr")
	Refused(t, g.set(call, "Shp.buy").Pending, fault.NoComponent, "Shop")
	Refused(t, g.set(line, "Shp.ts:3").Pending, fault.NotFound, g.Path)
}

func TestOptionsShareAFunction(t *testing.T) {
	t.Parallel()
	onShop(t, func(t *testing.T, g *game) {
		g.set(call, "Shop.buy", debugger.Options{Log: `{{gold}} {this.gold} for {price} {nowhere} "`})
		third := g.set(call, "Canvas/Mgr:Shop.buy", debugger.Options{Hit: 3, Once: true, Eval: []string{"price * 2"}})
		dear := g.set(line, g.At(t, "buy"), debugger.Options{If: "price > 2 // a comment"})
		g.running(g.call("Canvas/Mgr:Shop.buy", 1), "it is the first hit")
		g.running(g.call("Canvas/Mgr:Shop.buy", 2), "it is the second hit")
		pause := g.call("Canvas/Mgr:Shop.buy", 3)
		SameJSON(t, "one stop for both", []any{pause.Breakpoints, pause.Evals}, string(jsonx.Must([]any{[]int{third.ID, dear.ID}, []any{map[string]any{"expr": "price * 2", "value": 6}}})))
		g.resume()
		Must(g.Debugger.Toggle(g.ctx, dear.ID))(t)
		g.running(g.call("Canvas/Mgr:Shop.buy", 4), "one is spent and one is off")
		Equal(t, "the log point", g.output()[:2], []string{
			"{gold} 100 for 1 <ReferenceError: nowhere is not defined> \"", "{gold} 98 for 2 <ReferenceError: nowhere is not defined> \""})
		g.set(call, "Shop.buy", debugger.Options{If: "pirce > 0"})
		Equal(t, "a condition that throws", g.call("Canvas/Mgr:Shop.buy", 1).ConditionError, "ReferenceError: pirce is not defined")
	})
}

func TestOnLoadIsCaughtAfterEveryReload(t *testing.T) {
	t.Parallel()
	onShop(t, func(t *testing.T, g *game) {
		g.set(call, "Canvas/Mgr:Shop.onLoad")
		g.set(call, "Shop.start")
		for range 20 {
			pause := Must(g.Reload(g.ctx))(t).Paused
			if pause == nil {
				pause = g.next() // the host's own scene comes first
			}
			g.stoppedAt(pause, "onLoad")
		}
		g.resume()
		g.stoppedAt(g.next(), "start")
		g.resume()
		g.stoppedAt(g.run(`kit.open('Second')`), "onLoad")
	})
}

func TestPendingBindsInTime(t *testing.T) {
	t.Parallel()
	onShop(t, func(t *testing.T, g *game) {
		Equal(t, "pending", g.set(call, "Canvas/Boss:Boss.onLoad").Bound, false)
		pause := g.run(`kit.node(kit.cc.find('Canvas'), 'Boss', {parts: [kit.register('Boss', class extends kit.Component { onLoad() { kit.loaded = 1 } })]})`)
		Equal(t, "a class, its node and its onLoad in one task", pause.Frames[0].Fn, "Boss.onLoad")
		g.reset()
		g.set(call, "Canvas/Till:Shop.buy")
		g.stoppedAt(g.run(`{ const node = kit.cc.find('Canvas/Mgr'); node.name = 'Till'; node.getComponent('Shop').buy(1) } 0`), "buy")
	})
}

func TestEditorPreviews(t *testing.T) {
	t.Parallel()
	fixture := Load(t, "Shop.ts")
	edited := fixture
	edited.Text = strings.Replace(fixture.Text, "class Shop", "// Two lines\n// were added.\nclass Shop", 1)
	withSource := func(built Compiled, source string) string {
		return strings.Replace(built.Map, "../../assets/scripts/Shop.ts", source, 1)
	}
	for name, layout := range map[string]func(Fixture) Files{
		"3.x": func(f Fixture) Files {
			built, chunk := f.Compile(t, "generator"), "scripting/x/chunks/e0/e0f1.js"
			return Files{"assets/game/index.js": "kit.load('" + chunk + "')", chunk: built.Code + "\n//# sourceMappingURL=e0f1.js.map",
				chunk + ".map": withSource(built, "file:///Users/a/My%20Game/assets/scripts/Shop.ts")}
		},
		"2.4": func(f Fixture) Files {
			built := f.Compile(t, "tsc")
			inline := base64.StdEncoding.EncodeToString([]byte(withSource(built, "assets/scripts/Shop.ts")))
			return Script("(0, eval)(" + jsonx.Quote(built.Code+"\n//# sourceMappingURL=data:application/json;charset=utf-8;base64,"+inline) + ")")
		},
	} {
		t.Run(name, func(t *testing.T) {
			site := StandIn.Serve(t, layout(fixture))
			g := &game{Ready(t, SharedChrome(t).Open(t, site.URL+"/").Connect(t)), fixture, t, Context(t)}
			g.set(line, g.At(t, "onLoad"))
			g.set(call, "Shop.buy")
			g.stoppedAt(g.press("Canvas/Buy"), "buy")
			site.Put(layout(edited))
			g.Fixture = edited
			Must(g.Reload(g.ctx))(t)
			g.stoppedAt(g.next(), "onLoad")
			g.resume()
			Ready(t, g.Session)
			g.stoppedAt(g.press("Canvas/Buy"), "buy")
		})
	}
}

func TestAMapBehindALogin(t *testing.T) {
	t.Parallel()
	fixture := Load(t, "Shop.ts")
	site := StandIn.Serve(t, fixture.Files(t, "tsc-min"))
	site.SetGate(func(w http.ResponseWriter, r *http.Request) bool {
		http.SetCookie(w, &http.Cookie{Name: "login", Value: "yes", Path: "/", HttpOnly: true})
		if _, err := r.Cookie("login"); err != nil && strings.HasSuffix(r.URL.Path, ".map") {
			http.Error(w, "log in", http.StatusForbidden)
			return false
		}
		return true
	})
	g := &game{Ready(t, SharedChrome(t).Open(t, site.URL+"/").Connect(t)), fixture, t, Context(t)}
	Equal(t, "bound", g.set(line, g.At(t, "pay")).String(), g.At(t, "pay"))
}

func TestBreakOnPress(t *testing.T) {
	t.Parallel()
	onShop(t, func(t *testing.T, g *game) {
		for _, ref := range []string{"Buy", "Coded", "Pad"} {
			g.set(debugger.KindPress, "Canvas/"+ref)
		}
		g.running(g.press("Canvas/BuyToo"), "another button shares the handler")
		g.running(g.call("Canvas/Mgr:Shop.announce"), "no press called it")
		for ref, marker := range map[string]string{"Buy": "onBuy", "Coded": "onSale", "Pad": "touched"} {
			g.stoppedAt(g.press("Canvas/"+ref), marker)
			g.resume()
		}
		g.stoppedAt(Must(g.Press(g.ctx, "Canvas/Buy", copse.PressOptions{PressOptions: bridge.PressOptions{Real: true}}))(t).Paused, "onBuy")
		Equal(t, "listeners", Must(g.Debugger.Listeners(g.ctx, "Canvas/Buy"))(t).Items[0].String(), g.At(t, "onBuy"))
	})
}

// fingerprint lists, by identity, every property that debugging may touch.
const fingerprint = `(() => {
	const ids = (kit.ids ??= new Map()), id = (v) => typeof v === 'function' ? ids.get(v) ?? ids.set(v, ids.size).size - 1 : typeof v;
	const nodes = kit.cc.find('Canvas').children, parts = nodes.flatMap((n) => n._components);
	return [window, cc, cc.director, cc.director._nodeActivator, ...nodes, ...nodes.map((n) => n.position), ...parts, ...parts.map(Object.getPrototypeOf)]
		.map((o) => Object.entries(Object.getOwnPropertyDescriptors(o)).map(([k, d]) => [k, id(d.value), id(d.get), id(d.set), d.writable, d.enumerable, d.configurable].join()).join(' ')).join('\n')
})()`

func TestBreakOnChange(t *testing.T) {
	t.Parallel()
	onShop(t, func(t *testing.T, g *game) {
		const visible = `(() => { const shop = kit.cc.find('Canvas/Mgr').getComponent('Shop'), heir = Object.create(shop); heir.gold = -1;
			return [Object.keys(shop), Object.keys(shop.label()), JSON.stringify(shop, ['gold']), heir.gold, Object.keys(heir)] })()`
		before := Eval(t, g.Session, visible)
		g.set(change, "Canvas/Mgr:Shop.gold", debugger.Options{If: "to < from && this.gold < price * 3"})
		g.set(change, "Canvas/Gold:Label.string")
		Equal(t, "the fields behave as before", Eval(t, g.Session, visible), before)
		pause := g.stoppedAt(g.press("Canvas/Buy"), "pay")
		SameJSON(t, "a field", []any{pause.Change, pause.ConditionError}, `[{"from":100,"to":69},""]`)
		g.stoppedAt(g.step(over), "record")
		g.resume()
		SameJSON(t, "an accessor", g.stoppedAt(g.next(), "show").Change, `{"from":"100","to":"69"}`)
		g.reset()

		g.set(change, "Canvas/Gold:Node.active")
		g.set(change, "Canvas/Gold:Node.position", debugger.Options{Once: true})
		SameJSON(t, "a node", g.stoppedAt(g.call("Canvas/Mgr:Shop.close"), "hide").Change, `{"from":true,"to":false}`)
		g.resume()
		// 2.4 keeps positions in a typed array, whose writes can only be seen afterwards.
		if pause = g.next(); !pause.Change.Late {
			g.stoppedAt(pause, "move")
		}
		Equal(t, "a vector", strings.HasPrefix(string(pause.Change.To), `{"x":5,`), true)
	})
}

func TestTheGameIsLeftAsItWas(t *testing.T) {
	t.Parallel()
	fixture := Load(t, "Shop.ts")
	OnCocos(t, func(t *testing.T, host Host) {
		tab := SharedChrome(t).Open(t, host.Serve(t, fixture.Files(t, "babel")).URL+"/")
		witness := Ready(t, tab.Connect(t))
		before := Eval(t, witness, fingerprint)
		plant := func() *game {
			g := &game{tab.Connect(t), fixture, t, Context(t)}
			for _, sel := range []string{"Canvas/Mgr:Shop.gold", "Canvas/Gold:Label.string", "Canvas/Gold:Node.position", "Goblin.hp"} {
				g.set(change, sel)
			}
			g.set(call, "Goblin.update", debugger.Options{If: "this.hp < 0"})
			return g
		}
		first, second := plant(), plant()
		Equal(t, "something was planted", Eval(t, witness, fingerprint) != before, true)
		first.Close()
		second.stoppedAt(second.press("Canvas/Buy"), "pay")
		second.reset()
		second.Close()
		Must(witness.Call(second.ctx, "Canvas/Mgr:Shop.later", 0))(t) // by now the press has settled
		Equal(t, "every descriptor", Eval(t, witness, fingerprint), before)
	})
}

func TestTheFastPath(t *testing.T) {
	t.Parallel()
	onShop(t, func(t *testing.T, g *game) {
		const method = `cc.js.getClassByName('Goblin').prototype.update`
		Eval(t, g.Session, `kit.update = `+method)
		isWrapped := func() string { return Eval(t, g.Session, `kit.update !== `+method) }
		g.set(call, "Goblin.update", debugger.Options{If: "this.hp < 0 && dt >= 0"})
		Equal(t, "a condition on this and dt", isWrapped(), "true")
		Must(g.Set(g.ctx, "Canvas/Goblin[1]:Goblin.hp", -1))(t)
		for range 2 {
			Equal(t, "who", g.stoppedAt(g.next(), "update").Frames[0].Node, "Canvas/Goblin[1]")
			g.resume()
		}
		g.reset()
		Equal(t, "cleared", isWrapped(), "false")

		g.set(call, "Canvas/Goblin[2]:Goblin.update")
		Equal(t, "an instance filter", []string{g.next().Frames[0].Node, isWrapped()}, []string{"Canvas/Goblin[2]", "true"})
		g.reset()
		g.set(call, "Goblin.update", debugger.Options{If: "this.armour.left"})
		Equal(t, "a condition that throws", strings.HasPrefix(g.stoppedAt(g.next(), "update").ConditionError, "TypeError"), true)
		g.reset()
		g.set(call, "Goblin.update", debugger.Options{If: "kit.never"})
		Equal(t, "a condition on anything else", isWrapped(), "false")
		g.reset()

		Eval(t, g.Session, `{ const enemy = kit.cc.find('Canvas/Goblin').getComponent('Goblin'); enemy.node.on('poke', enemy.update, enemy) } 0`)
		g.set(call, "Goblin.update", debugger.Options{If: "dt === 99"})
		Equal(t, "a method that a listener holds", isWrapped(), "false")
		g.stoppedAt(g.run(`kit.cc.find('Canvas/Goblin').emit('poke', 99)`), "update")
	})
}

func TestExceptions(t *testing.T) {
	t.Parallel()
	onShop(t, func(t *testing.T, g *game) {
		g.set(debugger.KindException, "uncaught")
		g.running(g.call("Canvas/Mgr:Shop.recover"), "the game catches it")
		Equal(t, "in a handler", g.stoppedAt(g.press("Canvas/Fail"), "throw").Reason, "exception")
		g.resume()
		Must(g.Set(g.ctx, "Canvas/Goblin[0]:Goblin.hp", -9))(t)
		Equal(t, "one that only the engine catches", g.stoppedAt(g.next(), "undead").Exception.Preview, "Error: undead")
		g.set(debugger.KindException, "all")
		g.resume()
		g.stoppedAt(g.call("Canvas/Mgr:Shop.recover"), "throw")
	})
}

func TestTraceAndCalls(t *testing.T) {
	t.Parallel()
	onShop(t, func(t *testing.T, g *game) {
		var ran []string
		for _, each := range Must(g.Press(g.ctx, "Canvas/Buy", copse.PressOptions{Calls: true}))(t).Calls {
			ran = append(ran, each.Fn)
		}
		Equal(t, "what a press ran", ran, []string{"onBuy", "buy", "withTax", "label"})

		for _, method := range []string{"buy", "fail", "restock", "onSale"} {
			g.set(debugger.KindTrace, "Canvas/Mgr:Shop."+method)
		}
		g.running(g.press("Canvas/Buy"), "a trace does not stop")
		g.call("Canvas/Mgr:Shop.recover")
		g.call("Canvas/Mgr:Shop.restock", 2)
		g.call("Canvas/Mgr:Shop.announce")
		lines := g.output()
		Equal(t, "lines", len(lines), 4)
		for i, want := range []string{"Shop.buy(30) = 38  from onBuy " + g.At(t, "callBuy"), `Shop.fail("handled") threw Error: handled  from recover`, "Shop.restock(2)", "Shop.onSale("} {
			Equal(t, lines[i], strings.HasPrefix(lines[i], want), true)
		}
	})
}

func TestABreakpointInAWarmCallbackStops(t *testing.T) {
	t.Parallel()
	// V8 compiles warm functions in batches, which the unnamed ones fill.
	const code = `window.calls = 0;
		window.hot = () => [1, 2, 3].forEach(() => {
			calls++;
		});
		window.halt = () => {
			calls = 0;
		};
		for (let i = 0; i < 30; i++) hot();
		for (let k = 0; k < 200; k++) {
			const filler = new Function('let s=' + k + ';for(let i=0;i<40;i++)s+=i*i+s/3-i%7;return s');
			for (let i = 0; i < 60; i++) filler();
		}
		kit.scene('Main', () => {});`
	for _, isStopped := range []bool{false, true} {
		g := &game{Session: StandIn.Play(t, Script(code)), t: t, ctx: Context(t)}
		g.run("hot(), hot()")
		Equal(t, "collecting the closures", g.Tab.Call(g.ctx, "HeapProfiler.collectGarbage", nil, nil), nil)
		if isStopped {
			g.set(line, "game/index.js:6", debugger.Options{Once: true})
			g.run("halt(), hot()")
		}
		id := g.set(line, "game/index.js:3", debugger.Options{Log: "."}).ID
		if isStopped {
			g.resume()
		} else {
			g.run("halt(), hot()")
		}
		calls := Eval(t, g.Session, "calls")
		logged, _ := g.Debugger.Get(id)
		Equal(t, "the game's count and ours", []any{calls, logged.Hits}, []any{"3", 3})
	}
}
