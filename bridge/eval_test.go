package bridge_test

import (
	"context"
	"fmt"
	"net/http"
	"strings"
	"testing"

	copse "github.com/copse-debug/copse-debug"
	"github.com/copse-debug/copse-debug/bridge"
	"github.com/copse-debug/copse-debug/debugger"
	"github.com/copse-debug/copse-debug/fault"
	"github.com/copse-debug/copse-debug/frames"
	. "github.com/copse-debug/copse-debug/internal/testkit"
)

const theShop = `kit.cc.find('Canvas/Mgr').getComponent('Shop')`

// stopInBuy stops the game in Shop.buy(30).
func stopInBuy(t *testing.T, s *copse.Session) {
	t.Helper()
	broke := Must(s.Break(Context(t), debugger.Spec{Kind: debugger.KindCall, Target: "Shop.buy"}, "Canvas/Buy"))(t)
	Equal(t, "it stopped", broke.Paused != nil, true)
}

func atStop[T any](ctx context.Context, s *copse.Session, read func(context.Context, *frames.Stop) (T, error)) (T, error) {
	return debugger.Read(ctx, s.Debugger, read)
}

func evalFrame(ctx context.Context, s *copse.Session, expression string) (frames.Variable, error) {
	return atStop(ctx, s, func(ctx context.Context, stop *frames.Stop) (frames.Variable, error) {
		return stop.Eval(ctx, 0, expression)
	})
}

// until ends at the next event of a type.
func until(t *testing.T, s *copse.Session, eventType string) context.Context {
	ctx, cancel := context.WithCancel(Context(t))
	t.Cleanup(cancel)
	t.Cleanup(s.On(func(event copse.Event) {
		if event.Type == eventType {
			cancel()
		}
	}))
	return ctx
}

func TestEvalIsAsInTheConsole(t *testing.T) {
	s := StandIn.Play(t, Script(Load(t, "shop.js").Text))
	for _, step := range [][2]string{
		{"let a = 1", `{"$type":"undefined"}`}, {"const b = 2; a + b // sum", "3"}, {"let a = 5\na", "5"},
		{"async function f() { return b }; class C {}; await f()", "2"}, {"[typeof f, typeof C];;", `["function","function"]`},
		{"if (a) 'yes'; else 'no'", `"yes"`}, {"{a: 1}", `{"a":1}`}, {"'text'", `"text"`}, {"a\n+ 1\n;[2]\n.length", "1"},
		{"var n = 0; for (let i = 0; i < 3; i++) n += await Promise.resolve(i); do n++; while (n < 5)\nn", "5"},
		{"await new Promise((r) => setTimeout(r, 1, {x: [7]})).then((v) => v)?.then((v) => v.x[0]) * 2", "14"},
		{"window.later = async () => { while (await 0); return 4 }; 0", "0"}, {"later()", "4"}, {"if (a) later()", "4"},
		{"Object.getOwnPropertyNames(document).filter((name) => /copse/.test(name)).length", "1"},
	} {
		Equal(t, step[0], Eval(t, s, step[0]), step[1])
	}
	ctx := Context(t)
	Refused(t, Err(s.Eval(ctx, "1 +")), fault.BadExpression, "end of input")
	Refused(t, Err(s.Eval(ctx, "n++, JSON.parse('{')")), fault.Threw, "SyntaxError")
	Refused(t, Err(s.Eval(ctx, "Promise.reject(new RangeError('no'))")), fault.Threw, "RangeError: no")
	Equal(t, "what threw ran once", Eval(t, s, "n"), "6")
}

func TestEndlessCodeOfTheUsersIsEnded(t *testing.T) {
	ctx, s := Context(t), StandIn.Play(t, Script(Load(t, "shop.js").Text+"; window.spin = () => { console.log(1); for (;;); }"))
	const nap = "new Promise((r) => setTimeout(r, 5))"
	Refused(t, Err(s.Eval(briefly(t), "for(;;);")), fault.Timeout)
	for _, code := range []string{
		"spin()", "await " + nap + "; spin()", "console.log(1); for (;;) await 0", nap + ".then(() => { console.log(1); while (true); })",
		"console.log(1); for (;;) { await " + nap + "; window.n = (window.n ?? 0) + 1 }",
	} {
		Refused(t, Err(s.Eval(until(t, s, "console"), code)), fault.Canceled)
		Equal(t, "after "+code, Eval(t, s, "{ const was = window.n; await "+nap+"; await "+nap+"; window.n === was };"), "true")
	}
	Equal(t, "a watch", Must(s.Watch(until(t, s, "console"), bridge.WatchOptions{Until: "spin()"}))(t).StoppedBy, "timeout")

	Must(s.Patch(ctx, "Canvas/Mgr:Shop.buy", bridge.Hooks{Before: "() => { for (;;); }"}))(t)
	Refused(t, Err(s.Press(ctx, "Canvas/Buy", plainPress)), fault.Threw, "switched off")
	Must(s.ClearPatches(ctx, ""))(t)

	stopInBuy(t, s)
	Refused(t, Err(evalFrame(briefly(t), s, "spin()")), fault.Timeout)
	Must(evalFrame(ctx, s, "price"))(t)
	Refused(t, Err(s.Game.Eval(briefly(t), "spin()")), fault.Timeout)
	Equal(t, "eval's scope in a pause", Eval(t, s, "[typeof price, typeof kit]"), `["undefined","object"]`)
	SameJSON(t, "the stop is still there", Must(evalFrame(ctx, s, "price"))(t).Value, "30")
	Equal(t, "resuming", s.Debugger.Resume(ctx), nil)
	Equal(t, "both purchases were finished", Get(t, s, "Canvas/Mgr:Shop.gold"), "40")
}

