//go:build unix

package main_test

import (
	"context"
	"strings"
	"testing"

	copse "github.com/copse-debug/copse-debug"
	"github.com/copse-debug/copse-debug/bridge"
	"github.com/copse-debug/copse-debug/debugger"
	"github.com/copse-debug/copse-debug/fault"
	"github.com/copse-debug/copse-debug/internal/service/ops"
	"github.com/copse-debug/copse-debug/internal/service/share"
	. "github.com/copse-debug/copse-debug/internal/testkit"
)

var (
	asAgent  = share.Greeting{Role: ops.Role{Stays: true}}
	asEditor = share.Greeting{Role: ops.Role{Stays: true, Owns: true}}
)

func invokes(t *testing.T, client ops.Client, line string) {
	t.Helper()
	op, args, err := ops.ParseLine(line)
	Equal(t, line, err, nil)
	Must(ops.Do[struct{}](Context(t), client, op.Name, args))(t)
}

func breakpointTargets(t *testing.T, client ops.Client) (targets []string) {
	for _, b := range Must(ops.Do[bridge.List[debugger.Breakpoint]](Context(t), client, "breakpoints", nil))(t).Items {
		targets = append(targets, b.Target)
	}
	return targets
}

func TestAClientChangesOnlyItsOwnExceptionFilter(t *testing.T) {
	shell := hold(t, share.DefaultName, Demo(t).Flags()...)
	editor := join(t, share.DefaultName, asEditor)
	invokes(t, editor, "break_exceptions uncaught")
	succeeds(t, "break_exceptions", "none")
	Equal(t, "after the shell's none", breakpointTargets(t, shell), []string{"uncaught"})
	succeeds(t, "break_exceptions", "all")
	succeeds(t, "break_exceptions", "none")
	Equal(t, "after the shell's all and none", breakpointTargets(t, shell), []string{"uncaught"})
	succeeds(t, "break_exceptions", "all")
	invokes(t, editor, "break_exceptions none")
	invokes(t, editor, "break_exceptions none")
	Equal(t, "after the editor's none", breakpointTargets(t, shell), []string{"all"})
}

func TestARestoredBreakpointOutlivesAnotherClientsTwin(t *testing.T) {
	shell := hold(t, share.DefaultName, Demo(t).Flags()...)
	editor := join(t, share.DefaultName, asEditor)
	invokes(t, editor, "break_in Shop.buy")
	succeeds(t, "restore_breakpoints", `[{"kind":"call","target":"Shop.buy"}]`)
	editor.Close()
	Equal(t, "the breakpoints", breakpointTargets(t, shell), []string{"Shop.buy"})
}

func TestCountCountsOnlyItsOwnBreakpoint(t *testing.T) {
	tab := Demo(t)
	hold(t, share.DefaultName, tab.Flags()...)
	succeeds(t, "trace", "Shop.onGift")
	succeeds(t, "break_in", "Shop.onGift", "--log", "a gift")
	for _, args := range [][]string{{"trace", buy}, {"break_in", buy, "--log", "buy"}, {"break_in", buy}} {
		c := start(t, append(args, "--count", "1")...)
		c.awaitNotice(t, "Shop.ts")
		play(tab, "shop.onGift(); shop.onGift(); shop.onBuy()")
		if line := Must(c.stdout.ReadString('\n'))(t); !strings.Contains(line, "buy") || strings.Contains(line, `"text":"a gift"`) {
			t.Errorf("%q printed %s", args, line)
		}
		c.exits(t, 0)
	}
}

func TestCountLeavesAnotherClientsStopAlone(t *testing.T) {
	tab := Demo(t)
	hold(t, share.DefaultName, tab.Flags()...)
	succeeds(t, "break_in", buy)
	for _, args := range [][]string{{"trace", "Shop.onGift"}, {"break_in", buy}} {
		c := start(t, append(args, "--count", "1")...)
		c.awaitNotice(t, "Shop.ts")
		play(tab, "shop.onGift(); shop.onBuy()")
		succeeds(t, "wait_pause")
		Must(c.stdout.ReadString('\n'))(t)
		c.exits(t, 0)
		Equal(t, "stopped after "+args[0], succeeds(t, "status").Paused != nil, true)
		succeeds(t, "debug_step", "resume")
	}
}

