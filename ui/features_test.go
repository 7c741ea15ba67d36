package ui

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/gdamore/tcell/v2"

	copse "github.com/copse-debug/copse-debug"
	"github.com/copse-debug/copse-debug/internal/demo"
	"github.com/copse-debug/copse-debug/internal/service/ops"
	"github.com/copse-debug/copse-debug/internal/testkit"
	"github.com/copse-debug/copse-debug/ui/internal/saved"
)

// answers opens a prompt with a key, and replaces its text.
func (term *terminal) answers(key, text string) {
	term.types(key)
	term.key(tcell.KeyCtrlU)
	term.types(text)
	term.key(tcell.KeyEnter)
}

func (term *terminal) isOn(text string) {
	term.t.Helper()
	term.await("the cursor on "+text, func(screen, highlighted string) bool {
		return strings.Contains(highlighted, text) && strings.Contains(screen, "q quit")
	})
}

// clicks clicks some columns to the right of where a text starts.
func (term *terminal) clicks(text string, offset int) {
	term.t.Helper()
	before, _, _ := strings.Cut(term.sees(text), text)
	x, y := line{{text: before[strings.LastIndex(before, "\n")+1:]}}.width()+offset, strings.Count(before, "\n")
	term.InjectMouse(x, y, tcell.Button1, tcell.ModNone)
	term.InjectMouse(x, y, tcell.ButtonNone, tcell.ModNone)
}

func onDemo(t *testing.T, width, height int) *terminal {
	term := open(t, connect(t, testkit.Demo(t).Options()), width, height)
	term.sees("RUNNING", "SaleBtn")
	return term
}

func TestFindsTheDemosBugAsTheReadmeSays(t *testing.T) {
	term := onDemo(t, 80, 24)
	term.chooses("SaleBtn")
	term.sees("b break on press", "p press")
	term.types("bp")
	term.sees("STOPPED", "Shop.ts:42 (breakpoint #1)", "The Copse Market", "cocos", "n next", "s into")
	term.types("nn")
	term.atLine("const price = this.salePrice")
	term.types("snn")
	term.atLine("const price = Math.round")
	screen := term.sees("fullPrice = 20", "*  discount = 0.5", "percentOff / 100;  discount: 0.5")
	if strings.Contains(screen, "*  fullPrice") {
		t.Errorf("a value of the step before is still marked:\n%s", screen)
	}
}

func TestARecordingHasWhatTheUserDidAndNotWhatThePanesAsked(t *testing.T) {
	host := connect(t, testkit.Demo(t).Options())
	term := open(t, host, 160, 40)
	term.sees("GiftBtn unreachable")
	term.chooses("SaleBtn")
	term.types("bp")
	term.sees("STOPPED", "this = ")
	var steps []string
	for _, step := range testkit.Must(ops.Do[struct {
		Steps []struct {
			Op string `json:"op"`
		} `json:"steps"`
	}](t.Context(), host, "dump_script", nil))(t).Steps {
		steps = append(steps, step.Op)
	}
	testkit.Equal(t, "the steps", strings.TrimSuffix(strings.Join(steps, " "), " press"), "set_breakpoint") // the press may not have returned yet
}

func TestSceneFindsEditsCopiesAndMarks(t *testing.T) {
	term := onDemo(t, 160, 40)
	term.sees("GiftBtn unreachable", "inactive")
	term.answers("/", "slprce")
	term.isOn("salePrice()")
	term.types("ty")
	term.sees("trace Mgr:Shop.salePrice", "copied")
	testkit.Equal(t, "the clipboard", string(term.GetClipboardData()), "Canvas/Mgr:Shop.salePrice")

	term.clicks("gold = 100", 0)
	term.types("e")
	term.sees("Set to: 100")
	term.answers("", "555")
	term.sees("gold = 555")
	term.types("w")
	term.key(tcell.KeyEnter)
	term.answers("/", "salebtn")
	term.isOn("SaleBtn")
	term.types("vp")
	term.sees("outlined", "Canvas/Mgr:Shop.gold = 535", "#1 Shop.salePrice(")
	term.opens("SaleBtn", "↳ Shop.onSale")
	term.opens("↳ Shop.onSale", "onSale() {")
}