func TestEvalEndsNothingElse(t *testing.T) {
	site := StandIn.Serve(t, Script(Load(t, "shop.js").Text+`;
		const ask = () => { const request = new XMLHttpRequest(); request.open('GET', 'busy', false); request.send(); return request.status === 200 };
		window.work = () => setTimeout(() => { console.log(1); while (ask()); window.finished = true })`))
	released := make(chan struct{})
	site.SetGate(func(w http.ResponseWriter, r *http.Request) bool {
		select {
		case <-released:
			return true
		default:
			return r.URL.Path != "/busy"
		}
	})
	ctx, s := Context(t), Ready(t, SharedChrome(t).Open(t, site.URL+"/").Connect(t))
	Refused(t, Err(s.Eval(until(t, s, "console"), "work(); await new Promise(() => {})")), fault.Canceled)
	Refused(t, Err(s.Eval(briefly(t), "for(;;);")), fault.Timeout)
	close(released)
	Equal(t, "the game's own long task", Eval(t, s, "finished"), "true")

	Must(s.Break(ctx, debugger.Spec{Kind: debugger.KindCall, Target: "Shop.buy"}, ""))(t)
	Refused(t, Err(s.Game.Eval(until(t, s, "paused"), theShop+".buy(1); await 0; "+theShop+".gold = 7")), fault.Canceled)
	Equal(t, "resuming", s.Debugger.Resume(ctx), nil)
	Equal(t, "an eval that was stopped at a breakpoint", Get(t, s, "Canvas/Mgr:Shop.gold"), "7")
}

func TestHugeValuesAreCut(t *testing.T) {
	ctx, s := Context(t), StandIn.Play(t, Script(Load(t, "shop.js").Text))
	Eval(t, s, `window.huge = 'x'.repeat(3e8), window.wide = {}; for (let i = 0; i < 5e5; i++) wide['k' + i] = i;
		Object.assign(`+theShop+`, {huge, many: Array(20000).fill(huge)}), 0`)
	isCut := func(what string, size int, truncated bool) {
		t.Helper()
		Equal(t, fmt.Sprint(what, " in ", size, " bytes is cut"), truncated && size < 8<<20, true)
	}
	values := []string{"huge", "let h = huge; h", "Promise.resolve(huge)", "Array(1e4).fill(huge)", "wide", "new Uint8Array(1e8)"}
	throws := []string{"throw huge", "throw new Error(huge)", "Promise.reject(huge)"}
	for _, code := range values {
		got := Must(s.Game.Eval(ctx, code))(t)
		isCut(code, len(got.Value), got.Truncated)
	}
	for _, code := range throws {
		Refused(t, Err(s.Eval(ctx, code)), fault.Threw, "xxx…")
	}
	for _, member := range []string{"huge", "many"} {
		got := Must(s.Get(ctx, "Canvas/Mgr:Shop."+member))(t)
		isCut(member, len(got.Value), got.Truncated)
	}

	stopInBuy(t, s)
	Refused(t, Err(evalFrame(ctx, s, throws[1])), fault.Threw, "xxx…")
	for code, total := range map[string]int{"this.huge": 0, "wide": 5e5, "({huge})": 1, "this.many": 20000} {
		variable := Must(evalFrame(ctx, s, code))(t)
		isCut(code, len(variable.Value), variable.Truncated)
		inside := Must(atStop(ctx, s, func(ctx context.Context, stop *frames.Stop) (frames.Expansion, error) {
			return stop.Inspect(ctx, variable.Handle, 0, 100)
		}))(t)
		Equal(t, "the size of "+code, inside.Total, total)
		Equal(t, "its preview is short", len(inside.Preview) < 1000 && !strings.Contains(inside.Preview, strings.Repeat("x", 200)), true)
	}
}
