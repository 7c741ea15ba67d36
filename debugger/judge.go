package debugger

import (
	"context"
	"slices"
	"strings"
	"time"

	"github.com/mafredri/cdp/protocol/runtime"

	"github.com/copse-debug/copse-debug/frames"
)

// mapBudget is how long a halt waits for source maps before it goes on without them.
const mapBudget = 10 * time.Second

// A verdict is what a halt turns out to be. With no reason, users do not see it.
type verdict struct {
	Pause
	// ours says that the halt is the debugger's own doing, and not a step's or another debugger's.
	ours        bool
	enterEngine bool
	exception   *runtime.RemoteObject
	returned    *runtime.RemoteObject
	evals       []string
}

// judge decides what a halt means, and either publishes it or lets V8 go on.
func (d *Debugger) judge(h *halt) {
	ctx, cancel := context.WithTimeout(h.life, backgroundTimeout)
	defer cancel()
	if h.Reason == "instrumentation" {
		d.scriptAboutToRun(ctx, h)
		h.session.Post("Debugger.resume", nil)
		return
	}
	if d.isDoomed(h) {
		h.session.Post("Debugger.resume", nil)
		return
	}
	v := verdict{ours: d.wasNudged(h) || len(h.HitBreakpoints) > 0}
	for _, r := range d.takeReports(h.session) {
		d.weighReport(ctx, h, r, &v)
	}
	d.mu.Lock()
	active, wanted := d.run.step, d.run.wantsPause
	d.mu.Unlock()
	if h.isThrow() {
		v.ours = true
		d.weighThrow(ctx, h, active, &v)
		d.watchThrows(h.session) // a step that is over may have left it on
	}
	switch {
	case v.Reason != "":
	case wanted == "pause":
		v.Reason = wanted
	case active != nil && active.session == h.session && active.kind != StepFrame:
		if !d.continueStep(ctx, h, active, &v) {
			return
		}
	case !v.ours:
		if calls := d.callsOf(ctx, h); len(calls) > 0 && calls[0].IsOurs() && calls[0].Script.URL != d.game.AgentURL() {
			return // another client's trap, which that client will end
		}
		v.Reason = d.foreignReason(ctx, h)
	}
	if v.Reason == "" {
		h.session.Post("Debugger.resume", nil)
		return
	}
	d.endStep(ctx, active)
	d.show(ctx, h, &v)
}

// callsOf reads the halt's frames, once. Only the halt's judge may call it before the pause is published.
func (d *Debugger) callsOf(ctx context.Context, h *halt) []frames.Call {
	if h.calls == nil {
		ctx, cancel := context.WithTimeout(ctx, mapBudget)
		defer cancel()
		h.calls = d.Scripts.Calls(ctx, h.session, h.CallFrames)
		// A throw happens at its keyword, after whatever a minifier has put into its operand.
		if len(h.calls) > 0 && h.isThrow() {
			h.calls[0].Spot = h.calls[0].Script.LocateExactly(ctx, h.calls[0].At)
		}
	}
	return h.calls
}

func (d *Debugger) weighReport(ctx context.Context, h *halt, r report, v *verdict) {
	switch r.Type {
	case "sites":
		d.syncing.Lock()
		defer d.syncing.Unlock()
		_ = d.rebind(ctx, r.document) // it fails only if the document is gone
	case "entering":
		d.stopOnEntry(ctx, r)
	case "return":
		d.tracer.add(r, d.returnValue(ctx, h))
	case "stop":
		d.mu.Lock()
		defer d.mu.Unlock()
		v.Reason = d.run.wantsPause
	case "change":
		d.weighChange(ctx, h, r, v)
	case "hit":
		if d.hit(ctx, r, v, "breakpoint") {
			v.enterEngine = true
		}
	}
}

// hit counts a breakpoint whose condition held, and reports whether it stops the game.
func (d *Debugger) hit(ctx context.Context, r report, v *verdict, reason string) bool {
	if was, ok := d.dropPassing(ctx, enteringKey(r.ID)); ok {
		r.Error = was.conditionError
	}
	var stopping *Breakpoint
	if r.Error == "" {
		stopping = d.countHit(r.ID)
	} else if b := d.find(r.ID); b != nil {
		stopping, v.ConditionError = new(d.view(b)), r.Error
	}
	if stopping == nil {
		return false
	}
	if stopping.Kind == kindRunTo {
		if v.Reason == "" {
			v.Reason = "step"
		}
		return true
	}
	v.Reason, v.Breakpoints, v.evals = reason, append(v.Breakpoints, r.ID), append(v.evals, stopping.Eval...)
	return true
}