func TestPicksANodeFromAClickInTheGame(t *testing.T) {
	host := connect(t, testkit.Demo(t).Options())
	term := open(t, host, 80, 24)
	term.sees("BuyBtn")
	term.types("P")
	term.sees("click a node")
	term.key(tcell.KeyEscape)
	term.loses("click a node")
	term.types("P")
	term.sees("click a node")
	// Nothing tells when the page has begun to listen, so the click is repeated.
	term.await("the pick", func(screen, _ string) bool {
		isPicked := strings.Contains(screen, "picked Canvas/BuyBtn")
		if !isPicked {
			host.Invoke(term.ctx, "press", ops.Args{"ref": "Canvas/BuyBtn", "real": true, "settle": 0}.JSON())
		}
		return isPicked
	})
	term.isOn("BuyBtn")
}

func TestFindsANodeBeyondTheFirstPage(t *testing.T) {
	term := open(t, play(t, testkit.Script(`kit.scene('many', (canvas) => { for (let i = 0; i < 5000; i++) kit.node(canvas, 'N' + i); });`)), 80, 24)
	term.sees("N10")
	term.answers("/", "N4321")
	term.isOn("N4321")
}

func TestOpensSearchesAndEditsBreakpoints(t *testing.T) {
	term := onDemo(t, 160, 40)
	term.answers("f", "shop")
	term.sees("Source assets/scripts/Shop.ts")
	term.answers("/", "const after")
	term.isOn("56")
	term.answers("B", "price > 99")
	term.sees("◆ 56", "Shop.ts:56 if price > 99")
	term.answers("6e", "price >")
	term.sees("bad-expression", "Shop.ts:56 if price > 99")
	term.answers("e", "")
	term.sees("● 2 Shop.ts:56")
	term.loses("◆")
	term.answers("L", "paying {price}")
	term.runs("press Canvas/BuyBtn")
	term.sees("#3 paying 30", "◆ 3 Shop.ts:56")
	term.types(" ")
	term.sees("◌ 56")
	term.types("d")
	term.loses("◌")
	term.clicks(" 61 ", 1)
	term.sees("● 61")
	term.answers("7/", "paying 3")
	term.sees("filter: paying 3 (1 line)")
	term.loses("bad-expression")
}

func TestCompletesWatchesAndAssigns(t *testing.T) {
	term := open(t, stoppedInBuy(t), 80, 24)
	term.sees("price = 30")
	term.types(":break_on_c")
	term.key(tcell.KeyTab)
	term.sees(": break_on_change")
	term.types("Canvas/Mg")
	term.key(tcell.KeyTab)
	term.sees("break_on_change Canvas/Mgr:")
	term.key(tcell.KeyTab)
	term.sees("completions", "Canvas/Mgr:Shop.")
	term.key(tcell.KeyEscape)
	term.types(":get Canvas/Mgr:Shop.sele")
	term.key(tcell.KeyTab)
	term.sees(": get Canvas/Mgr:Shop.selected")
	term.key(tcell.KeyEscape)
	term.types("wthis.items[0].pr")
	term.key(tcell.KeyTab)
	term.sees("Watch: this.items[0].price")
	term.types(" + pri")
	term.key(tcell.KeyTab)
	term.sees("+ price")
	term.key(tcell.KeyEnter)
	term.sees("price + price = 60", "Stack", "Locals")
	term.clicks("price = 30", 0)
	term.answers("e", "5")
	term.sees("price + price = 35")
	term.clicks("n next", 0)
	term.sees("Shop.ts:55 (step)")
}

