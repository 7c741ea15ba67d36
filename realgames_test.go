package copse_test

import (
	"context"
	"slices"
	"strings"
	"testing"

	copse "github.com/copse-debug/copse-debug"
	"github.com/copse-debug/copse-debug/bridge"
	"github.com/copse-debug/copse-debug/debugger"
	"github.com/copse-debug/copse-debug/fault"
	. "github.com/copse-debug/copse-debug/internal/testkit"
)

func TestMain(m *testing.M) { Main(m) }

func realGame(t *testing.T, name string, width, height int) (context.Context, *copse.Session) {
	s := OpenRealGame(t, name, width, height).Connect(t)
	s.Game.ExpectBoot()
	return Context(t), s
}

// stopOn presses a button with a breakpoint set, and returns the top frame as "fn file:line".
func stopOn(t *testing.T, s *copse.Session, kind debugger.Kind, target, button string) string {
	t.Helper()
	pause := Must(s.Break(Context(t), debugger.Spec{Kind: kind, Target: target}, button))(t).Paused
	if pause == nil {
		t.Fatalf("pressing %s did not stop at %s", button, target)
	}
	return pause.Frames[0].Fn + " " + pause.Frames[0].String()
}

func carryOn(t *testing.T, s *copse.Session) {
	t.Helper()
	Must(s.Debugger.Clear(Context(t)))(t)
	Equal(t, "resuming", s.Debugger.Resume(Context(t)), nil)
}

func hasRef(nodes []bridge.Node, ref string) bool {
	return slices.ContainsFunc(nodes, func(node bridge.Node) bool { return node.Ref == ref })
}

func TestRealG2048(t *testing.T) {
	ctx, s := realGame(t, "g2048", 1280, 800)
	Equal(t, "the stop", stopOn(t, s, debugger.KindCall, "Canvas/GameBoard:TileBoard.restartGame", "Canvas/NewGameButton"),
		"TileBoard.restartGame TileBoard.ts (assets/main/index.js:9)")
	cells := Must(s.FindNodes(ctx, bridge.Query{Name: "Cell"}))(t).Items
	Equal(t, "the last of sixteen", []any{len(cells), strings.HasSuffix(cells[15].Ref, "/Cell[15]")}, []any{16, true})
}

func TestRealBalatro(t *testing.T) {
	const engine, file = "Canvas/BalatroGameRenderEngine", "assets/games/balatro/script/cocos/GameRendererEngine.ts"
	ctx, s := realGame(t, "balatro", 1280, 800)
	Equal(t, "the handler", stopOn(t, s, debugger.KindPress, engine+"/GameStartButton", engine+"/GameStartButton"),
		"GameRendererEngine._onStartClicked "+file+":596")
	carryOn(t, s)
	Must(s.Eval(ctx, "new Promise(requestAnimationFrame)"))(t)
	Equal(t, "the panel", Must(s.Node(ctx, engine+"/JokerDraftPanel"))(t).Active, true)
	Must(s.Node(ctx, `Canvas/PLACEHOLDER\:BalatroHeader`))(t)

	method := engine + ":GameRendererEngine.handleBlindSelect"
	Must(s.Debugger.Set(ctx, debugger.Spec{Kind: debugger.KindCall, Target: method, Options: debugger.Options{If: "levelIndex === 1"}}))(t)
	top := Must(s.Call(ctx, method, 1))(t).Paused.Frames[0]
	Equal(t, "a compiled async method", []string{top.Fn, top.String(), top.Locals[0].Name}, []string{"GameRendererEngine.handleBlindSelect", file + ":578", "levelIndex"})
}

func TestRealElevator(t *testing.T) {
	const start = "GameRoot/Canvas/GameView/Start"
	ctx, wide := realGame(t, "elevator", 1280, 800)
	Equal(t, "at 1280x800", Must(wide.Reachable(ctx, start))(t).Why, "off screen")
	ctx, s := realGame(t, "elevator", 400, 720)
	Equal(t, "at 400x720", Must(s.Reachable(ctx, start))(t).Reachable, bridge.Yes)
	Refused(t, Err(s.Press(ctx, start, copse.PressOptions{})), "not-a-button", "press --real")
	outcome := Must(s.Press(ctx, start, copse.PressOptions{PressOptions: bridge.PressOptions{Real: true}}))(t)
	SameJSON(t, "a real click", []any{hasRef(outcome.Changed.Deactivated, start), outcome.Drove}, `[true,["touch"]]`)
}

func TestRealPigtail(t *testing.T) {
	ctx, s := realGame(t, "pigtail", 1280, 800)
	Equal(t, "reachable", Must(s.Reachable(ctx, "Canvas/Button"))(t).Reachable, bridge.Yes)
	Equal(t, "the stop", stopOn(t, s, debugger.KindCall, "Canvas/Button:Start.toChoice", "Canvas/Button"), "Start.toChoice assets/Scripts/start.ts:39")
	Equal(t, "a step passes the closing brace", Must(s.Debugger.Step(ctx, debugger.StepOver, false))(t) == nil, true)
	Must(s.Debugger.Clear(ctx))(t)
	Must(s.Reload(ctx))(t)
	Must(s.Press(ctx, "Canvas/Button", copse.PressOptions{}))(t)
	Equal(t, "the press waits for the scene", Must(s.Scan(ctx))(t).Scene, "choice")
}

