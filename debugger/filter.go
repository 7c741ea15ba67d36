package debugger

import (
	"cmp"
	"context"
	"slices"
	"strconv"
	"strings"
	"sync/atomic"
	"time"

	"github.com/mafredri/cdp/protocol/debugger"
	"github.com/mafredri/cdp/protocol/runtime"

	"github.com/copse-debug/copse-debug/bridge"
	"github.com/copse-debug/copse-debug/cdpclient"
	"github.com/copse-debug/copse-debug/fault"
	"github.com/copse-debug/copse-debug/frames"
	"github.com/copse-debug/copse-debug/internal/base/jsonx"
)

// mapBudget is how long a pause waits for source maps before it goes on without them.
const mapBudget = 10 * time.Second

// conditionLimit ends a condition or a log message that loops for ever.
const conditionLimit = time.Second

// A filter works out what V8's pauses mean. Most are none of the user's business: a class that has
// just loaded, a return value for a trace, a step through a compiler's helper. It never ends one itself.
type filter struct {
	game       *bridge.Game
	scripts    *frames.Scripts
	table      *table
	binder     *binder
	tracer     *tracer
	stepper    stepper
	statements *statements
	mailbox    *mailbox
	lastSeq    atomic.Int64
	// leaving are the documents that a navigation is about to replace.
	leaving atomic.Pointer[[]*cdpclient.Context]
}

// decide is the pauseFilter for a pause.
func (f *filter) decide(ctx context.Context, p *pauseDetail, now situation) action {
	if next, isEntry := f.endEntry(ctx, p); isEntry && !now.refused {
		return next
	}
	switch {
	case now.refused:
	case p.Reason == "instrumentation":
		f.bindNewScript(ctx, p)
		return resume
	case f.isLeaving(p):
		return resume
	}
	if len(p.CallFrames) > 0 {
		f.binder.placer.paused.Store(&pausedFrame{p.CallFrames[0], p.session, now.life})
	}
	found := &findings{}
	seen := f.gather(ctx, p, now, found)
	verdict, reason := seen.verdict()
	switch verdict {
	case resumeGame:
		return resume
	case leavePause:
		return action{}
	case seekGameCode:
		return action{command: command{method: "Debugger.stepInto"}, setup: skipRanges(ctx, p, true), interrupts: true}
	case continueStep:
		next, arrived := f.stepper.next(ctx, p, now.step, seen.incidental || seen.atStatement)
		if arrived == nil {
			return next
		}
		reason, found.entersEngine, found.returned = "step", arrived.EntersEngine, arrived.Returned
		p = arrived.shownAs(ctx, p)
	case showPause:
	}
	found.Reason = reason
	f.binder.drop(ofKind(kindRunTo))
	f.binder.placer.dropTemporary(ctx, stepKey{})
	return action{show: f.describe(ctx, p, found)}
}

func (f *filter) bindNewScript(ctx context.Context, p *pauseDetail) {
	var about struct {
		ScriptID runtime.ScriptID `json:"scriptId"`
	}
	if jsonx.Unmarshal(p.Data, &about) != nil {
		return
	}
	if script := f.scripts.Find(p.session, about.ScriptID); script != nil {
		f.binder.bindNewFunctions(ctx, script)
		f.binder.bindNewScript(ctx, script)
	}
}

func (f *filter) isLeaving(p *pauseDetail) bool {
	leaving := f.leaving.Load()
	return leaving != nil && slices.ContainsFunc(p.CallFrames, func(frame debugger.CallFrame) bool {
		script := f.scripts.Find(p.session, frame.Location.ScriptID)
		return script != nil && slices.Contains(*leaving, script.Context)
	})
}

