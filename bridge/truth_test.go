package bridge_test

import (
	"io/fs"
	"regexp"
	"testing"
	"time"

	copse "github.com/copse-debug/copse-debug"
	"github.com/copse-debug/copse-debug/bridge"
	"github.com/copse-debug/copse-debug/fault"
	"github.com/copse-debug/copse-debug/internal/demo"
	. "github.com/copse-debug/copse-debug/internal/testkit"
)

func TestWhatIsReportedIsWhatTheGameDid(t *testing.T) {
	OnCocos(t, func(t *testing.T, host Host) {
		ctx, s := Context(t), host.Play(t, Script(Load(t, "truth.js").Text))
		forced := pressing(bridge.PressOptions{Real: true, Force: true})
		// clicks gives what reachable says, what the press says, and what the game noted.
		clicks := func(ref string) []any {
			reach := Must(s.Reachable(ctx, ref))(t)
			outcome := Must(s.Press(ctx, ref, forced))(t)
			return []any{reach.Reachable, outcome.Drove, outcome.TakenBy, Eval(t, s, "log.splice(0).includes('buy')")}
		}
		SameJSON(t, "under a handler that lets it pass", clicks("Canvas/Page/Buy"), `[true,["clickEvent"],"","true"]`)
		Eval(t, s, "cc.find('Canvas/Page').getComponent('Page').isLocked = true")
		Must(s.Reachable(ctx, "Canvas/Page/Buy"))(t)
		Equal(t, "what asking has run", Eval(t, s, "log"), "[]")
		SameJSON(t, "under one that stops it", clicks("Canvas/Page/Buy"), `[false,"nothing","","false"]`)
		SameJSON(t, "under another button", clicks("Canvas/Under"), `[false,"nothing","Canvas/Over","true"]`)
		Eval(t, s, "cc.find('Canvas/Over').pauseSystemEvents(true), cc.find('Canvas/Under').pauseSystemEvents(true)")
		SameJSON(t, "with events paused", clicks("Canvas/Over"), `[false,"nothing","","false"]`)
		Refused(t, Err(s.Press(ctx, "Canvas/Over", plainPress)), fault.Disabled, "paused")

		Must(s.Press(ctx, "Canvas/Board", forced))(t)
		Eval(t, s, "window.centre = touchedAt")
		Must(s.Press(ctx, "text=Attack", pressing(bridge.PressOptions{Hold: 200 * time.Millisecond})))(t)
		Equal(t, "a held press on a text", Eval(t, s, "[touchedAt < centre - 50, held > 100, (window.word = touchedAt, 0)]"), "[true,true,0]")
		at := Must(s.Reachable(ctx, "text=Attack"))(t).At
		Must(s.Tap(ctx, at.X, at.Y))(t)
		Equal(t, "a tap at the point that was given", Eval(t, s, "touchedAt === word"), "true")
		Must(s.Drag(ctx, "Canvas/Board/Word", "Canvas/Board"))(t)
		Equal(t, "a drag rests first", Eval(t, s, "firstMove > 0 && held > firstMove"), "true")

		SameJSON(t, "moved", Must(s.Press(ctx, "Canvas/move", plainPress))(t).Changed.Moved, `[{"ref":"Canvas/Pile/Card","from":"Canvas/Card"}]`)
		for _, button := range []string{"byManyFrames", "bySchedule", "byTween", "byAwait", "byPreload", "byDirector", "byStart", "byLateStart", "byNestedStart"} {
			SameJSON(t, button, Must(s.Press(ctx, "Canvas/"+button, plainPress))(t).Changed.Activated, `[{"ref":"Canvas/Panel"}]`)
			Must(s.Set(ctx, "Canvas/Panel:Node.active", false))(t)
		}

		Equal(t, "work that ended late is settled", Must(s.Press(ctx, "Canvas/bySlowTimer", pressing(bridge.PressOptions{Settle: new(time.Second)})))(t).Unsettled, "")
		Equal(t, "a loop of frames is not waited for", Must(s.Press(ctx, "Canvas/byLoop", plainPress))(t).Unsettled, "")

		gone := bridge.Wanted{Gone: true}
		Refused(t, Err(s.WaitFor(ctx, "Canvas/Page:Page.isLockt", gone)), fault.BadSelector, "isLockt")
		Refused(t, Err(s.WaitFor(ctx, "Canvas/Page:Paeg.isLocked", gone)), fault.BadSelector, "Paeg")
		Must(s.WaitFor(ctx, "Canvas/Page:Label.string", gone))(t)
	})
}