func TestRemembersBetweenRunsAndAcrossALostTab(t *testing.T) {
	chrome, address := testkit.SharedChrome(t), testkit.Serve(t, demo.Files(), nil).URL+"/"
	tab := chrome.Open(t, address+"?token=secret")
	options := copse.Options{BrowserURL: chrome.URL, TabID: tab.TargetID}
	host := connect(t, options)
	term := open(t, host, 160, 40)
	term.sees("SaleBtn")
	term.runs("break_at Shop.ts:61")
	term.answers("w", "price * 2")
	term.sees("● 1 Shop.ts:61", "price * 2 =")
	term.types("q")
	term.awaitExit()
	host.Close()
	files := testkit.Must(filepath.Glob(filepath.Join(os.Getenv("COPSE_STATE_DIR"), "games", "*")))(t)
	if len(files) != 1 || strings.Contains(string(testkit.Must(os.ReadFile(files[0]))(t)), "secret") {
		t.Fatalf("want one file without the query, got %v", files)
	}

	term = open(t, connectAgain(t, options), 160, 40)
	term.sees("● 1 Shop.ts:61", "price * 2 =")
	testkit.Equal(t, "closing the tab", chrome.Session().Call(term.ctx, "Target.closeTarget", map[string]any{"targetId": tab.TargetID}, nil), nil)
	term.sees("NOT CONNECTED", "to come back")
	chrome.Open(t, address+"?token=other")
	term.sees("RUNNING", "● 1 Shop.ts:61", "BuyBtn")
	term.runs("press Canvas/BuyBtn")
	term.sees("STOPPED", "price * 2 = 60")
}

func TestLeavesAnEditorsBreakpointsToTheEditor(t *testing.T) {
	host := connect(t, testkit.Demo(t).Options())
	editor := host.Join(ops.Role{Stays: true, Owns: true})
	do(t, editor, "break_exceptions", ops.Args{"mode": "all"})
	do(t, editor, "break_in", ops.Args{"sel": "Shop.onGift"})
	term := open(t, host, 160, 40)
	term.sees("SaleBtn", "2 Shop.onGift")
	term.types("X")
	term.sees("1 exception all", "3 exception uncaught")
	term.runs("break_at Shop.ts:61")
	term.sees("● 4 Shop.ts:61")
	status := testkit.Must(host.Session().Status(term.ctx))(t)
	var targets []string
	term.await("the breakpoints to be saved", func(string, string) bool {
		_, state, _ := saved.Open(saved.GameAt(status.URL, status.Title, false))
		targets = nil
		for _, spec := range state.Breakpoints {
			targets = append(targets, spec.Target)
		}
		return slices.Contains(targets, "Shop.ts:61")
	})
	testkit.Equal(t, "what is remembered", targets, []string{"uncaught", "Shop.ts:61"})
}

func TestOffersTheTabs(t *testing.T) {
	chrome := testkit.SharedChrome(t)
	site := testkit.Serve(t, demo.Files(), nil)
	chrome.Open(t, site.URL+"/").Await(t, "window.cc")
	chrome.Open(t, site.URL+"/blank.html").Await(t, "window.cc")
	term := open(t, connect(t, copse.Options{BrowserURL: chrome.URL, Match: site.URL}), 80, 24)
	term.sees("Which tab", "Blank scene")
	term.clicks("The Copse Market", 0)
	term.sees("RUNNING", "BuyBtn")
}

func TestStopsAtADebuggerStatementAndInAnEndlessLoop(t *testing.T) {
	term := onDemo(t, 80, 24)
	term.runs("eval window.timer = setInterval(() => { debugger }, 20)")
	term.sees("STOPPED", "(debugger)")
	term.answers("=", "clearInterval(timer)")
	term.types("c")
	term.sees("RUNNING")
	term.runs("eval void setTimeout(() => { while (!window.enough); })")
	term.sees("NO ANSWER")
	term.types("i")
	term.sees("STOPPED")
	term.answers("=", "window.enough = 40 + 2")
	term.types("c")
	term.sees("RUNNING")
}

func TestOpensTheEditorAndHasNoColorWhenAsked(t *testing.T) {
	folder := t.TempDir()
	t.Setenv("NO_COLOR", "1")
	t.Setenv("VISUAL", `sh -c 'echo "$0" > `+folder+`/line; cp "$1" `+folder+`/text; exit 3'`)
	term := open(t, stoppedInBuy(t), 80, 24)
	term.atLine("const item =")
	term.types("e")
	term.sees("exit status 3")
	testkit.Equal(t, "the line", string(testkit.Must(os.ReadFile(folder+"/line"))(t)), "+54\n")
	if text := testkit.Must(os.ReadFile(folder + "/text"))(t); !strings.Contains(string(text), "class Shop") {
		t.Errorf("the editor got %q", text)
	}
	term.mu.Lock()
	defer term.mu.Unlock()
	testkit.Equal(t, "a coloured cell was drawn", term.hasColor, false)
}
