package ops_test

import (
	"encoding/json"
	"testing"

	"github.com/copse-debug/copse-debug/internal/service/ops"
	. "github.com/copse-debug/copse-debug/internal/testkit"
	"github.com/copse-debug/copse-debug/script"
)

func TestMain(m *testing.M) { Main(m) }

func typeLines(t *testing.T, host *ops.Host, lines ...string) (last json.RawMessage) {
	for _, line := range lines {
		op, args, err := ops.ParseLine(line)
		if err != nil {
			t.Fatal(err)
		}
		last = host.Invoke(Context(t), op.Name, args.JSON())
	}
	return last
}

func TestADumpReplays(t *testing.T) {
	dump := typeLines(t, ops.HostOn(Demo(t).Connect(t)),
		"break_in Shop.sellAll", "dump_script --reset",
		"press Canvas/Typo", "children", "scan", "find --text Buy", "logs", "break_in Shop.buy", "press Canvas/BuyBtn", "locals", "set_variable 0 price 5",
		"toggle_breakpoint 1", "clear_breakpoints 2", "debug_step resume",
		`execute '[{"op":"sleep","ms":1},{"op":"call","sel":"Canvas/Mgr:Shop.buy","args":[1]}]' --visual-gate=false`,
		`run_script '[{"op":"break_in","sel":"Shop.buy"},{"op":"press","ref":"Canvas/BuyBtn"}]'`,
		"get Canvas/Mgr:Shop.gold", "dump_script --name again")
	recorded := Must(script.Parse("dump", dump))(t)
	var names []string
	for _, step := range recorded.Steps {
		names = append(names, step.Op)
	}
	Equal(t, "steps", names, []string{
		"break_in", "press", "set_variable", "clear_breakpoints", "debug_step", "sleep", "call",
		"break_in", "press", "clear_breakpoints", "debug_step", "get",
	})
	last := &recorded.Steps[len(names)-1]
	SameJSON(t, "observed", last.Observed, `{"ok":true,"ref":"Canvas/Mgr:Shop.gold","value":64}`)
	validate(t, ops.ScriptSchema(), string(dump), true)

	for i, step := range recorded.Steps {
		recorded.Steps[i].Expect = step.Observed
	}
	Equal(t, "the replay's failure", Must(script.RunScript(Context(t), ops.HostOn(Demo(t).Connect(t)).Driver(), recorded))(t).Failure(), "")
}

func TestAFullRecordingKeepsItsStart(t *testing.T) {
	host := ops.HostOn(Demo(t).Connect(t))
	steps := []script.Step{{Op: "scan"}}
	for range ops.MaxRecordedSteps {
		steps = append(steps, script.Step{Op: "sleep"})
	}
	Must(ops.Do[script.Execution](Context(t), host, "execute", ops.Args{"steps": steps}))(t)
	dump := Must(ops.Do[struct {
		Steps     []script.Step `json:"steps"`
		Truncated bool          `json:"truncated"`
	}](Context(t), host, "dump_script", nil))(t)
	Equal(t, "dump", []any{len(dump.Steps), dump.Steps[0].Op, dump.Truncated}, []any{ops.MaxRecordedSteps, "scan", true})
}

func TestTheTimeoutBoundsEachStepAndNotTheScript(t *testing.T) {
	result := typeLines(t, ops.HostOn(Demo(t).Connect(t)), "scan",
		`run_script --timeout 100ms '[{"op":"eval","expr":"new Promise(r => setTimeout(r, 200))","timeout":"1m"},{"op":"wait_pause","expect":{"ok":false,"reason":"timeout"}}]'`)
	Equal(t, "failure", ops.FailureOf(result), nil)
}
