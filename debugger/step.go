package debugger

import (
	"context"
	"slices"

	"github.com/mafredri/cdp/protocol/debugger"
	"github.com/mafredri/cdp/protocol/runtime"

	"github.com/copse-debug/copse-debug/cdpclient"
	"github.com/copse-debug/copse-debug/fault"
	"github.com/copse-debug/copse-debug/frames"
	"github.com/copse-debug/copse-debug/internal/js/sourcemap"
)

// StepKind is a way to go on from a pause.
type StepKind string

// The kinds of step.
const (
	StepOver  StepKind = "over"
	StepInto  StepKind = "into"
	StepOut   StepKind = "out"
	StepFrame StepKind = "frame"
	// stepAny ends at the next place in game code, wherever that is.
	stepAny StepKind = "any"
)

// maxHops ends a step that finds no game code, such as one through a library without a map.
const maxHops = 5000

// A step is one step of the user's, which takes as many of V8's as it needs.
// Once it has begun, only the judge of the present halt touches it.
type step struct {
	kind    StepKind
	session *cdpclient.Session
	// engine lets it stop in the engine's code.
	engine bool
	// from is the frame that it started in, depth frames from the bottom of the stack.
	from  frames.Call
	depth int
	// row is the generated code of the line that it started on.
	row      []sourcemap.Range
	returned *runtime.RemoteObject
	// awaiting is set while the game runs until that frame goes on, as when a compiled async function is suspended.
	awaiting bool
	hops     int
	start    *halt
	// ended is guarded by Debugger.mu. It is the halt from which the game ran on, with no game code left to stop in.
	ended *halt
}

// Step goes on from the present pause, and returns the next. That is nil if the
// step left the game's code and the game is running. With engine, it may stop in the engine's code.
func (d *Debugger) Step(ctx context.Context, kind StepKind, engine bool) (*Pause, error) {
	if kind == StepFrame {
		return d.stepFrame(ctx)
	}
	if kind != StepOver && kind != StepInto && kind != StepOut {
		return nil, fault.New(fault.Usage, "%q is not one of over, into, out, frame and resume", kind)
	}
	pause, err := d.Stopped(ctx)
	if err != nil {
		return nil, err
	}
	d.awaitBackground(ctx)
	h := pause.halt
	s := &step{kind: stepAny, session: h.session, start: h, engine: engine}
	// Between two frames no game code is on the stack, and any step goes to the next that runs.
	if calls := pause.stop.Calls; len(calls) > 0 && (calls[pause.Focus].IsGames() || !h.calls[0].IsOurs()) {
		s.kind, s.from = kind, calls[pause.Focus]
		s.depth = len(h.CallFrames) - slices.IndexFunc(h.CallFrames, func(f debugger.CallFrame) bool { return f.CallFrameID == s.from.CallFrameID })
		s.engine = engine || s.from.Skipped && pause.Reason != "pause" && pause.Reason != "other"
		s.row = s.from.Script.RowRanges(ctx, s.from.At)
	}
	if err := d.leave(pause, s); err != nil {
		return nil, err
	}
	d.skipEngine(ctx, h, !s.engine)
	d.watchThrows(h.session)
	switch {
	case s.kind == stepAny:
		h.session.Post("Debugger.stepInto", nil)
	case h.isThrow() && len(unwound(pause.stop.Calls)) > 0:
		d.stepFromThrow(ctx, h, s, unwound(pause.stop.Calls))
	case len(h.CallFrames) > s.depth:
		h.session.Post("Debugger.stepOut", nil)
	default:
		d.advance(ctx, h, s, s.from)
	}
	return d.awaitStep(ctx, s, pause)
}

func (d *Debugger) awaitStep(ctx context.Context, s *step, from *Pause) (next *Pause, err error) {
	after := from.Seq
	if calls := from.stop.Calls; len(calls) > 0 {
		var release context.CancelFunc
		ctx, release = cdpclient.Within(ctx, calls[from.Focus].Script.Context.Life())
		defer release()
	}
	err = d.await(ctx, func() bool {
		next = d.Current()
		d.mu.Lock()
		defer d.mu.Unlock()
		return next != nil && next.Seq > after || s.ended != nil && s.ended.life.Err() != nil
	})
	if fault.Is(err, fault.Interrupted) {
		err = fault.New(fault.Interrupted, "the page navigated before the step arrived, and the game is running")
	}
	if fault.Is(err, fault.Timeout) {
		err = fault.New(fault.Timeout, "the step has not arrived yet, and the game is running; wait_pause waits on, and pause stops it")
	}
	if err != nil || next == nil || next.Seq <= after {
		return nil, err
	}
	return next, nil
}

