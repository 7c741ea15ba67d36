package clock_test

import (
	"bytes"
	"fmt"
	"image"
	"image/png"
	"strconv"
	"testing"
	"time"

	copse "github.com/copse-debug/copse-debug"
	"github.com/copse-debug/copse-debug/bridge"
	"github.com/copse-debug/copse-debug/debugger"
	"github.com/copse-debug/copse-debug/fault"
	"github.com/copse-debug/copse-debug/internal/demo"
	. "github.com/copse-debug/copse-debug/internal/testkit"
)

// A game is the meadow or the pond, with the selectors of what both have.
type game struct {
	site                *Site
	field, plant, count string
	viewport            string
}

func meadow(t *testing.T, host Host) game {
	site := host.Serve(t, Script(Load(t, "meadow.js").Text))
	g := game{site, "Canvas/Field:Meadow", "Canvas/Plant", "Canvas/Count", "320x300"}
	if host == Cocos24 {
		g.viewport = "1300x820" // its page has a canvas of a fixed size
	}
	return g
}

func pond(t *testing.T) game {
	var dot bytes.Buffer
	Equal(t, "encoding", png.Encode(&dot, &image.Gray{Pix: []byte{200}, Stride: 1, Rect: image.Rect(0, 0, 1, 1)}), nil)
	files := Load(t, "pond.ts").PixiDevFiles(t)
	files["dot.png"] = dot.String()
	return game{Serve(t, nil, files), "Field:Pond", "Field/Plant", "Field/Count", "320x300"}
}

func onEachEngine(t *testing.T, test func(*testing.T, game)) {
	OnCocos(t, func(t *testing.T, host Host) { test(t, meadow(t, host)) })
	t.Run("pixi", func(t *testing.T) { test(t, pond(t)) })
}

func (g game) launch(t *testing.T, seed *int) *copse.Session {
	return Ready(t, Launch(t, copse.Options{URL: g.site.URL + "/", Seed: seed, Viewport: g.viewport}))
}

func (g game) frames(t *testing.T, s *copse.Session) int {
	return Must(strconv.Atoi(Get(t, s, g.field+".frames")))(t)
}

func TestTheSameSeedAndInputGiveTheSameScenes(t *testing.T) {
	onEachEngine(t, func(t *testing.T, g game) {
		g.site.AddSums(t)
		g.site.Delay(20 * time.Millisecond)
		play := func(seed int, before func(*copse.Session)) []int {
			s := g.launch(t, &seed)
			defer s.Close()
			before(s)
			sums := PlayAtRandom(t, s, 600)
			Equal(t, "what is uncontrolled", s.Timing(Context(t)).Uncontrolled, nil)
			return sums
		}
		leaveAlone := func(*copse.Session) {}
		ask := func(s *copse.Session) {
			ctx := Context(t)
			Must(s.Snapshot(ctx, bridge.SnapshotOptions{}))(t)
			Must(s.Screenshot(ctx, ""))(t)
			Equal(t, "is drawn", Must(s.VisualCheck(ctx, g.count))(t).Drawn, true)
			Must(s.Doctor(ctx))(t)
			Must(s.Debugger.Set(ctx, debugger.Spec{Kind: debugger.KindTrace, Target: g.field + ".plant"}))(t)
		}
		first := play(1, leaveAlone)
		Equal(t, "the frame at which a run with questions differs", FirstDifference(first, play(1, ask)), -1)
		if FirstDifference(first, play(2, leaveAlone)) < 0 {
			t.Error("another seed gives the same game")
		}
	})
}

