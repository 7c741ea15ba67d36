package debugger_test

import (
	"testing"

	. "github.com/copse-debug/copse-debug/internal/testkit"
)

func TestPauseStopsInTheGamesCodeWhereTheEngineSharesItsScript(t *testing.T) {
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