func (f *filter) gather(ctx context.Context, p *pauseDetail, now situation, found *findings) evidence {
	// Following a report may run code in the page, which reports more.
	for reports := f.mailbox.take(p.session); len(reports) > 0; reports = f.mailbox.take(p.session) {
		for _, r := range reports {
			f.follow(ctx, p, now, r, found)
		}
	}
	if p.isThrow() && !p.throwFollowed {
		p.throwFollowed = true
		f.followThrow(ctx, p, now.step, found)
	}
	seen := evidence{situation: now, reason: found.Reason, incidental: now.interrupted || len(p.HitBreakpoints) > 0 || p.isThrow()}
	seen.hasGameCode = now.requested == inGameCode && slices.ContainsFunc(p.calls(ctx), frames.Call.IsGames)
	if seen.reason != "" || seen.incidental {
		return seen
	}
	calls := p.calls(ctx)
	switch {
	case len(calls) == 0 || calls[0].IsOurs():
		seen.inOthersTrap = len(calls) > 0 && strings.HasPrefix(calls[0].Script.URL, bridge.AgentURL) && calls[0].Script.URL != f.game.AgentURL()
		seen.hasNoPlace = !seen.inOthersTrap
	case isAtStatement(calls[0]) && (now.step == nil || !now.step.mayArriveAt(ctx, p)):
		seen.atStatement = true
		seen.stopsAtStatement = p.wasThere || f.statements.stops(ctx, calls, now)
	}
	return seen
}

func (f *filter) follow(ctx context.Context, p *pauseDetail, now situation, r report, found *findings) {
	switch r.Type {
	case "callees":
		_ = f.binder.rebind(ctx, r.document) // it fails only if the document is gone
	case "entering":
		f.binder.stopOnEntry(ctx, r)
	case "deferred":
		f.runDeferred(ctx, p, r, found)
	case "return":
		f.tracer.add(r, f.returnValue(ctx, p))
	case "stop":
		found.Reason = cmp.Or(found.Reason, now.requested.reason())
	case "change":
		f.followChange(ctx, p, r, found)
	case "hit":
		stops := f.hit(ctx, p, r, found, "breakpoint")
		found.entersEngine = found.entersEngine || stops
	}
}

// runDeferred runs the expressions of a breakpoint that the page has not trusted to end.
func (f *filter) runDeferred(ctx context.Context, p *pauseDetail, r report, found *findings) {
	err := runCondition(ctx, p.session, p.CallFrames[0].CallFrameID, f.binder.code.call("runDeferred", strconv.Itoa(r.ID)))
	if err == nil {
		return
	}
	r.Error = err.Error()
	if isInWrapper := r.Key != 0; isInWrapper {
		f.binder.stopOnEntry(ctx, r)
	} else {
		f.hit(ctx, p, r, found, "breakpoint")
	}
}

// runCondition runs the user's code at a pause. There V8 can end it, which it cannot inside a breakpoint's condition.
func runCondition(ctx context.Context, session *cdpclient.Session, frame debugger.CallFrameID, code string) error {
	args := debugger.NewEvaluateOnCallFrameArgs(frame, code).SetSilent(true).SetReturnByValue(true).SetTimeout(runtime.TimeDelta(conditionLimit.Milliseconds()))
	reply, err := session.Debugger.EvaluateOnCallFrame(ctx, args)
	switch {
	case err == nil:
		return cdpclient.Thrown(reply.ExceptionDetails)
	case strings.Contains(err.Error(), "terminated"):
		return fault.New(fault.Timeout, "it had not ended after %v, and was stopped", conditionLimit)
	}
	return cdpclient.Explain(ctx, err)
}

// hit counts a breakpoint whose condition held or threw, and reports whether it stops the game.
func (f *filter) hit(ctx context.Context, p *pauseDetail, r report, found *findings, reason string) bool {
	if was, ok := f.binder.placer.dropTemporary(ctx, enteringKey(r.ID)); ok {
		r.Error = was.conditionError
	}
	b := f.table.find(r.ID)
	line := f.lineOf(b, p)
	switch {
	case b == nil:
		return false
	case r.Error != "":
		found.ConditionError = r.Error
	case !f.binder.countHit(r.ID):
		return false
	}
	if b.Kind == kindRunTo {
		reason = cmp.Or(found.Reason, "step")
	}
	found.Reason, found.hits = reason, append(found.hits, hit{b, line})
	return true
}

