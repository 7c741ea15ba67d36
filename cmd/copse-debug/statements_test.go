//go:build unix

package main_test

import (
	"strings"
	"testing"

	"github.com/copse-debug/copse-debug/internal/service/ops"
	"github.com/copse-debug/copse-debug/internal/service/share"
	. "github.com/copse-debug/copse-debug/internal/testkit"
)

// guard starts a debugger statement that fires over and over, as live games have against inspection.
func guard(t *testing.T, tab Tab) {
	tab.Await(t, `window.ticks = 0, setInterval(function guard() { debugger; ticks++ }, 50)`)
}

func keepsTicking(t *testing.T, tab Tab) {
	t.Helper()
	tab.Await(t, "window.ticksBefore = ticks, true")
	tab.Await(t, "ticks > ticksBefore + 3")
}

func TestAOneShotCommandPassesOverDebuggerStatements(t *testing.T) {
	tab := Demo(t)
	guard(t, tab)
	checkStopInBuy(t, succeeds(t, on(tab, "break_in", buy, "--press", buyBtn)...))
	keepsTicking(t, tab)
}

func TestATraceLeavesAGameWithDebuggerStatementsRunning(t *testing.T) {
	for _, isShared := range []bool{false, true} {
		tab, args := Demo(t), []string{"trace", buy, "--count", "1"}
		if isShared {
			hold(t, share.DefaultName, tab.Flags()...)
		} else {
			args = on(tab, args...)
		}
		c := start(t, args...)
		c.awaitNotice(t, "Shop.ts")
		guard(t, tab) // not before, since a statement is named only once
		c.awaitNotice(t, "debugger statement")
		keepsTicking(t, tab)
		play(tab, "debugger; shop.onBuy()")
		Equal(t, "the call is traced", strings.Contains(Must(c.stdout.ReadString('\n'))(t), "buy(30)"), true)
		c.exits(t, 0)
	}
}

func TestDebuggerStatementsStopAnEditor(t *testing.T) {
	editorRuns(t, "statements", Demo(t).Options())
	hold(t, share.DefaultName, Demo(t).Flags()...)
	editorRuns(t, "statements", nil)
}

func TestDebuggerStatementsStopNothingOnceTheirWatcherHasLeft(t *testing.T) {
	tab := Demo(t)
	hold(t, share.DefaultName, tab.Flags()...)
	ui := join(t, share.DefaultName, asAgent)
	Must(ops.Do[struct{}](Context(t), ui, ops.AttachDebugger, nil))(t)
	ui.Close()
	play(tab, "debugger; window.passed = true")
	tab.Await(t, "window.passed")
}