func TestAGameInAFrameIsRepeatable(t *testing.T) {
	site := Serve(t, demo.Files(), nil)
	site.AddSums(t)
	site.Put(Files{
		"lobby.html": `<body style=margin:0><script>setTimeout(() => document.body.innerHTML = '<iframe style="border:0;width:320px;height:300px" src="` + site.OtherOrigin() + `/"></iframe>', 700)</script>`,
	})
	site.Delay(20 * time.Millisecond)
	play := func() []int {
		return PlayAtRandom(t, Launch(t, copse.Options{URL: site.URL + "/lobby.html", Seed: new(1), Viewport: "320x300"}), 300)
	}
	Equal(t, "the frame at which they differ", FirstDifference(play(), play()), -1)
}

func TestTimePassesOnlyWhenAskedTo(t *testing.T) {
	onEachEngine(t, func(t *testing.T, g game) {
		ctx, s := Context(t), g.launch(t, new(1))
		before, frames := *Must(s.Status(ctx))(t).Time, g.frames(t, s)
		after := Must(s.Advance(ctx, bridge.Span{Time: 10 * time.Second}))(t).Time
		Equal(t, "the clock's frames, the game's, and the milliseconds",
			[]int{after.Frame - before.Frame, g.frames(t, s) - frames, int(after.GameTime - before.GameTime + 0.5)}, []int{600, 600, 10_000})

		picture := Must(s.Screenshot(ctx, g.count))(t)
		pressed := Must(s.Press(ctx, g.plant, copse.PressOptions{}))(t)
		Equal(t, "the press has waited for its timers", len(pressed.Changed.LabelChanged), 1)
		if bytes.Equal(picture, Must(s.Screenshot(ctx, g.count))(t)) {
			t.Error("the picture is that of an earlier frame")
		}
		watched := Must(s.Watch(ctx, bridge.WatchOptions{Selectors: []string{g.field + ".frames"}, Duration: time.Second}))(t)
		Equal(t, "a second's samples", len(watched.Items), 61)
	})
}

func TestTimeStandsStillAtABreakpoint(t *testing.T) {
	g, source := meadow(t, StandIn), Load(t, "meadow.js")
	ctx, s := Context(t), g.launch(t, new(1))
	start := s.Timing(ctx).Frame
	Must(s.Debugger.Set(ctx, debugger.Spec{Kind: debugger.KindCall, Target: g.field + ".update", Options: debugger.Options{Once: true, If: "this.frames === " + strconv.Itoa(g.frames(t, s)+99)}}))(t)
	pause := Must(s.Advance(ctx, bridge.Span{Frames: 300}))(t).Paused
	Equal(t, "the frame of the stop", pause.Frame, start+100)
	Equal(t, "after a step", Must(s.Debugger.Step(ctx, debugger.StepOver, false))(t).Time, pause.Time)
	Equal(t, "after a frame's step", Must(s.Debugger.Step(ctx, debugger.StepFrame, false))(t).Frame, start+101)
	Equal(t, "resuming", []error{s.Debugger.Resume(ctx), s.AwaitActions(ctx)}, []error{nil, nil})
	Equal(t, "where the advance ends, and the longest frame", []any{s.Timing(ctx).Frame, Eval(t, s, "cc.find('Canvas/Field').getComponent('Meadow').longest < 0.017")}, []any{start + 300, "true"})

	Must(s.Debugger.Set(ctx, debugger.Spec{Kind: debugger.KindLine, Target: "index.js:" + strconv.Itoa(source.Line(t, "await"))}))(t)
	pause = Must(s.Call(ctx, g.field+".ripen"))(t).Paused
	later := Must(s.Debugger.Step(ctx, debugger.StepOver, false))(t)
	Equal(t, "a step over a long await", []int{later.Frames[0].Line, int(later.GameTime - pause.GameTime + 0.5)}, []int{source.Line(t, "ripe"), 90_000})
}