// lineOf is the line that a line breakpoint's hit at a pause is shown at, or nil.
func (f *filter) lineOf(b *breakpoint, p *pauseDetail) *frames.Origin {
	if b == nil || len(p.CallFrames) == 0 {
		return nil
	}
	for _, bound := range f.table.bindings(b) {
		if bound.origin != nil && bound.clauses[0].location.script == p.CallFrames[0].Location.ScriptID {
			return bound.origin
		}
	}
	return nil
}

// test is hit for a breakpoint that V8 has no place for, whose condition and log message have yet to run in a frame.
func (f *filter) test(ctx context.Context, p *pauseDetail, b *breakpoint, call frames.Call, translate translator, found *findings, reason string) bool {
	if b.If == "" && b.Log == "" {
		return f.hit(ctx, p, report{ID: b.ID}, found, reason)
	}
	if err := runCondition(ctx, p.session, call.CallFrameID, f.binder.code.hit(b, check{paused: true}, translate)); err != nil {
		return f.hit(ctx, p, report{ID: b.ID, Error: err.Error()}, found, reason)
	}
	reports := f.mailbox.take(p.session)
	at := slices.IndexFunc(reports, func(r report) bool { return r.Type == "hit" })
	return at >= 0 && f.hit(ctx, p, reports[at], found, reason)
}

func (f *filter) followChange(ctx context.Context, p *pauseDetail, r report, found *findings) {
	b, calls := f.table.find(r.ID), p.calls(ctx)
	if b == nil || len(calls) == 0 {
		return
	}
	writer := max(slices.IndexFunc(calls, frames.Call.IsGames), 0)
	// The writer's variables are in scope, but this is the object that was written.
	call, change := calls[writer], debugObject(f.game)+".breakpoints.change"
	call.KeepThis = true
	translate := func(expression string) string {
		return "(function(from,to){return(" + call.Translate(ctx, expression) + "\n)}).call(" + change + ".owner," + change + ".from," + change + ".to)"
	}
	if f.test(ctx, p, b, call, translate, found, "change") {
		found.Change, found.firstFrame = &r.Change, writer
		if r.Write > 0 && calls[0].Code != nil {
			found.hits[len(found.hits)-1].line = lineOfWrite(ctx, calls[0], r.Write)
		}
	}
}

// followThrow stops at a throw for break_exceptions, and where it ends the function that a step is in.
func (f *filter) followThrow(ctx context.Context, p *pauseDetail, active *step, found *findings) {
	var thrown struct {
		runtime.RemoteObject
		Uncaught bool `json:"uncaught"`
	}
	if jsonx.Unmarshal(p.Data, &thrown) != nil {
		return
	}
	f.tracer.noteThrow(thrown.RemoteObject)
	filters, isStepping := f.table.active(ofKind(KindException)), active != nil && !active.Awaiting
	if len(filters) == 0 && !isStepping {
		return
	}
	calls := p.calls(ctx)
	first := slices.IndexFunc(calls, frames.Call.IsGames)
	if first < 0 {
		return
	}
	stack := stackOf(ctx, p)
	isGames, uncaught := isThrownByGame(stack.Frames), isUncaught(stack.Frames, thrown.Uncaught, p.Reason == "promiseRejection")
	translate := func(expression string) string { return calls[first].Translate(ctx, expression) }
	for _, b := range filters {
		if (uncaught || b.Target == "all" && isGames) && f.test(ctx, p, b, calls[first], translate, found, "exception") {
			found.exception = &thrown.RemoteObject
		}
	}
	if isStepping && (thrown.Uncaught || isGames) && active.IsEndedByThrow(stack) {
		found.Reason, found.exception = "exception", &thrown.RemoteObject
	}
}
