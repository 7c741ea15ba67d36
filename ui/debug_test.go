package ui

import (
	"os"
	"strings"
	"testing"

	"github.com/gdamore/tcell/v2"

	"github.com/copse-debug/copse-debug/internal/service/ops"
	"github.com/copse-debug/copse-debug/internal/testkit"
)

// atLine waits for the arrow to be at a line that starts with this code.
func (term *terminal) atLine(code string) {
	term.t.Helper()
	term.await("the arrow at "+code, func(screen, _ string) bool {
		return strings.Contains(strings.Join(strings.Fields(screen), " "), "→ "+code)
	})
}

func stoppedInBuy(t *testing.T) *ops.Host {
	host := connect(t, testkit.Demo(t).Options())
	do(t, host, "break_in", ops.Args{"sel": "Canvas/Mgr:Shop.buy", "press": "Canvas/BuyBtn"})
	return host
}

func TestBreakFromTheTreePressAndStep(t *testing.T) {
	term := open(t, connect(t, testkit.Demo(t).Options()), 80, 24)
	term.sees("RUNNING", "BuyBtn")
	term.opens("Mgr", ":Shop")
	term.opens(":Shop", "gold = 100")
	term.chooses(" buy()")
	term.types("b")
	term.sees("#1 call Canvas/Mgr:Shop.buy", "●", "buy(price: number)")
	term.chooses("BuyBtn")
	term.types("p")
	term.sees("STOPPED", "(breakpoint #1)", "buy(price: number)", "1 Shop.onBuy", "engine frames", "price = 30", "n next", "c continue")
	term.atLine("const item =")

	// Keys that are typed ahead are all taken, in order.
	term.types("nn")
	term.key(tcell.KeyF10)
	term.atLine("if (after < 0)")
	term.sees("before = 100", "after = 70")

	term.key(tcell.KeyTab, tcell.KeyTab)
	term.sees("━ 4 Locals")
	term.opens("item", "owned = 0")
	term.types("nnn")
	term.atLine("this.refresh(`Bought")
	term.sees("owned = 1")
	term.key(tcell.KeyF11)
	term.sees("0 Shop.refresh", `message = "Bought a Sword`)
	term.types("o")
	term.sees("0 Shop.buy")
	term.key(tcell.KeyF5)
	term.sees("RUNNING", `Gold "70"`)
	term.types("q")
	term.awaitExit()
}

func TestOpensAtAStopAndChoosesFrames(t *testing.T) {
	term := open(t, stoppedInBuy(t), 200, 50)
	term.sees("STOPPED", "price = 30", "BuyBtn")
	term.key(tcell.KeyTab, tcell.KeyDown)
	term.atLine("this.buy(30)")
	term.sees("Locals Shop.onBuy")
	term.loses("price = 30")
	term.key(tcell.KeyDown, tcell.KeyEnter)
	term.sees("Button._onTouchEnded", "cc.js (pretty-printed)")
	term.key(tcell.KeyHome)
	term.atLine("const item =")
	term.sees("price = 30")
}

func TestFollowsAnotherClient(t *testing.T) {
	host := connect(t, testkit.Demo(t).Options())
	term := open(t, host, 120, 40)
	term.sees("RUNNING", "BuyBtn")
	do(t, host, "break_in", ops.Args{"sel": "Shop.buy", "press": "Canvas/BuyBtn"})
	term.sees("STOPPED", "●")
	do(t, host, "debug_step", ops.Args{"kind": "over"})
	term.atLine("const before =")
	do(t, host, "clear_breakpoints", nil)
	term.loses("●")
	do(t, host, "debug_step", ops.Args{"kind": "resume"})
	term.sees("RUNNING")
	do(t, host, "close", nil)
	term.sees("NOT CONNECTED", "r retry")
	term.types("r")
	term.sees("RUNNING", `Gold "70"`)
}

func TestTogglesALineBreakpoint(t *testing.T) {
	term := open(t, stoppedInBuy(t), 80, 24)
	term.atLine("const item =")
	term.types("jjbc")
	term.atLine("const after =")
	term.sees("(breakpoint #2)")
	term.types("b")
	term.sees("removed 1 breakpoint")
}

func TestPrompt(t *testing.T) {
	term := open(t, stoppedInBuy(t), 80, 24)
	term.sees("price = 30")
	term.runs("eval_frame 0 price * 1234")
	term.sees("37020")
	term.runs("set_variable 0 price 11")
	term.sees("price = 11")
	term.types(":")
	term.key(tcell.KeyUp, tcell.KeyUp, tcell.KeyEnter)
	term.sees("13574")
	term.runs("scna")
	term.sees(`there is no operation "scna"`)
	term.runs("get Canvas/Mgr:Shop.glod")
	term.sees("error (no-member)")
	term.runs("interactive")
	term.sees("Canvas/BuyBtn", "Canvas/ShopBtn")
	term.runs("source ShopPanel.ts")
	term.sees("Source assets/scripts/ShopPanel.ts")
	term.types("?")
	term.sees("step over", "more rows")
	term.key(tcell.KeyEnd)
	term.sees("stopped here")
}

func TestStepsThroughPigtail(t *testing.T) {
	site := testkit.Serve(t, os.DirFS(testkit.RealGame(t, "pigtail")), nil)
	term := open(t, connect(t, testkit.SharedChrome(t).Open(t, site.URL+"/").Options()), 80, 24)
	term.sees("Button button")
	term.opens("Button button", ":Start")
	term.opens(":Start", "toChoice()")
	term.chooses("toChoice()")
	term.types("bp")
	term.sees("STOPPED", "Start.toChoice start.ts:39", "39 → ")
	term.types("n")
	term.sees("start.ts:40 (step)", "40 → ")
	term.types("n")
	term.sees("RUNNING", "Scene choice")

	// The lines that define the class run once, as the page loads.
	term.runs("break_at start.ts:38")
	term.runs("reload")
	term.sees("STOPPED", "start.ts:38 (breakpoint #2)", "38 → ")
	term.types("n")
	term.sees("start.ts:42 (step)", "42 → ")
}

func TestTheLogOpensWithEarlierLines(t *testing.T) {
	host := connect(t, testkit.Demo(t).Options())
	do(t, host, "eval", ops.Args{"expr": "console.log('from', 'earlier')"})
	open(t, host, 80, 24).sees("from earlier")
}