func TestAClickGetsToACard(t *testing.T) {
	OnCocos(t, func(t *testing.T, host Host) {
		ctx, s := Context(t), host.Play(t, Script(Load(t, "cards.js").Text))
		realPress := pressing(bridge.PressOptions{Real: true})

		// The engine focuses its canvas as the button comes down, which scrolls one that is partly out of view.
		Eval(t, s, "void overflow()")
		drove := Must(s.Press(ctx, "Canvas/Button", realPress))(t).Drove
		SameJSON(t, "the first click on a canvas that overflows", []any{drove, Eval(t, s, "[log.splice(0).length, scrollY]")}, `[["click"],"[1,0]"]`)
		Equal(t, "focus", Eval(t, s, "[document.activeElement === cc.game.canvas, Object.hasOwn(cc.game.canvas, 'focus')]"), "[true,false]")

		for _, ref := range []string{"Canvas/OnNode", "Canvas/OnField", "Canvas/OnSprite"} {
			at := Must(s.Reachable(ctx, ref))(t).At
			tapped := Must(s.Tap(ctx, at.X, at.Y))(t)
			SameJSON(t, "a tap on "+ref, []any{tapped.Drove, Eval(t, s, "log.splice(0).length")}, `[["touch"],"1"]`)
			pressed := Must(s.Press(ctx, ref, plainPress))(t)
			SameJSON(t, "a press on "+ref, []any{pressed.Drove, Eval(t, s, "log.splice(0).length")}, `[["touch"],"1"]`)
		}
		Equal(t, "buttons", len(Must(s.Interactive(ctx))(t).Items), 4)
		Equal(t, "listeners without the engine's", len(Must(s.Debugger.Listeners(ctx, "Canvas/OnSprite"))(t).Items), 1)

		// Down and up would fall between two of these frames.
		Eval(t, s, "void slowDown()")
		at := Must(s.Reachable(ctx, "Canvas/OnNode"))(t).At
		Must(s.Tap(ctx, at.X, at.Y))(t)
		Must(s.Press(ctx, "Canvas/OnNode", realPress))(t)
		Equal(t, "clicks that a game that polls has seen", Eval(t, s, "polled"), "2")
	})
}

func TestAMangledEngineIsWaitedFor(t *testing.T) {
	// Those of the names in the stand-in that a build of 3.8.6 with mangled properties lacks.
	private := regexp.MustCompile(`\b(_hashForTimers|timers|_runForever|_arrayTargets|_systems|_innerAction|_actions|_eventTarget|_pressed)\b`)
	files := Script(Load(t, "truth.js").Text)
	files["cocos-js/cc.js"] = private.ReplaceAllString(string(Must(fs.ReadFile(demo.Files(), "cocos-js/cc.js"))(t)), "m$$$1")
	ctx, s := Context(t), StandIn.Play(t, files)
	for _, button := range []string{"bySchedule", "byTween"} {
		pressed := Must(s.Press(ctx, "Canvas/"+button, plainPress))(t)
		SameJSON(t, button, []any{pressed.Changed.Activated, pressed.Unsettled}, `[[{"ref":"Canvas/Panel"}],""]`)
		Must(s.Set(ctx, "Canvas/Panel:Node.active", false))(t)
	}
}

func TestASlowPhoneHasStartedANodeBeforeItIsPressed(t *testing.T) {
	ctx := Context(t)
	s := Must(copse.Connect(ctx, copse.Options{URL: StandIn.Serve(t, Script(Load(t, "truth.js").Text)).URL + "/", FPS: 5, Mobile: true}))(t)
	t.Cleanup(s.Close)
	Ready(t, s)
	Equal(t, "the device", Eval(t, s, "[devicePixelRatio, screen.width, navigator.maxTouchPoints > 0, /Android.*Mobile/.test(navigator.userAgent)]"), "[2,390,true,true]")
	Eval(t, s, "void addLate()")
	SameJSON(t, "a press at once", []any{Must(s.Press(ctx, "Canvas/Late", plainPress))(t).Drove, Eval(t, s, "log")}, `[["touch"],"[\"late\"]"]`)
	Eval(t, s, "void (window.late = addLate())")
	Must(s.WaitFor(ctx, "Canvas/Late[1]", bridge.Wanted{}))(t)
	Equal(t, "after wait_for", Eval(t, s, "late.eventProcessor.hasEventListener(kit.END)"), "true")
}
