package debugger_test

import (
	"strconv"
	"testing"

	copse "github.com/copse-debug/copse-debug"
	"github.com/copse-debug/copse-debug/bridge"
	"github.com/copse-debug/copse-debug/debugger"
	. "github.com/copse-debug/copse-debug/internal/testkit"
)

func playPixi(t *testing.T) *game {
	fixture := LoadPixi(t, "pixi-shop.ts")
	return &game{PlayPixi(t, fixture.PixiFiles(t)), fixture, t, Context(t)}
}

func TestPixiBreakIn(t *testing.T) {
	t.Parallel()
	g := playPixi(t)
	Equal(t, "bound as the first operation", g.set(debugger.KindCall, "Shop:Node.buy", debugger.Options{If: "price === 30"}).Bound, true)
	pause := g.stoppedAt(g.press("Shop/buyButton"), "buy")
	Equal(t, "the frame", []any{pause.Frames[0].Fn, pause.Frames[0].Node, local(pause, "price"), pause.Frames[2].Skipped}, []any{"Shop.buy", "Shop", "30", true})
	Equal(t, "reading while stopped", Get(t, g.Session, "Shop/goldText:Node.text"), `"100"`)
	g.reset()

	g.set(debugger.KindCall, "Shop/coins[1]:Node.collect")
	g.running(g.call("Shop/coins[0]:Node.collect"), "that is another coin")
	g.stoppedAt(g.call("Shop/coins[1]:Node.collect"), "collect")
	g.reset()

	Equal(t, "before its node", g.set(debugger.KindCall, "Shop/Dropped:Node.collect").Bound, false)
	g.stoppedAt(g.call("Shop:Node.dropCoin"), "collect")
}

func TestPixiBreakOnPress(t *testing.T) {
	t.Parallel()
	g := playPixi(t)
	handlers := Must(g.Debugger.Listeners(g.ctx, "text=Buy now"))(t).Items
	if len(handlers) != 1 || handlers[0].Type != "onPress" || handlers[0].Line != g.Line(t, "onPress") {
		t.Errorf("want the game's one function behind the signal: %+v", handlers)
	}
	for _, real := range []bool{false, true} {
		press := func(ref string) *debugger.Pause {
			return Must(g.Press(g.ctx, ref, copse.PressOptions{PressOptions: bridge.PressOptions{Real: real}}))(t).Paused
		}
		g.set(debugger.KindPress, "Shop/Left")
		g.running(press("Shop/Right"), "another button shares the handler")
		g.stoppedAt(press("Shop/Left"), "steer")
		g.reset()
		g.set(debugger.KindPress, "text=Buy now")
		g.stoppedAt(press("Shop/buyButton"), "onPress")
		g.reset()
	}
}

func TestPixiBreakOnChangeAndStepFrame(t *testing.T) {
	t.Parallel()
	g := playPixi(t)
	g.set(debugger.KindChange, "Shop:Node.gold")
	SameJSON(t, "the change", g.stoppedAt(g.press("Shop/buyButton"), "buy").Change, `{"from":100,"to":70}`)
	g.reset()
	g.set(debugger.KindChange, "Shop/spinner:Node.position")
	SameJSON(t, "a point", g.call("Shop/spinner:Node.position.set", 1, 0).Change, `{"from":{"x":132,"y":0},"to":{"x":1,"y":0}}`)
	g.reset()

	g.step(debugger.StepFrame)
	frames := Must(strconv.Atoi(Get(t, g.Session, "Shop:Node.frames")))(t)
	for i := 1; i <= 3; i++ {
		g.step(debugger.StepFrame)
		Equal(t, "one update in each frame", Get(t, g.Session, "Shop:Node.frames"), strconv.Itoa(frames+i))
	}
}

func TestPixiBreakpointsSurviveAReloadAndLeaveNothing(t *testing.T) {
	t.Parallel()
	fixture := LoadPixi(t, "pixi-shop.ts")
	site := Serve(t, nil, fixture.PixiFiles(t))
	site.Put(Files{"index.html": `<script>var heard = [], hook = __PIXI_APP_INIT__ = (app) => heard.push(app)</script>` + fixture.PixiFiles(t)["index.html"]})
	tab := OpenPixi(t, site.URL+"/")
	g := &game{tab.Connect(t), fixture, t, Context(t)}
	g.set(debugger.KindCall, "Shop:Node.open")
	g.set(debugger.KindPress, "Shop/buyButton")
	Must(g.Reload(g.ctx))(t)
	g.stoppedAt(g.next(), "open")
	Eval(t, g.Session, `heard[0].stop(), setTimeout(() => heard[0].start(), 300)`) // the press comes before the first frame
	g.resume()
	g.stoppedAt(g.press("Shop/buyButton"), "onPress")
	g.Close()

	Equal(t, "the page's own hook ran and is back, and ours are gone", Eval(t, tab.Connect(t), `[heard.length, __PIXI_APP_INIT__ === hook,
		"__PIXI_RENDERER_INIT__" in window, Object.hasOwn(heard[0].renderer, "render"), /allowChildren/.test(heard[0].stage.addChild)]`), "[1,true,false,false,true]")
}