// skipEngine tells V8 which code to pass through. Ranges are known only once a script's map is loaded.
func (d *Debugger) skipEngine(ctx context.Context, h *halt, skip bool) {
	if was, _ := d.skipping.Swap(h.session, skip); was != skip && (was != nil || !skip) {
		patterns := frames.EnginePatterns
		if !skip {
			patterns = patterns[:1] // our own code is never entered
		}
		h.session.Post("Debugger.setBlackboxPatterns", debugger.NewSetBlackboxPatternsArgs(patterns))
	}
	for _, call := range h.calls {
		if !call.Script.SetSkipping(skip) {
			continue
		}
		positions := []debugger.ScriptPosition{}
		for _, r := range call.Script.IgnoredRanges(ctx) {
			if skip {
				positions = append(positions, scriptPosition(r.Start), scriptPosition(r.End))
			}
		}
		h.session.Post("Debugger.setBlackboxedRanges", debugger.NewSetBlackboxedRangesArgs(call.Script.ID, positions))
	}
}

func scriptPosition(at frames.Position) debugger.ScriptPosition {
	return debugger.ScriptPosition{LineNumber: at.Line, ColumnNumber: at.Col}
}

func sameFunction(a, b debugger.CallFrame) bool {
	return a.FunctionLocation != nil && b.FunctionLocation != nil &&
		a.FunctionLocation.ScriptID == b.FunctionLocation.ScriptID && frames.At(*a.FunctionLocation) == frames.At(*b.FunctionLocation)
}

// isOnStackOf reports whether the frame that the step started in is on a halt's stack.
func (s *step) isOnStackOf(h *halt) bool {
	depth := len(h.CallFrames)
	return depth >= s.depth && s.depth > 0 && sameFunction(h.CallFrames[depth-s.depth], s.from.CallFrame)
}

func (s *step) isOnRow(ctx context.Context, at frames.Position) bool {
	at = s.from.Script.FirstToRun(ctx, at)
	return slices.ContainsFunc(s.row, func(r sourcemap.Range) bool { return r.Start.Compare(at) <= 0 && at.Compare(r.End) < 0 })
}

func (s *step) stopsIn(call frames.Call) bool {
	return !call.IsOurs() && !call.Glue && (s.engine || !call.Skipped)
}

// canReturn reports whether the step has a caller to stop in.
func (s *step) canReturn(h *halt) bool { return slices.ContainsFunc(h.calls[1:], s.stopsIn) }

// continueStep reports whether the step ends at this halt. If not, it has sent V8 on.
func (d *Debugger) continueStep(ctx context.Context, h *halt, s *step, v *verdict) (stop bool) {
	calls, depth := d.callsOf(ctx, h), len(h.CallFrames)
	if len(calls) == 0 {
		h.session.Post("Debugger.resume", nil)
		return false
	}
	top := calls[0]
	if s.hops++; s.awaiting && !h.isThrow() && sameFunction(top.CallFrame, s.from.CallFrame) {
		s.awaiting, s.depth, v.ours = false, depth, false
		d.dropPassing(ctx, s)
	}
	// After an await the same call goes on, on another stack.
	if !v.ours && depth < s.depth && sameFunction(top.CallFrame, s.from.CallFrame) && s.from.Func != nil && (s.from.Func.Async || s.from.Func.Generator) {
		s.depth = depth
	}
	isBelow := s.isOnStackOf(h)
	isHome, isMachine := isBelow && depth == s.depth, top.Func != nil && top.Func.IsMachine()
	switch {
	case s.awaiting, v.ours && !isBelow && s.kind != stepAny && s.returned == nil:
		h.session.Post("Debugger.resume", nil)
	case s.hops > maxHops:
		stop = true
	case isBelow && h.isThrow():
		d.stepPastThrow(ctx, h, s)
	case isBelow && !isHome && s.kind != StepInto:
		h.session.Post("Debugger.stepOut", nil)
	case isHome && top.ReturnValue != nil && s.kind != StepOut && !top.Glue && !isMachine && !s.canReturn(h):
		stop = true // the last chance to see what the handler did
	case isHome && (s.kind == StepOut || top.Glue || s.isOnRow(ctx, top.At) || top.ReturnValue != nil && isMachine):
		d.advance(ctx, h, s, top)
	case s.stopsIn(top) && (top.ReturnValue == nil || isHome || s.returned == nil):
		stop = true
	case s.stopsIn(top) || top.Glue && !top.Skipped && top.ReturnValue != nil && !isBelow:
		// Back in a caller that has nothing left to do but return.
		if stop = s.stopsIn(top); !stop {
			d.leaveFunction(h, s)
		}
	case s.kind == StepInto && isBelow, s.kind == stepAny:
		d.skipEngine(ctx, h, !s.engine)
		h.session.Post("Debugger.stepInto", nil)
	case top.Glue && !top.Skipped:
		h.session.Post("Debugger.stepOver", nil)
	default:
		d.leaveFunction(h, s)
	}
	if stop {
		v.Reason, v.enterEngine, v.returned = "step", s.engine, s.returned
		if top.ReturnValue != nil && isHome {
			v.returned = top.ReturnValue
		}
		if v.returned != nil && v.returned.Type == "undefined" {
			v.returned = nil
		}
	}
	return stop
}

