package ops

import (
	"cmp"
	"context"
	"encoding/json"
	"strings"

	copse "github.com/copse-debug/copse-debug"
	"github.com/copse-debug/copse-debug/fault"
	"github.com/copse-debug/copse-debug/internal/base/jsonx"
	"github.com/copse-debug/copse-debug/script"
)

func init() { declarations = append(declarations, scriptOps) }

// stepTimeout reads the timeout that every operation takes. For a list of steps it bounds each.
type stepTimeout struct {
	Timeout *Duration `json:"timeout,omitzero"`
}

func (in stepTimeout) driverOn(h *Host) *driver {
	return &driver{host: h, timeout: cmp.Or(in.Timeout, new(Duration(h.Timeout))).Std()}
}

type executeArgs struct {
	Steps         script.Script `json:"steps" arg:"STEPS" complete:"json" help:"a list of steps, each an op with its fields; on a command line, JSON or a file"`
	ReachableGate *bool         `json:"reachableGate,omitzero" help:"check that a player could make each press (default true)"`
	VisualGate    *bool         `json:"visualGate,omitzero" help:"check that the nodes which a step shows are drawn (default true)"`
	VisualMax     *int          `json:"visualMax,omitzero" help:"check at most this many nodes for each step (default 4)"`
	stepTimeout
}

func (in executeArgs) check() error { return in.Steps.Validate(CheckStep) }

func (h *Host) execute(ctx context.Context, _ *copse.Session, in executeArgs) (script.Execution, error) {
	all := script.AllFacts()
	out, err := script.Execute(ctx, in.driverOn(h), in.Steps.Steps, script.ExecuteOptions{
		ReachableGate: *cmp.Or(in.ReachableGate, &all.ReachableGate),
		VisualGate:    *cmp.Or(in.VisualGate, &all.VisualGate),
		VisualMax:     *cmp.Or(in.VisualMax, &all.VisualMax),
	})
	for i, ran := range out.Steps {
		h.record.add(ran.Step.Name(), jsonx.Must(ran.Step.Arguments()), ran.Result)
		out.Steps[i].Step = withoutEnvironment(ran.Step)
	}
	if err != nil && len(out.Steps) > 0 {
		err = fault.From(err).With(out)
	}
	return out, err
}

type runScriptArgs struct {
	Script script.Script `json:"script" arg:"SCRIPT" complete:"json" help:"a script, as {name, steps}; on a command line, JSON or a file"`
	stepTimeout
}

func (in runScriptArgs) check() error { return in.Script.Validate(CheckStep) }

func (h *Host) runScript(ctx context.Context, _ *copse.Session, in runScriptArgs) (script.Report, error) {
	report, err := script.RunScript(ctx, in.driverOn(h), in.Script)
	if err != nil {
		report.Error = fault.From(err)
	}
	for i, ran := range report.Steps {
		report.Steps[i].Step = withoutEnvironment(ran.Step)
	}
	return report, ScriptFailure(report)
}

// ScriptFailure is a report as the failure of an operation, or nil if the script passed.
func ScriptFailure(report script.Report) error {
	if report.Pass {
		return nil
	}
	return cmp.Or(report.Error, fault.New(fault.Failed, "%s", report.Failure())).With(report)
}

type dumpArgs struct {
	Name  string `json:"name,omitempty" help:"the script's name"`
	Reset bool   `json:"reset,omitzero" help:"start a new recording afterwards"`
}

func scriptOps() []*Op {
	return []*Op{
		onHost(Op{Name: "execute", Group: Scripts, Summary: "Run steps with no verdict; report what was unreachable, errored, undriven, uncertain or not drawn",
			Example: `'[{"op":"press","ref":"Canvas/GiftBtn"}]'`, Needs: NeedsNothing}, (*Host).execute, (*text).execution),
		onHost(Op{Name: "run_script", Group: Scripts, Summary: "Run a script on this game, and say whether each step passed",
			Example: `'{"steps":[{"op":"get","sel":"Canvas/Mgr:Shop.gold","expect":{"value":100}}]}'`, Needs: NeedsNothing}, (*Host).runScript, (*text).report),
		onHost(Op{Name: "dump_script", Group: Scripts, Summary: "Export what was done on this attach as a script, with what each step gave",
			Example: "--name buy", Needs: NeedsNothing},
			func(h *Host, _ context.Context, s *copse.Session, in dumpArgs) (dump, error) {
				out := h.record.dump(cmp.Or(in.Name, "recorded"), in.Reset, secretsOf(s))
				if s != nil {
					out.Seed = s.Seed()
				}
				return out, nil
			}, asJSON[dump]),
	}
}

// ReadScript reads a word of a command line that is a script, or the name of a file that holds one, and checks it.
func ReadScript(word string) (s script.Script, err error) {
	if isInline(word) {
		s, err = script.Parse(inlineName, []byte(word))
	} else {
		s, err = script.Load(word)
	}
	if err != nil {
		return s, err
	}
	return s, s.Validate(CheckStep)
}

// ReportText renders a script's report for people.
func ReportText(report script.Report) string {
	w := &text{}
	w.report(report)
	return w.String()
}

func verdict(ok bool) string {
	if ok {
		return "ok  "
	}
	return "FAIL"
}

func (w *text) report(report script.Report) {
	w.line("%s  %s", verdict(report.Pass), cmp.Or(report.Name, "script"))
	for i, step := range report.Steps {
		w.line("  %s  %d. %s  %d ms  %s", verdict(step.OK), i+1, step.Step, step.MS, step.Step.Note)
		if !step.OK {
			w.block("          ", step.Failure())
		}
	}
	if !report.Pass && report.FailedAt == nil {
		w.block("  ", report.Failure())
	}
	w.uncontrolled(report.Uncontrolled)
}

func (w *text) execution(out script.Execution) {
	for i, ran := range out.Steps {
		w.line("%d. %s", i+1, ran.Step)
		if op, err := Find(ran.Step.Op); err == nil {
			w.block("     ", strings.TrimSuffix(Text(op, okFirst(ran.Result)), "\n"))
		}
	}
	before := w.Len()
	for _, fact := range out.Facts.Unreachable {
		blocker, _ := fact.BlockedBy.(string)
		w.line("unreachable  %s  %s", fact.Ref, cmp.Or(blocker, fact.Why))
	}
	for _, fact := range out.Facts.Errored {
		w.line("errored      %s  %s", fact.Ref, fact.Error)
	}
	for _, fact := range out.Facts.Undriven {
		w.line("undriven     %s", fact.Ref)
	}
	for _, fact := range out.Facts.Uncertain {
		w.line("uncertain    %s  %s", fact.Ref, fact.Why)
	}
	for _, fact := range out.Facts.Visual {
		w.line("not drawn    %s  %s, after %s", fact.Node, fact.Reason, fact.Press)
	}
	w.when(w.Len() == before, "nothing was unreachable, errored, undriven, uncertain or not drawn")
}

// okFirst restores the order that FailureOf relies on, in a result that a script has added to.
func okFirst(result json.RawMessage) json.RawMessage {
	var members map[string]json.RawMessage
	if jsonx.Unmarshal(result, &members) != nil || string(members["ok"]) != "true" {
		return result
	}
	delete(members, "ok")
	return Result(members, nil)
}
