package ui

import (
	"testing"

	"github.com/copse-debug/copse-debug/internal/service/ops"
	"github.com/copse-debug/copse-debug/internal/testkit"
)

func TestADebuggerStatementStopsTheUI(t *testing.T) {
	host := connect(t, testkit.Demo(t).Options())
	term := open(t, host, 160, 40)
	for _, name := range []string{"first", "inAnotherGame"} {
		term.sees("RUNNING", "SaleBtn")
		term.runs(`eval void setTimeout(function ` + name + `() { debugger })`)
		term.sees("STOPPED", "stopped in "+name)
		if name == "first" {
			do(t, host, "connect", ops.Args{"demo": true})
		}
	}
	term.runs(`eval void setInterval(function guard() { debugger }, 50)`)
	// Until it has shown that it repeats, it is a statement like any other.
	resume := func(event ops.Event) {
		if event.Type == "paused" {
			go host.Invoke(term.ctx, "debug_step", ops.Args{"kind": "resume"}.JSON())
		}
	}
	host.On(resume)
	term.types("c")
	term.sees("RUNNING", "fires over and over")
}