func TestTwoCountsOnOneMethodBothSeeEveryHit(t *testing.T) {
	tab := Demo(t)
	hold(t, share.DefaultName, tab.Flags()...)
	var both []command
	for range 2 {
		c := start(t, "break_in", buy, "--count", "3", "--eval", "this.gold")
		c.awaitNotice(t, "Shop.ts")
		both = append(both, c)
	}
	play(tab, "shop.onBuy(); shop.onBuy(); shop.onBuy()")
	for _, c := range both {
		for _, want := range []string{"100", "70", "40"} {
			SameJSON(t, "the value at a hit", c.next(t).Evals[0].Value, want)
		}
		c.exits(t, 0)
	}
	runsFrames(t, tab)
}

func TestCountEndsWhenTheAttachMovesToAnotherTab(t *testing.T) {
	hold(t, share.DefaultName, Demo(t).Flags()...)
	c := start(t, "trace", buy, "--count", "1", "--timeout", "20s")
	c.awaitNotice(t, "Shop.ts")
	succeeds(t, on(Demo(t), "attach")...)
	r := c.next(t)
	Refused(t, &r.Error, fault.NoTab, "another tab")
	c.exits(t, 3)
}

func TestAClientsWaitForBootIsItsOwn(t *testing.T) {
	tab := Demo(t)
	hold(t, share.DefaultName, tab.Flags()...)
	agent, other := join(t, share.DefaultName, asAgent), join(t, share.DefaultName, asAgent)
	events, othersEvents := agent.Subscribe(Context(t)), other.Subscribe(Context(t))
	invokes(t, agent, "reload")
	missed, cancel := context.WithTimeout(Context(t), Patience/4)
	defer cancel()
	Refused(t, Err(ops.Do[struct{}](missed, other, "get", ops.Args{"sel": "Canvas/Nope:Shop.gold", "timeout": 0})), fault.NotFound)
	invokes(t, other, "get "+gold)
	succeeds(t, "get", gold)
	Equal(t, "completing", len(ops.Complete(Context(t), agent, ops.Param{Complete: "member"}, "Canvas/Mgr:S")) > 0, true)

	go func() {
		for event := range events {
			if event.Type == "notice" {
				play(tab, `shop.node.name = "Late"; console.log("renamed")`)
				return
			}
		}
	}()
	SameJSON(t, "gold", Must(ops.Do[copse.Outcome](Context(t), agent, "get", ops.Args{"sel": "Canvas/Late:Shop.gold"}))(t).Value.Value, "100")
	for event := range othersEvents {
		if event.Type == "notice" {
			t.Errorf("another client was told: %s", event.Text)
		}
		if event.Text == "renamed" {
			break
		}
	}
}

func TestANoticeJustBeforeTheResultIsPrinted(t *testing.T) {
	tab := Demo(t)
	hold(t, share.DefaultName, tab.Flags()...)
	succeeds(t, "break_in", "Shop.onGift")
	for range 5 {
		c := start(t, "break_in", "Boss.attack", "--press", buyBtn)
		c.awaitNotice(t, "pending")
		play(tab, "shop.onGift()")
		c.awaitNotice(t, "was not pressed")
		Equal(t, "the stop", c.next(t).Paused.Breakpoints, []int{1})
		c.exits(t, 0)
		succeeds(t, "debug_step", "resume")
	}
}

func TestSetBreakpointTakesWhatBreakpointsLists(t *testing.T) {
	shell := hold(t, share.DefaultName, Demo(t).Flags()...)
	Equal(t, "switched off", succeeds(t, "set_breakpoint", "line", "Shop.ts:54", "--disabled").Breakpoint.Disabled, true)
	Equal(t, "bound", succeeds(t, "set_breakpoint", "change", gold, "--if", "to < from").Breakpoint.Bound, true)
	Equal(t, "the stop", succeeds(t, "press", buyBtn).Paused.Breakpoints, []int{2})
	fails(t, []string{"set_breakpoint", "listener", "button"}, 2, fault.Usage, "not one of")
	fails(t, []string{"set_breakpoint", "exception", "some"}, 2, fault.Usage, "uncaught")
	Equal(t, "a missing method", ops.FailureOf(shell.Invoke(Context(t), "set_breakpoint", ops.Args{"kind": "call", "target": buy + "s"}.JSON())) != nil, true)
	Equal(t, "the breakpoints", breakpointTargets(t, shell), []string{"Shop.ts:54", gold})
}
