package main_test

import (
	"io/fs"
	"os"
	"strings"
	"testing"

	. "github.com/copse-debug/copse-debug/internal/testkit"
)

func checkStopInBuy(t *testing.T, r result) {
	t.Helper()
	if r.Paused == nil {
		t.Fatalf("no stop: %+v", r)
	}
	source := string(Must(fs.ReadFile(os.DirFS(Root()), "demo/game/assets/scripts/Shop.ts"))(t))
	above, _, _ := strings.Cut(source, "  buy(price")
	top := r.Paused.Frames[0]
	node, _, _ := strings.Cut(top.Node, ":")
	Equal(t, "the frame", []string{top.Fn, top.File, node}, []string{"Shop.buy", "assets/scripts/Shop.ts", "Canvas/Mgr"})
	Equal(t, "the first line of the body", top.Line, strings.Count(above, "\n")+2)
	Equal(t, "the caller", r.Paused.Frames[1].Fn, "Shop.onBuy")
	Equal(t, "the breakpoint is bound", r.Breakpoint.Bound, true)
	locals := map[string]string{}
	for _, local := range top.Locals {
		locals[local.Name] = local.Preview
	}
	Equal(t, "price", locals["price"], "30")
}

func TestBreakInOnTheDemo(t *testing.T) {
	r := succeeds(t, "break_in", buy, "--press", buyBtn, "--eval", "this.gold", "--demo")
	checkStopInBuy(t, r)
	SameJSON(t, "evals", r.Evals, `[{"expr":"this.gold","value":100}]`)
}

func TestBreakInOnTheUsersTab(t *testing.T) {
	tab := Demo(t)
	checkStopInBuy(t, succeeds(t, on(tab, "break-in", buy, "--press", buyBtn)...))
	runsFrames(t, tab)
	SameJSON(t, "the purchase went through", succeeds(t, on(tab, "get", "Canvas/Gold:Label.string")...).Value, `"70"`)
	Equal(t, "a later press is not stopped", succeeds(t, on(tab, "press", buyBtn)...).Paused == nil, true)
}

func TestCountPrintsEachHit(t *testing.T) {
	tab := Demo(t)
	c := start(t, on(tab, "break_in", buy, "--count", "2", "--eval", "this.gold")...)
	c.awaitNotice(t, "Shop.ts")
	play(tab, "shop.onBuy(); shop.onBuy(); shop.onBuy()")
	for _, want := range []string{"100", "70"} {
		r := c.next(t)
		checkStopInBuy(t, r)
		SameJSON(t, "evals", r.Evals, `[{"expr":"this.gold","value":`+want+`}]`)
	}
	c.exits(t, 0)
	runsFrames(t, tab)
	SameJSON(t, "gold", succeeds(t, on(tab, "get", gold)...).Value, "10")
}

// play runs code with the demo's `shop`, as a person's click would, and does not wait for it.
func play(tab Tab, code string) {
	const shop = `cc.director.getScene().getChildByName("Canvas").getChildByName("Mgr").getComponent("Shop")`
	tab.Post("Runtime.evaluate", map[string]string{"expression": "setTimeout(shop => {" + code + "}, 0, " + shop + ")"})
}