func TestAPromiseOfTheGamesIsGivenTime(t *testing.T) {
	g := meadow(t, StandIn)
	ctx, s := Context(t), g.launch(t, new(1))
	start := s.Timing(ctx).Frame
	Equal(t, "an eval's frames", Must(s.Eval(ctx, "new Promise((resolve) => setTimeout(resolve, 1000))"))(t).Frame-start, 60)
	Equal(t, "a plain eval's", Must(s.Eval(ctx, "Promise.resolve(1)"))(t).Frame-start, 60)
	Equal(t, "an await's", Must(s.Eval(ctx, "await new Promise((resolve) => setTimeout(resolve, 500)); 1"))(t).Frame-start, 90)
	Must(s.Call(ctx, g.field+".ripen"))(t)
	Equal(t, "after the call", Get(t, s, g.field+".isRipe"), "true")
}

func TestAHeldGameMovesOnlyByAdvance(t *testing.T) {
	onEachEngine(t, func(t *testing.T, g game) {
		for _, seed := range []*int{nil, new(1)} {
			ctx, s := Context(t), g.launch(t, seed)
			endPace := s.KeepPace()
			Equal(t, "at first", Must(s.Hold(ctx, bridge.HoldOptions{Sel: g.field + ".plant"}))(t).Armed, true)
			pressed := Must(s.Press(ctx, g.plant, copse.PressOptions{}))(t)
			Equal(t, "after the call", []bool{pressed.Held, Must(s.HoldStatus(ctx))(t).Held}, []bool{true, true})

			held := g.frames(t, s)
			Equal(t, "sleeping", s.Sleep(ctx, 100*time.Millisecond), nil)
			Equal(t, "is drawn", Must(s.VisualCheck(ctx, g.count))(t).Drawn, true)
			Must(s.Advance(ctx, bridge.Span{Frames: 3}))(t)
			Equal(t, "sleeping", s.Sleep(ctx, 100*time.Millisecond), nil)
			Equal(t, fmt.Sprint("the frames, with the seed ", seed), g.frames(t, s)-held, 3)

			Equal(t, "released", Must(s.Release(ctx))(t).WasHeld, true)
			Must(s.Hold(ctx, bridge.HoldOptions{For: 50 * time.Millisecond}))(t)
			endPace()
			Must(s.Watch(ctx, bridge.WatchOptions{Selectors: []string{g.field + ".frames"}, Until: "false", Duration: 200 * time.Millisecond}))(t)
			for g.frames(t, s) < held+10 {
				Equal(t, "a frame", s.NextFrame(ctx), nil)
			}
			s.Close()
		}
	})
}

func TestAPopUpLeavesTheGameAsItWas(t *testing.T) {
	g := meadow(t, StandIn)
	ctx, s := Context(t), g.launch(t, new(1))
	Must(s.Eval(ctx, "addEventListener('mouseup', () => open('blank.html'), { once: true, capture: true })"))(t)
	for range 2 {
		pressed := Must(s.Press(ctx, g.plant, copse.PressOptions{PressOptions: bridge.PressOptions{Real: true}}))(t)
		Equal(t, "driven, hidden, uncontrolled", []any{len(pressed.Drove) > 0, pressed.Hidden, len(pressed.Uncontrolled)}, []any{true, false, 0})
		Must(s.Drag(ctx, "10,10", "50,50"))(t)
		Must(s.Screenshot(ctx, ""))(t)
	}
}

func TestLeavingEndsAHold(t *testing.T) {
	tab := Demo(t)
	s := tab.Connect(t)
	Must(s.Hold(Context(t), bridge.HoldOptions{}))(t)
	held := Eval(t, s, "cc.director.getTotalFrames()")
	s.Close()
	tab.Await(t, "cc.director.getTotalFrames() > "+held)
}

func TestASeedThatCannotBeUsedIsRefused(t *testing.T) {
	Refused(t, Err(copse.Connect(Context(t), copse.Options{Seed: new(1)})), fault.Usage, "--seed", "tab of your own")
	Refused(t, Err(copse.Connect(Context(t), copse.Options{Demo: true, Seed: new(-1)})), fault.Usage, "-1 is no seed")
}
