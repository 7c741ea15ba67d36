package debugger_test

import (
	"testing"

	. "github.com/copse-debug/copse-debug/internal/testkit"
)

func TestPauseGetsIntoALoopThatIsMostlyInTheEngine(t *testing.T) {
	t.Parallel()
	g := play(t, StandIn, "Shop.ts", "plain")
	Equal(t, "engaging", g.Debugger.Engage(g.ctx), nil)
	spinning := g.whenTold("spinning")
	g.run(`void setTimeout(() => {
		console.log('spinning');
		for (let until = Date.now() + 300; Date.now() < until; ) kit.cc.find('Canvas/Nope');
		for (kit.spinning = true; kit.spinning; );
	}, 50)`)
	g.await(spinning, "the loop")
	for range 5 {
		Equal(t, "why", Must(g.Debugger.Pause(g.ctx))(t).Reason, "pause")
		g.resume()
	}
	Must(g.Debugger.Pause(g.ctx))(t)
	g.eval(0, "void Object.defineProperty(kit, 'spinning', { get: () => false, set() {} })")
	g.resume()
}

func TestPauseStopsInTheGamesCodeWhereTheEngineSharesItsScript(t *testing.T) {
	t.Parallel()
	fixture := Fixture{Path: "src/main.ts", Text: `import { Application } from 'pixi.js';
const app = new Application();
app.init({ width: 100, height: 100 }).then(() => {
  document.body.append(app.canvas);
  app.ticker.add(() => {
    window.ready = true; // @tick
  });
});`}
	g := &game{PlayPixi(t, fixture.PixiFiles(t)), fixture, t, Context(t)}
	for range 3 {
		pause := Must(g.Debugger.Pause(g.ctx))(t)
		Equal(t, "the stop", []string{pause.Reason, pause.Frames[0].File}, []string{"pause", fixture.Path})
		g.resume()
	}
}