func TestRealVoidTear(t *testing.T) {
	ctx, s := realGame(t, "voidtear", 1280, 800)
	Equal(t, "a click event", hasRef(Must(s.Press(ctx, "Canvas/Controls", copse.PressOptions{}))(t).Changed.Activated, "Canvas/ControlsWindow"), true)
	closed := Must(s.Press(ctx, "Canvas/ControlsWindow/button", copse.PressOptions{PressOptions: bridge.PressOptions{Real: true}}))(t)
	Equal(t, "a real click", hasRef(closed.Changed.Deactivated, "Canvas/ControlsWindow"), true)
	stop := stopOn(t, s, debugger.KindCall, "Canvas:SceneManager.OpenControlWindows", "Canvas/Controls")
	Equal(t, stop, strings.HasPrefix(stop, "SceneManager.OpenControlWindows assets/") && strings.HasSuffix(stop, "/SceneManager.ts:33"), true)
	Refused(t, Err(s.Press(ctx, "Canvas/Controls", copse.PressOptions{})), fault.Paused)
}

func TestRealXForge(t *testing.T) {
	ctx, s := realGame(t, "xforge", 720, 1280)
	Must(s.Node(ctx, "text=开始"))(t)
	for _, line := range []string{"1316", "1324", "1325"} {
		Must(s.Debugger.Set(ctx, debugger.Spec{Kind: debugger.KindLine, Target: "UIManager.ts:" + line, Options: debugger.Options{Log: "."}}))(t)
	}
	Must(s.Press(ctx, "text=开始", copse.PressOptions{PressOptions: bridge.PressOptions{Real: true}}))(t)
	Equal(t, "a button of the page that the press has waited for", Must(s.Reachable(ctx, "**/identity3"))(t).Reachable, bridge.Yes)
	all := s.Debugger.List()
	runs := max(all[2].Hits, 1)
	for _, b := range all {
		Equal(t, b.Target, []any{strings.HasSuffix(b.String(), "/"+b.Target), b.Hits}, []any{true, runs})
	}
}

func TestRealFairyGUI(t *testing.T) {
	ctx, s := realGame(t, "fairygui", 720, 1280)
	Must(s.Node(ctx, "text=开始游戏"))(t)
	Must(s.Debugger.Set(ctx, debugger.Spec{Kind: debugger.KindLine, Target: "wuxian_StartGame.ts:36"}))(t)
	Equal(t, "its handlers", len(Must(s.Debugger.Listeners(ctx, "text=开始游戏"))(t).Items), 1)
	pause := Must(s.Press(ctx, "text=开始游戏", copse.PressOptions{PressOptions: bridge.PressOptions{Real: true}}))(t).Paused
	if pause == nil {
		t.Fatal("a real tap did not stop the game")
	}
	top := pause.Frames[0]
	Equal(t, top.Fn+" "+top.String(), strings.HasSuffix(top.Fn, "onClickStart") && strings.HasSuffix(top.String(), "/wuxian_StartGame.ts:36"), true)
	carryOn(t, s)

	// The library's own event says which buttons a real click at each one's point gets to.
	Must(s.WaitFor(ctx, "text=攻击", bridge.Wanted{}))(t)
	Eval(t, s, `void cc.find('Canvas/GRoot').on('fui_click', (event) => { window.clicked = event.target }, null, true)`)
	for _, button := range Must(s.Interactive(ctx))(t).Items {
		reach := Must(s.Reachable(ctx, button.Ref))(t)
		Must(s.Tap(ctx, reach.At.X, reach.At.Y))(t)
		id := Get(t, s, button.Ref+":Node.uuid")
		Equal(t, button.Ref, Eval(t, s, "{ let at = window.clicked; window.clicked = null; while (at && at.uuid !== "+id+") at = at.parent; !!at };"), string(reach.Reachable))
	}
}

func TestRealPreview38(t *testing.T) {
	ctx, s := realGame(t, "preview38", 800, 1400)
	Must(s.WaitFor(ctx, "Canvas/StartScreen/button_play", bridge.Wanted{}))(t)
	Equal(t, "the stop", stopOn(t, s, debugger.KindLine, "GameManager.ts:66", "Canvas/StartScreen/button_play"), "GameManager.onStartButton assets/scripts/GameManager.ts:66")
	for _, frame := range s.Debugger.Current().Frames {
		Equal(t, frame.String()+" is skipped", frame.Skipped, !strings.HasPrefix(frame.File, "assets/scripts/"))
	}
	var games []string
	for _, file := range Must(s.Sources(ctx))(t) {
		if file.Original && !file.Skipped {
			games = append(games, strings.TrimPrefix(file.File, "assets/scripts/"))
		}
	}
	slices.Sort(games)
	Equal(t, "the game's sources", games, []string{"AnimationHelper.ts", "GameManager.ts", "GameModel.ts", "GameView.ts", "PositionCalculator.ts"})
}

func TestRealPreview24(t *testing.T) {
	ctx, s := realGame(t, "preview24", 1280, 800)
	Must(s.Node(ctx, "Canvas"))(t)
	Must(s.Debugger.Set(ctx, debugger.Spec{Kind: debugger.KindLine, Target: "Board.ts:48"}))(t)
	Must(s.Reload(ctx))(t)
	pause := Must(s.WaitPause(ctx, 0))(t)
	Equal(t, "the stop", pause.Frames[0].Fn+" "+pause.Frames[0].String(), "Board.createBoard assets/scripts/Board.ts:48")
	Equal(t, "x", Must(pause.Stack().Eval(ctx, 0, "x"))(t).Preview, "0")
}
