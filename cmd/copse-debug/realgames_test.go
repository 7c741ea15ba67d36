package main_test

import (
	"cmp"
	"regexp"
	"strconv"
	"strings"
	"testing"

	. "github.com/copse-debug/copse-debug/internal/testkit"
)

// A visit is what a developer does in a real game, and what is known to come of it.
type visit struct {
	Game          string
	Width, Height int
	// Ready is there, and FadesIn opaque, once the game can be played.
	Ready, FadesIn string
	// Either Method is broken in, or File at Line. Act then leads to a stop in Fn, at Line of File.
	Method, File string
	Line         int
	Act          []string
	// Module is what a bundle without a map names in place of File.
	Fn, Module string
	// Values are expressions at the stop, and Then are commands after it, each before a part of its answer.
	Values [][2]string
	Then   [][]string
}

var visits = []visit{
	{
		Game: "g2048", Ready: "Canvas/NewGameButton", Method: "Canvas/GameBoard:TileBoard.restartGame", Act: []string{"press", "Canvas/NewGameButton"},
		Fn: "TileBoard.restartGame", Module: "TileBoard.ts", File: "index.js", Line: 9, Then: [][]string{{"find", "--name", "Cell", "/Cell[15]"}},
	},
	{
		Game: "balatro", Ready: "**/GameStartButton", Method: "GameRendererEngine._onStartClicked", Act: []string{"press", "**/GameStartButton"},
		Fn: "GameRendererEngine._onStartClicked", File: "GameRendererEngine.ts", Line: 596,
		Then: [][]string{{"wait_for", "**/JokerDraftPanel:Node.activeInHierarchy", "true"}},
	},
	{
		Game: "elevator", Width: 400, Height: 720, Ready: "GameRoot/Canvas/GameView/Start",
		Then: [][]string{{"press", "GameRoot/Canvas/GameView/Start", "--real", "deactivated"}},
	},
	{
		Game: "pigtail", Ready: "Canvas/Button", Method: "Canvas/Button:Start.toChoice", Act: []string{"press", "Canvas/Button"},
		Fn: "Start.toChoice", File: "start.ts", Line: 39,
	},
	{
		Game: "voidtear", Ready: "Canvas/Controls", Method: "Canvas:SceneManager.OpenControlWindows", Act: []string{"press", "Canvas/Controls"},
		Fn: "SceneManager.OpenControlWindows", File: "SceneManager.ts", Line: 33,
		Then: [][]string{{"press", "Canvas/ControlsWindow/button", "deactivated"}},
	},
	{
		Game: "bubbo", Ready: "text=SHOOT BUBBLES!", FadesIn: "Container[0]/Container",
		Then: [][]string{{"press", "text=SHOOT BUBBLES!", "handler(s)"}, {"wait_for", "**/gameContainer:Node.visible", "true"}},
	},
	{
		Game: "xforge", Width: 720, Height: 1280, Ready: "text=开始", File: "UIManager.ts", Line: 1316, Act: []string{"press", "text=开始"}, Fn: "(anonymous)",
		Then: [][]string{{"wait_for", "**/identity3:Node.name", `"identity3"`}, {"search", "JmRoomDataMgr", "class     JmRoomDataMgr"}},
	},
	{Game: "xforge", Width: 720, Height: 1280, Ready: "text=开始", File: "UIManager.ts", Line: 1324, Act: []string{"press", "text=开始"}, Fn: "(anonymous)"},
	{
		Game: "tiles", Width: 720, Height: 1280, Ready: "Canvas/StartLayer/startButton",
		Then: [][]string{{"press", "Canvas/StartLayer/startButton", "deactivated"}},
	},
	{
		Game: "fairygui", Width: 720, Height: 1280, Ready: "text=开始游戏", File: "wuxian_StartGame.ts", Line: 36, Act: []string{"press", "text=开始游戏", "--real"},
		Fn: "onClickStart",
	},
	{
		Game: "preview38", Width: 800, Height: 1400, Ready: "Canvas/StartScreen/button_play", File: "GameManager.ts", Line: 66,
		Act: []string{"press", "Canvas/StartScreen/button_play"}, Fn: "GameManager.onStartButton",
	},
	{
		Game: "preview24", Ready: "Canvas", File: "Board.ts", Line: 48, Act: []string{"reload"}, Fn: "Board.createBoard",
		Values: [][2]string{{"x", "0"}, {"x == config.BOARD_WIDTH - 1", "false"}},
	},
}

func (v visit) at() string { return v.File + ":" + strconv.Itoa(v.Line) }

func (v visit) breakpoint() []string {
	if v.Method != "" {
		return []string{"break_in", v.Method}
	}
	return []string{"break_at", v.at()}
}

func TestRealGamesFromEveryFrontEnd(t *testing.T) {
	for _, v := range visits {
		for name, play := range map[string]func(*testing.T){
			"shell": v.inTheShell, "terminal UI": v.inTheTUI, "editor": func(t *testing.T) { editorRuns(t, "visit", v) },
		} {
			t.Run(v.Game+"/"+name, func(t *testing.T) {
				succeeds(t, on(OpenRealGame(t, v.Game, cmp.Or(v.Width, 1280), cmp.Or(v.Height, 800)), "attach")...)
				t.Cleanup(func() { succeeds(t, "detach") })
				succeeds(t, "wait_for", v.Ready, "--timeout", "100s")
				if v.FadesIn != "" {
					succeeds(t, "wait_for", v.FadesIn+":Node.alpha", "--equals", "1")
				}
				play(t)
			})
		}
	}
}

func (v visit) inTheShell(t *testing.T) {
	if v.Act != nil {
		succeeds(t, v.breakpoint()...)
		succeeds(t, v.Act...)
		matches(t, prose(t, "wait_pause"), `^stopped in \S*`+regexp.QuoteMeta(v.Fn)+` at .*`+regexp.QuoteMeta(v.at())+`\b`)
		for _, value := range v.Values {
			Equal(t, value[0], prose(t, "eval_frame", "0", value[0]), value[1]+"\n")
		}
		succeeds(t, "clear_breakpoints")
		succeeds(t, "debug_step", "resume")
	}
	for _, then := range v.Then {
		matches(t, prose(t, then[:len(then)-1]...), regexp.QuoteMeta(then[len(then)-1]))
	}
}

func asTyped(words []string) (line string) {
	for _, word := range words {
		if strings.Contains(word, " ") {
			word = "'" + word + "'"
		}
		line += word + " "
	}
	return line
}

func (v visit) inTheTUI(t *testing.T) {
	term := startTmux(t, "240", "100", Binary(t), "ui")
	runs := func(words ...string) {
		term.do("send-keys", "-l", ":"+asTyped(words))
		term.do("send-keys", "Enter")
	}
	term.sees("RUNNING")
	if v.Act != nil {
		runs(v.breakpoint()...)
		term.sees("● 1")
		runs(v.Act...)
		term.sees(v.Fn + " " + cmp.Or(v.Module, v.at()) + " (breakpoint #1)")
		for _, value := range v.Values {
			term.do("send-keys", "-l", "w"+value[0])
			term.do("send-keys", "Enter")
			term.sees(value[0] + " = " + value[1])
		}
		succeeds(t, "clear_breakpoints")
		term.do("send-keys", "c")
		term.sees("RUNNING")
	}
	for _, then := range v.Then {
		runs(then[:len(then)-1]...)
		term.sees(then[len(then)-1])
	}
}
