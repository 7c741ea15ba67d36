package cdpclient_test

import (
	"fmt"
	"testing"

	copse "github.com/copse-debug/copse-debug"
	"github.com/copse-debug/copse-debug/bridge"
	"github.com/copse-debug/copse-debug/debugger"
	"github.com/copse-debug/copse-debug/internal/demo"
	. "github.com/copse-debug/copse-debug/internal/testkit"
)

// framing is a page whose iframe is offset, padded and scaled, so that a click which ignores any of that misses.
func framing(address string) string {
	return fmt.Sprintf(`<!doctype html><body style="margin:0"><iframe src=%q style="position:absolute; left:170px; top:60px;
		width:900px; height:640px; border:30px solid; padding:40px; transform:scale(.6); transform-origin:0 0"></iframe>`, address)
}

func TestGameInAnIframe(t *testing.T) {
	for name, c := range map[string]struct {
		// crossings say, from the top down, whether each iframe has another origin than its parent.
		crossings []bool
		processes int
	}{
		"same origin":                 {[]bool{false}, 1},
		"cross origin":                {[]bool{true}, 2},
		"nested cross origin":         {[]bool{true, true}, 3},
		"same origin in cross origin": {[]bool{true, false}, 2},
		"cross origin in same origin": {[]bool{false, true}, 2},
	} {
		t.Run(name, func(t *testing.T) {
			ctx, site := Context(t), Serve(t, demo.Files(), nil)
			origin, other := site.URL, site.OtherOrigin()
			for depth, crosses := range c.crossings {
				if crosses {
					origin, other = other, origin
				}
				inner := fmt.Sprintf("%s/%d.html", origin, depth+1)
				if depth+1 == len(c.crossings) {
					inner = origin + "/"
				}
				site.Put(Files{fmt.Sprintf("%d.html", depth): framing(inner)})
			}
			tab := SharedChrome(t).Open(t, site.URL+"/0.html")
			awaitLoad(t, tab.Tab)
			s := tab.Connect(t)
			s.Tab.AwaitFrames(ctx) // an attach does not wait long for them
			Equal(t, "the sessions", len(s.Tab.Sessions()), c.processes)
			engine, _, err := bridge.Probe("auto")(ctx, s.Tab)
			Equal(t, fmt.Sprint("the probe: ", err), engine, "cocos")

			// Chrome routes input between processes by what was last drawn.
			Eval(t, s, `new Promise((drawn) => requestAnimationFrame(() => requestAnimationFrame(drawn)))`)
			Must(s.Tab.Page.CaptureScreenshot(ctx, nil))(t)
			Must(s.Press(ctx, "Canvas/BuyBtn", copse.PressOptions{PressOptions: bridge.PressOptions{Real: true}}))(t)
			Equal(t, "gold after a real click", Get(t, s, "Canvas/Mgr:Shop.gold"), "70")

			id := Must(s.Break(ctx, debugger.Spec{Kind: debugger.KindCall, Target: "Canvas/Mgr:Shop.buy"}, ""))(t).Breakpoint.ID
			reloadGameFrame(t, s)
			Must(s.Debugger.AwaitBinding(ctx, id, func(b debugger.Breakpoint) bool { return b.Bound }))(t)
			Equal(t, "gold in the new document", Get(t, s, "Canvas/Mgr:Shop.gold"), "100")
			paused := Must(s.Press(ctx, "Canvas/BuyBtn", copse.PressOptions{}))(t).Paused
			if paused == nil {
				t.Fatal("the breakpoint did not survive the iframe's reload")
			}
			Equal(t, "the stop", paused.Frames[0].Fn+" "+paused.Frames[0].File, "Shop.buy assets/scripts/Shop.ts")

			s.Close()
			Equal(t, "gold once the game is let go", Get(t, tab.Connect(t), "Canvas/Mgr:Shop.gold"), "70")
		})
	}
}

// reloadGameFrame returns when the frame's new document has a scene.
func reloadGameFrame(t *testing.T, s *copse.Session) {
	ctx := Context(t)
	old := Must(s.Game.Find(ctx))(t)
	old.Session.Post("Runtime.evaluate", map[string]any{"contextId": old.ID, "expression": "location.reload()"})
	select {
	case <-old.Life().Done():
	case <-ctx.Done():
		t.Fatal("the frame did not reload")
	}
	s.Game.ExpectBoot()
	Get(t, s, "Canvas:Node.active")
}