// advance makes one of V8's steps in the frame that the user's step started in.
func (d *Debugger) advance(ctx context.Context, h *halt, s *step, top frames.Call) {
	isMachine := top.Func != nil && top.Func.IsMachine()
	if top.ReturnValue != nil {
		if isMachine && top.Func.Suspends(top.Script.Offset(top.Code, top.At)) && d.awaitMachine(ctx, s, top) {
			h.session.Post("Debugger.resume", nil)
			return
		}
		if s.returned = top.ReturnValue; isMachine {
			s.returned = &runtime.RemoteObject{Type: "undefined"} // what a machine returns is an instruction to its driver
		}
		d.leaveFunction(h, s)
		return
	}
	if s.kind == StepInto {
		h.session.Post("Debugger.stepInto", debugger.NewStepIntoArgs().SetSkipList(s.skipList(ctx, top)))
	} else {
		h.session.Post("Debugger.stepOver", debugger.NewStepOverArgs().SetSkipList(s.skipList(ctx, top)))
	}
}

// skipList lets V8 pass by itself over the places where this step would only go on.
// It leaves in the returns, where the value is to be had.
func (s *step) skipList(ctx context.Context, top frames.Call) (list []debugger.LocationRange) {
	if top.Func == nil {
		return nil
	}
	breaks, _ := top.Script.BreaksIn(ctx, top.Code, top.Func) // without them, the step takes more hops
	for _, each := range breaks {
		if !each.IsReturn && (s.kind == StepOut || s.isOnRow(ctx, each.At)) {
			end := frames.Position{Line: each.At.Line, Col: each.At.Col + 1}
			if n := len(list); n == 0 || list[n-1].End != scriptPosition(end) {
				list = append(list, debugger.LocationRange{ScriptID: top.Script.ID, Start: scriptPosition(each.At), End: scriptPosition(end)})
			}
		}
	}
	return list
}

// leaveFunction steps out. With no game code to return to, the step ends and the game runs on.
func (d *Debugger) leaveFunction(h *halt, s *step) {
	top := h.calls[0]
	isAwaited := top.Func != nil && top.Func.Async && h.AsyncStackTrace != nil && slices.ContainsFunc(h.AsyncStackTrace.CallFrames, func(parent runtime.CallFrame) bool {
		script := d.Scripts.Find(h.session, parent.ScriptID)
		return script != nil && !script.IsEngine()
	})
	if isAwaited || s.canReturn(h) {
		h.session.Post("Debugger.stepOut", nil)
		return
	}
	d.mu.Lock()
	s.ended, d.run.step = h, nil
	d.mu.Unlock()
	h.session.Post("Debugger.resume", nil)
}

// awaitMachine arranges to halt when this very call of a compiled async function goes on after its await.
func (d *Debugger) awaitMachine(ctx context.Context, s *step, top frames.Call) bool {
	params, _ := top.Func.Params()
	agent, err := d.game.Agent(ctx, top.Script.Context)
	if err != nil || agent.Read(ctx, "expose", nil, nil) != nil {
		return false
	}
	awaited := d.agentExpression() + ".awaited"
	head, err := firstBreak(ctx, top.Script, top.Code, top.Func, top.Func.Body())
	if err == nil {
		_, err = top.Run(ctx, awaited+"="+params[0])
	}
	if err != nil {
		return false
	}
	d.game.KeepLease()
	s.awaiting = d.pass(ctx, s, passing{terms: []term{{spotIn(top.Script, head), "(" + awaited + "===" + params[0] + ")"}}}) == nil
	return s.awaiting
}

// endStep takes away what a step left in the page, now that the game has stopped.
func (d *Debugger) endStep(ctx context.Context, s *step) {
	if d.remove(func(b *breakpoint) bool { return b.Kind == kindRunTo }) > 0 {
		d.applyLater()
	}
	if s != nil && s.awaiting {
		d.dropPassing(context.WithoutCancel(ctx), s)
	}
}