// check applies the condition or the log message of a breakpoint that V8 has no place for, in the given frame.
func (d *Debugger) check(ctx context.Context, h *halt, b *breakpoint, call frames.Call, wrap func(code string) string, v *verdict, reason string) bool {
	if b.If == "" && b.Log == "" {
		return d.hit(ctx, report{ID: b.ID}, v, reason)
	}
	code := d.hitCode(b, check{}, func(expression string) string { return wrap(call.Translate(ctx, expression)) })
	if _, err := call.Run(ctx, code); err != nil {
		return d.hit(ctx, report{ID: b.ID, Error: err.Error()}, v, reason)
	}
	return slices.ContainsFunc(d.takeReports(h.session), func(r report) bool { return r.Type == "hit" && d.hit(ctx, r, v, reason) })
}

func (d *Debugger) weighChange(ctx context.Context, h *halt, r report, v *verdict) {
	b, calls := d.find(r.ID), d.callsOf(ctx, h)
	if b == nil || len(calls) == 0 {
		return
	}
	writer := max(slices.IndexFunc(calls, frames.Call.IsGames), 0)
	// The writer's variables are in scope, but this is the object that was written.
	change := d.agentExpression() + ".breakpoints.change"
	wrap := func(code string) string {
		return "(function(from,to){return(" + code + "\n)}).call(" + change + ".owner," + change + ".from," + change + ".to)"
	}
	call := calls[writer]
	call.KeepThis = true
	if d.check(ctx, h, b, call, wrap, v, "change") {
		v.Change = &r.Change
		h.calls = calls[writer:]
	}
}

// foreignReason tells a debugger statement from a stop that another debugger made.
func (d *Debugger) foreignReason(ctx context.Context, h *halt) string {
	calls := d.callsOf(ctx, h)
	if len(calls) == 0 || calls[0].IsOurs() {
		return ""
	}
	top := calls[0]
	if top.Code == nil || !strings.HasPrefix(top.Code.Source[top.Script.Offset(top.Code, top.At):], "debugger") {
		return "other"
	}
	if !d.IsEngaged() {
		return ""
	}
	return "debugger"
}

func (d *Debugger) returnValue(ctx context.Context, h *halt) *frames.Variable {
	if len(h.CallFrames) == 0 || h.CallFrames[0].ReturnValue == nil {
		return nil
	}
	value, err := frames.ValueOf(ctx, d.pages, d.callsOf(ctx, h)[0], *h.CallFrames[0].ReturnValue)
	if err != nil {
		return nil
	}
	return &value
}

// show describes a halt and publishes it.
func (d *Debugger) show(ctx context.Context, h *halt, v *verdict) {
	calls := d.callsOf(ctx, h)
	d.mu.Lock()
	d.run.seq++
	v.Seq, d.run.step = d.run.seq, nil
	d.mu.Unlock()
	v.stop = d.Scripts.NewStop(ctx, v.Seq, d.pages, calls, h.AsyncStackTrace, v.enterEngine)
	v.Frames, v.Focus = v.stop.Frames, v.stop.Focus
	describe := func(object *runtime.RemoteObject) *frames.Variable {
		if object == nil || len(v.stop.Calls) == 0 {
			return nil
		}
		value, err := v.stop.Value(ctx, v.stop.Calls[v.Focus], *object)
		if err != nil {
			return nil
		}
		return &value
	}
	v.Exception, v.Returned = describe(v.exception), describe(v.returned)
	for _, expression := range v.evals {
		value, err := v.stop.Eval(ctx, v.Focus, expression)
		result := Eval{Expr: expression, Value: value.Value, Preview: value.Preview}
		if err != nil {
			result.Error = err.Error()
		}
		v.Evals = append(v.Evals, result)
	}
	pause := v.Pause
	d.publish(h, &pause)
}
