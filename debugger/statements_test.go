package debugger_test

import (
	"testing"

	"github.com/copse-debug/copse-debug/debugger"
	. "github.com/copse-debug/copse-debug/internal/testkit"
)

// traps are how live games keep debuggers out.
var traps = map[string]string{
	"an interval":        `setInterval(function(){debugger}, 20)`,
	"made functions":     `setInterval(() => (function(){}).constructor('debugger')(), 20)`,
	"a script each time": `setInterval(() => eval('debugger;' + Math.random()), 20)`,
	"a recursion":        `setInterval(() => (function deeper(n) { (function(){}).constructor('debugger').call(); n && deeper(n - 1) })(1000), 1000)`,
}

func TestAStatementThatRepeatsDoesNotHoldTheGame(t *testing.T) {
	t.Parallel()
	for name, trap := range traps {
		t.Run(name, func(t *testing.T) {
			g := play(t, StandIn, "Shop.ts", "plain")
			named := g.whenTold("over and over")
			Eval(t, g.Session, trap)
			g.set(debugger.KindTrace, "Shop.withTax")
			g.await(named, "the notice")
			g.runsFrames(3)
			g.stoppedAt(Must(g.Break(g.ctx, debugger.Spec{Kind: call, Target: "Shop.buy"}, "Canvas/Buy"))(t).Paused, "buy")
			g.stoppedAt(g.step(over), "pay")
		})
	}
}

func TestAWatcherSeesAStatementUntilItRepeats(t *testing.T) {
	t.Parallel()
	g := play(t, StandIn, "Shop.ts", "plain")
	named := g.whenTold("over and over")
	Equal(t, "engaging", g.Debugger.Engage(g.ctx), nil)
	defer g.Debugger.WatchStatements()()
	g.run(traps["an interval"])
	for range 2 {
		Equal(t, "why", g.next().Reason, "debugger")
		g.resume()
	}
	g.await(named, "the notice")
	g.run(`kit.cc.find('Canvas/Coded').on('click', function own() { debugger }), 0`)
	for range 5 {
		Equal(t, "a handler's own stops each time", g.press("Canvas/Coded").Frames[0].Fn, "own")
		g.resume()
	}
}

func TestAPressGetsPastAStatementThatComesFirst(t *testing.T) {
	t.Parallel()
	g := play(t, StandIn, "Shop.ts", "plain")
	pending := g.whenTold("pending")
	go func() {
		<-pending
		_, _ = g.Game.Eval(g.ctx, `void setTimeout(() => { debugger; kit.node(kit.cc.find('Canvas'), 'Late', { parts: [kit.cc.js.getClassByName('Goblin')] }) })`)
	}()
	broke := Must(g.Break(g.ctx, debugger.Spec{Kind: call, Target: "Canvas/Late:Goblin.addComponent"}, "Canvas/Buy"))(t)
	Equal(t, "the gold", []any{broke.Paused == nil, Get(t, g.Session, "Canvas/Mgr:Shop.gold")}, []any{true, "69"})
}

func TestAStatementThatAnotherDebuggerIsAtIsLeftToIt(t *testing.T) {
	t.Parallel()
	fixture := Load(t, "Shop.ts")
	tab := SharedChrome(t).Open(t, StandIn.Serve(t, fixture.Files(t, "plain")).URL+"/")
	first := &game{Ready(t, tab.Connect(t)), fixture, t, Context(t)}
	first.set(call, "Shop.buy")
	pause := first.run(`new Promise((done) => setTimeout(() => { debugger; done() }))`)
	second := tab.Connect(t)
	Must(second.Sources(first.ctx))(t)
	Equal(t, "both see it", []any{Must(second.Debugger.Stopped(first.ctx))(t).Reason, first.Debugger.Current() == pause}, []any{"debugger", true})
}

func TestASuspendedDebuggerStopsNothing(t *testing.T) {
	t.Parallel()
	g := play(t, StandIn, "Shop.ts", "babel-min")
	g.set(call, "Shop.buy")
	g.set(line, g.At(t, "record"))
	g.set(change, "Canvas/Mgr:Shop.gold")
	g.stoppedAt(g.press("Canvas/Buy"), "buy")
	restore := Must(g.Debugger.Suspend(g.ctx))(t)
	Equal(t, "two purchases", Eval(t, g.Session, `new Promise((done) => setTimeout(() => done(`+shopCode+`.buy(30))))`), "38")
	restore()
	g.stoppedAt(g.press("Canvas/Buy"), "buy")
	for _, marker := range []string{"pay", "record"} {
		g.resume()
		g.stoppedAt(g.next(), marker)
	}
}
