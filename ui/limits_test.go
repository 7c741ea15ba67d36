package ui

import (
	"context"
	"encoding/json"
	"fmt"
	"strings"
	"testing"

	"github.com/gdamore/tcell/v2"

	copse "github.com/copse-debug/copse-debug"
	"github.com/copse-debug/copse-debug/internal/service/ops"
	"github.com/copse-debug/copse-debug/internal/testkit"
)

func play(t *testing.T, files testkit.Files) *ops.Host {
	return connect(t, testkit.SharedChrome(t).Open(t, testkit.StandIn.Serve(t, files).URL+"/").Options())
}

func TestTextFromTheGameStaysText(t *testing.T) {
	term := open(t, play(t, testkit.Script(`
class Odd extends kit.Component {
  hit() {
    const tag = '[red]x[-]', list = ['\x1b[2J'];
    console.log('[::b]bold\x1b]0;title\x07');
    return list[0] + tag;
  }
}
kit.register('Odd', Odd);
kit.scene('[blue]', (canvas) => {
  for (const name of ['[red]', 'Item[0]', 'Twin', 'Twin', '\x1b[31mesc', '商店🙂'.repeat(20)]) kit.node(canvas, name, { label: '[green]\n' });
  kit.node(canvas, 'a/b:c', { parts: [Odd] });
});`)), 120, 40)
	screen := term.sees("Scene [blue]", `[red] "[green]\n"`, "Item[0]", "Twin[1]", `\u001b[31mesc`, "商店🙂商店", "a/b:c")
	columns := map[int]bool{}
	for row := range strings.SplitSeq(screen, "\n") {
		if left, _, found := strings.Cut(row, "│"); found {
			columns[line{{text: left}}.width()] = true
		}
	}
	testkit.Equal(t, "columns that the divider is in", len(columns), 1)

	term.opens("a/b:c", ":Odd")
	term.opens(":Odd", "hit()")
	term.chooses("hit()")
	term.types("b")
	term.runs(`call Canvas/a\/b\:c:Odd.hit`)
	term.atLine("const tag = '[red]x[-]'")
	term.types("nn")
	term.atLine("return list[0] + tag")
	screen = term.sees(`tag = "[red]x[-]"`, `[::b]bold\u001b]0;title\u0007`)
	if strings.ContainsAny(screen, "\x1b\x07") {
		t.Errorf("a control character is on the screen:\n%q", screen)
	}
}

func TestPagesThroughManyChildrenAndFollowsTheScene(t *testing.T) {
	host := play(t, testkit.Script(`kit.scene('many', (canvas) => { for (let i = 0; i < 5000; i++) kit.node(canvas, 'N' + i); });`))
	term := open(t, host, 80, 24)
	term.sees("N10")
	term.opens("… 4901 more", "N99")
	do(t, host, "eval", ops.Args{"expr": `void kit.scene('next', (canvas) => kit.node(canvas, 'Fresh'))`})
	term.sees("Scene next", "Fresh")
}

func TestScrollsAHugeMinifiedLine(t *testing.T) {
	var script strings.Builder
	script.WriteString("var total=0;")
	for i := 0; script.Len() < 5<<20; i++ {
		fmt.Fprintf(&script, "function f%d(a){total+=a*%d;return total}", i, i)
	}
	script.WriteString(`function last(n){var twice=n*2;return twice}kit.scene("big",()=>{});`)
	term := open(t, play(t, testkit.Script(script.String())), 80, 24)
	term.sees("Scene big")
	term.runs("source game/index.js --grep twice --count 1")
	term.sees("(pretty-printed)")
	term.key(tcell.KeyTab)
	term.types("b")
	term.sees("●")
	term.runs("eval last(21)")
	term.atLine("var twice")
	term.types("n")
	term.sees("twice = 42")
	term.key(tcell.KeyHome)
	term.sees("function f0(")
}

func TestShowsWhyItCannotConnect(t *testing.T) {
	chrome := testkit.Serve(t, nil, nil)
	chrome.Close()
	term := open(t, connect(t, copse.Options{BrowserURL: chrome.URL}), 80, 24)
	term.sees("NOT CONNECTED", "no-browser", "--remote-debugging-port", "r retry")
}

func TestQuitsDuringAFlood(t *testing.T) {
	term := open(t, connect(t, testkit.Demo(t).Options()), 80, 24)
	term.sees("RUNNING")
	term.runs("eval let n = 0; setInterval(() => { for (let i = 0; i < 100; i++) console.log('flood', String(n++).length, 'digits') }, 10)")
	term.sees("flood 5 digits")
	term.types("q")
	term.awaitExit()
}

// silentClient answers nothing until the test ends, whatever the context says.
type silentClient struct{ released <-chan struct{} }

func (c silentClient) Invoke(context.Context, string, json.RawMessage) json.RawMessage {
	<-c.released
	return ops.Result(nil, context.Canceled)
}

func (c silentClient) Query(ctx context.Context, op string, args json.RawMessage) json.RawMessage {
	return c.Invoke(ctx, op, args)
}
func (silentClient) Subscribe(context.Context) <-chan ops.Event { return nil }
func (silentClient) Close()                                     {}

func TestQuitsWhileTheClientHangs(t *testing.T) {
	for name, quit := range map[string]func(*terminal){
		"q":                    func(term *terminal) { term.types("q") },
		"Ctrl-C at the prompt": func(term *terminal) { term.types(":sc"); term.key(tcell.KeyCtrlC) },
		"the context ends":     func(term *terminal) { term.cancel() },
	} {
		t.Run(name, func(t *testing.T) {
			term := open(t, silentClient{t.Context().Done()}, 80, 24)
			term.runs("scan")
			term.sees("CONNECTING", ": scan")
			quit(term)
			term.awaitExit()
		})
	}
}

func TestSurvivesAnySize(t *testing.T) {
	term := open(t, stoppedInBuy(t), 80, 24)
	term.sees("price = 30")
	for _, size := range [][2]int{{1, 1}, {3, 30}, {160, 3}, {20, 8}, {250, 70}} {
		term.SetSize(size[0], size[1])
		term.key(tcell.KeyTab)
		term.await(fmt.Sprint("the size ", size), func(screen, _ string) bool { return strings.Count(screen, "\n") == size[1] })
	}
	term.sees("price = 30", "BuyBtn", "const item =")
}

func TestTheFinderOpensOneModuleOfABundleWithoutAMap(t *testing.T) {
	var bundle strings.Builder
	for _, name := range []string{"Above", "Cell", "Below"} {
		fmt.Fprintf(&bundle, `System.register("chunks:///_virtual/%[1]s.ts",[],function(e){return{execute:function(){window.in%[1]s=function(n){var of%[1]s=n*2;return of%[1]s};var pad=%[2]q}}});`,
			name, strings.Repeat("x", 600))
	}
	const loader = `window.System={register:(id,imports,declare)=>declare(()=>{}).execute()};kit.scene("big",()=>{});`
	term := open(t, play(t, testkit.Script(loader+bundle.String())), 120, 40)
	term.sees("Scene big")
	term.key(tcell.KeyCtrlP)
	term.types("Cell")
	term.sees("Cell.ts")
	term.key(tcell.KeyEnter)
	term.sees("Cell.ts (pretty-printed)", "var ofCell")
	term.loses("ofAbove")
	term.loses("ofBelow")
	term.types("/var ofCell")
	term.key(tcell.KeyEnter)
	term.isOn("1:971")
	term.types("b")
	term.sees("●")
	term.runs("eval inCell(21)")
	term.atLine("var ofCell")
}
