package bridge_test

import (
	"bytes"
	"fmt"
	"image/png"
	"testing"

	copse "github.com/copse-debug/copse-debug"
	"github.com/copse-debug/copse-debug/bridge"
	"github.com/copse-debug/copse-debug/debugger"
	"github.com/copse-debug/copse-debug/fault"
	. "github.com/copse-debug/copse-debug/internal/testkit"
)

func pixiApps(t *testing.T, release PixiRelease) Files {
	return release.Build(t, LoadPixi(t, "pixi-apps.ts"), true)
}

func topRefs(t *testing.T, s *copse.Session) []string {
	return pixiRefs(Must(s.Children(Context(t), "", 0, 10))(t).Items)
}

// playsApp drives the application whose panel is at a ref. The page's log says which one each click came to.
func playsApp(t *testing.T, s *copse.Session, panel, title string) {
	t.Helper()
	ctx, button := Context(t), panel+"/Add"
	for name, options := range pixiPresses {
		outcome := Must(s.Press(ctx, button, options))(t)
		SameJSON(t, button+", "+name, []any{outcome.Fired, outcome.Unsettled, len(outcome.Changed.LabelChanged)}, `[1,"",1]`)
		for _, change := range outcome.Changed.LabelChanged {
			Equal(t, "what changed", change.Ref, panel+"/counter")
		}
	}
	reach := Must(s.Reachable(ctx, button))(t)
	SameJSON(t, button, []any{reach.Reachable, reach.OccludedBy}, `[true,""]`)
	SameJSON(t, "what a tap at its point ran", Must(s.Tap(ctx, reach.At.X, reach.At.Y))(t).Fired, `1`)
	Equal(t, "who was clicked", Eval(t, s, "log.splice(0)"), fmt.Sprintf("[%[1]q,%[1]q,%[1]q]", title))
	Equal(t, "the count", Get(t, s, panel+":Node.count"), "3")
}

func TestPixiSeveralApplications(t *testing.T) {
	t.Run("newest", func(t *testing.T) { playSeveralApplications(t, PixiRelease{}) })
	t.Run("7.4", func(t *testing.T) { playSeveralApplications(t, OlderPixis[0]) })
}

func playSeveralApplications(t *testing.T, release PixiRelease) {
	ctx, s := Context(t), PlayPixi(t, pixiApps(t, release))
	Equal(t, "the scene", topRefs(t, s), []string{"Panel", "canvas2", "canvas#map"})
	for _, node := range Must(s.Snapshot(ctx, bridge.SnapshotOptions{}))(t).Items {
		Equal(t, "a ref pasted back", Must(s.Node(ctx, node.Ref))(t).Ref, node.Ref)
	}
	for sel, want := range map[string]string{"text=Add": "Panel/Add", "**/Open": "Panel/Open", "text=Open map": "canvas#map/Panel/Open"} {
		Equal(t, sel, Must(s.Reachable(ctx, sel))(t).Ref, want)
	}
	Equal(t, "buttons", Must(s.Scan(ctx))(t).Counts.Buttons, 6)
	playsApp(t, s, "canvas2/Panel", "side")

	picture := Must(png.Decode(bytes.NewReader(Must(s.Screenshot(ctx, "canvas2/Panel/Add"))(t))))(t)
	red, green, _, _ := picture.At(75, 25).RGBA()
	SameJSON(t, "its picture", []any{picture.Bounds().Dx(), picture.Bounds().Dy(), red, green}, `[80,30,0,65535]`)

	at, picked := Must(s.Reachable(ctx, "canvas#map/Panel/Add"))(t).AtInFrame, make(chan string)
	Eval(t, s, `{ const add = addEventListener; window.armed = new Promise((done) => { window.addEventListener = (...a) => { add(...a); if (a[2]?.signal) done() } }) } 0`)
	go func() {
		node, err := s.PickNode(ctx)
		picked <- fmt.Sprint(node.Ref, " ", err)
	}()
	Eval(t, s, "armed")
	Equal(t, "clicking", s.Tab.Stroke(ctx, false, *at), nil)
	Equal(t, "clicking again at once", s.Tab.Stroke(ctx, false, *at), nil)
	Equal(t, "the pick, and the second click alone", []string{<-picked, Eval(t, s, "log.splice(0)")}, []string{"canvas#map/Panel/Add <nil>", `["map"]`})

	Must(s.Set(ctx, "Panel:Node.position", map[string]int{"x": 120, "y": 120}))(t)
	under := Must(s.Reachable(ctx, "Panel/Add"))(t)
	SameJSON(t, "under another canvas", []any{under.Reachable, under.BlockedBy}, `[false,"<canvas#map>"]`)
	Must(s.Tap(ctx, under.At.X, under.At.Y))(t)
	Equal(t, "who gets a click there", Eval(t, s, "log.splice(0)"), `["map"]`)
	Must(s.Set(ctx, "Panel:Node.position", map[string]int{"x": 0, "y": 0}))(t)
	Refused(t, Err(s.Tap(ctx, -10, 10)), fault.Unreachable, "not on the visible canvas")

	opened := Must(s.Press(ctx, "Panel/Open", copse.PressOptions{}))(t)
	Equal(t, "one that a press made", pixiRefs(opened.Changed.Appeared)[:2], []string{"canvas4", "canvas4/Panel"})
	Eval(t, s, "apps.side.destroy(true), apps.map.destroy(true)")
	Equal(t, "after two are destroyed", topRefs(t, s), []string{"Panel", "canvas4"})

	Must(s.Break(ctx, debugger.Spec{Kind: debugger.KindPress, Target: "canvas4/Panel/Add"}, ""))(t)
	Equal(t, "a stop for the main one's button", Must(s.Press(ctx, "Panel/Add", pixiPresses["real"]))(t).Paused != nil, false)
	Equal(t, "a stop for its own", Must(s.Press(ctx, "canvas4/Panel/Add", pixiPresses["real"]))(t).Paused != nil, true)
}

func TestPixiApplicationsOfTwoReleases(t *testing.T) {
	site := Serve(t, nil, pixiApps(t, PixiRelease{}))
	site.Put(Files{"foreign.js": pixiApps(t, OlderPixis[0])["game.js"]})
	s := OpenPixi(t, site.URL+"/").Connect(t)
	Equal(t, "at first", topRefs(t, s), []string{"Panel", "canvas2", "canvas#map"})
	Eval(t, s, `await import("/foreign.js"); await openForeign("old", 420, 20, 120, 100, "old")`)
	playsApp(t, s, "canvas#old/Panel", "old")

	Eval(t, s, `await openApp("late", 420, 150, 120, 100, "late")`)
	Equal(t, "a breakpoint as the first operation on a newcomer",
		Must(s.Break(Context(t), debugger.Spec{Kind: debugger.KindCall, Target: "canvas#late/Panel:Node.add"}, "canvas#late/Panel/Add"))(t).Paused != nil, true)
}
