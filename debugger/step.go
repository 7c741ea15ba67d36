package debugger

import (
	"context"
	"slices"

	"github.com/mafredri/cdp/protocol/debugger"
	"github.com/mafredri/cdp/protocol/runtime"

	"github.com/copse-debug/copse-debug/bridge"
	"github.com/copse-debug/copse-debug/debugger/internal/stepping"
	"github.com/copse-debug/copse-debug/fault"
	"github.com/copse-debug/copse-debug/frames"
	"github.com/copse-debug/copse-debug/internal/js/sourcemap"
)

// A step is one step of the user's, as it stands between two of V8's. It never changes.
type step struct {
	stepping.Plan
	session v8Session
	// document is the life of the one that it started in, if any.
	document context.Context
	// from is the call that it started in, and line the generated code of the line that it started on.
	from frames.Call
	line []sourcemap.Range
}

// stepKey is the key of the temporary breakpoints of the step under way.
type stepKey struct{}

// stackOf is a pause as package stepping sees it.
func stackOf(ctx context.Context, p *pauseDetail) stepping.Pause {
	calls := p.calls(ctx)
	stack := stepping.Pause{Frames: make([]stepping.Frame, len(calls)), Threw: p.isThrow()}
	for i, call := range calls {
		frame := stepping.Frame{Ours: call.IsOurs(), Engine: call.Skipped, Generated: call.Glue, Returning: call.ReturnValue}
		if header := call.FunctionLocation; header != nil {
			frame.Function = stepping.Function{Script: header.ScriptID, Line: header.LineNumber, Col: frames.At(*header).Col}
		}
		if fn := call.Func; fn != nil {
			frame.Async, frame.Machine = fn.Async || fn.Generator, fn.IsMachine()
			if fn.Async && frame.Returning != nil && !fn.ReturnsValue() {
				frame.Returning = &runtime.RemoteObject{Type: "undefined"} // V8 gives its promise
			}
			frame.Catches = stack.Threw && !call.Skipped && !call.Unmapped && fn.Catches(call.Script.Offset(call.Code, call.At))
		}
		stack.Frames[i] = frame
	}
	if len(calls) == 0 {
		return stack
	}
	top := calls[0]
	stack.Suspends = stack.Frames[0].Machine && top.ReturnValue != nil && top.Func.Suspends(top.Script.Offset(top.Code, top.At))
	stack.AwaitedByGame = p.AsyncStackTrace != nil && slices.ContainsFunc(p.AsyncStackTrace.CallFrames, func(parent runtime.CallFrame) bool {
		script := p.scripts.Find(p.session, parent.ScriptID)
		return script != nil && !script.IsEngine()
	})
	return stack
}

// mayArriveAt reports whether a pause can be this step's own doing: it is in the step's function, in what that calls, or in a caller.
func (s *step) mayArriveAt(ctx context.Context, p *pauseDetail) bool {
	stack := stackOf(ctx, p)
	return s.Kind == stepping.Anywhere || s.IsOnStack(stack) || s.Returned != nil || stack.Frames[0].Function == s.From.Function
}

func (s *step) isOnLine(ctx context.Context, at frames.Position) bool {
	if len(s.line) == 0 {
		return false
	}
	at = s.from.Script.FirstToRun(ctx, at)
	return slices.ContainsFunc(s.line, func(r sourcemap.Range) bool { return r.Start.Compare(at) <= 0 && at.Compare(r.End) < 0 })
}

// nextLine is the first line that starts at a pause in the step's own function, other than the one that it started on.
func (s *step) nextLine(p *pauseDetail) (frames.Origin, bool) {
	// A line may be caught at two places in a row, and the second must not take the step back.
	if len(p.lines) > 0 && !slices.ContainsFunc(p.lines, func(each frames.Origin) bool { return each.Line == s.from.Line }) {
		return p.lines[0], true
	}
	return p.lineAfter(s.from.Origin)
}

// shownAs is the pause that the step has arrived at, with the line that it has got to.
func (s *step) shownAs(ctx context.Context, p *pauseDetail) *pauseDetail {
	if len(p.merged) == 0 || stackOf(ctx, p).Frames[0].Function != s.From.Function {
		return p
	}
	if line, ok := s.nextLine(p); ok {
		return p.shownAt(ctx, line)
	}
	return p.shownAt(ctx, s.from.Origin) // the end of a merged statement is on whichever line the minifier put last
}

// A stepper turns the moves that package stepping chooses into actions.
type stepper struct {
	game   *bridge.Game
	placer *placer
}

// start plans a step from a pause that is shown.
func (t stepper) start(ctx context.Context, pause *Pause, kind stepping.Kind, entersEngine bool) action {
	p, shown := pause.detail, pause.stop.Calls
	s, from := step{session: p.session}, 0
	if len(shown) > 0 {
		s.document = shown[pause.Focus].Script.Context.Life()
	}
	// Between two frames no game code is on the stack, and any step goes to the next that runs.
	if len(shown) == 0 || !shown[pause.Focus].IsGames() && p.calls(ctx)[0].IsOurs() {
		kind = stepping.Anywhere
	} else {
		s.from = shown[pause.Focus]
		s.line = s.from.RowRanges(ctx)
		from = slices.IndexFunc(p.CallFrames, func(f debugger.CallFrame) bool { return f.CallFrameID == s.from.CallFrameID })
		entersEngine = entersEngine || s.from.Skipped && pause.Reason != "pause" && pause.Reason != "other"
	}
	stack := stackOf(ctx, p)
	var move stepping.Move
	s.Plan, move = stepping.Start(kind, entersEngine, stack, from)
	next := t.actionFor(ctx, p, stack, s, move)
	next.setup = skipRanges(ctx, p, !s.EntersEngine)
	return next
}

// next carries a step through a pause. If the step ends there, it returns the step as it has arrived instead.
func (t stepper) next(ctx context.Context, p *pauseDetail, was *step, incidental bool) (_ action, arrived *step) {
	stack, s := stackOf(ctx, p), *was
	stack.Incidental = incidental
	if len(stack.Frames) > 0 && stack.Frames[0].Function == s.From.Function {
		_, startsLine := s.nextLine(p)
		stack.OnLine = !startsLine && (len(p.merged) > 0 || stack.Frames[0].ReturnsNothing() || s.isOnLine(ctx, p.calls(ctx)[0].At))
	}
	var move stepping.Move
	s.Plan, move = was.Next(stack)
	if was.Awaiting && !s.Awaiting {
		t.placer.dropTemporary(ctx, stepKey{})
	}
	if move == stepping.Stop {
		return action{}, &s
	}
	next := t.actionFor(ctx, p, stack, s, move)
	if move == stepping.StepInto {
		next.setup = skipRanges(ctx, p, !s.EntersEngine)
	}
	return next, nil
}

func (t stepper) actionFor(ctx context.Context, p *pauseDetail, stack stepping.Pause, s step, move stepping.Move) action {
	calls, next := p.calls(ctx), resume
	var err error
	switch move {
	case stepping.Stop, stepping.Finish:
		next.endsStep = true
		return next
	case stepping.Resume:
	case stepping.StepOver:
		next.command = command{method: "Debugger.stepOver"}
	case stepping.StepInto:
		next.command = command{method: "Debugger.stepInto"}
	case stepping.StepOut:
		next.command = command{method: "Debugger.stepOut"}
	case stepping.OverLine:
		next.command = command{"Debugger.stepOver", debugger.NewStepOverArgs().SetSkipList(s.skipList(ctx, calls[0], p.merged))}
	case stepping.IntoLine:
		next.command = command{"Debugger.stepInto", debugger.NewStepIntoArgs().SetSkipList(s.skipList(ctx, calls[0], p.merged))}
	case stepping.AwaitMachine:
		err = t.awaitMachine(ctx, calls[0])
	case stepping.AwaitCatch:
		s.from = calls[len(stepping.Unwound(stack.Frames))-1]
		s.line = s.from.RowRanges(ctx)
		err = t.awaitMachine(ctx, s.from)
	case stepping.AwaitFunction:
		err = t.awaitFunction(ctx, s.from)
	}
	if (move == stepping.OverLine || move == stepping.IntoLine) && s.Kind != stepping.Out && len(p.merged) > 1 {
		t.awaitLines(ctx, p.merged, calls[0])
	}
	// Without a breakpoint to bring it back, the step relies on V8.
	if err != nil {
		s.Awaiting, next.command = false, command{method: "Debugger.stepOver"}
	}
	next.step = &s
	return next
}

// skipList lets V8 pass by itself over the places where this step would only go on.
// It leaves in the returns, where the value is to be had.
func (s *step) skipList(ctx context.Context, top frames.Call, merged frames.Merged) (list []debugger.LocationRange) {
	if top.Func == nil {
		return nil
	}
	breaks, _ := top.Script.BreaksIn(ctx, top.Code, top.Func) // without them, the step takes more hops
	for _, each := range slices.SortedFunc(slices.Values(breaks), func(a, b frames.Break) int { return a.At.Compare(b.At) }) {
		// V8 would pass a breakpoint there too.
		startsLine := s.Kind != stepping.Out && len(merged) > 1 && merged.HasStopAt(each.At)
		if each.IsReturn || startsLine || s.Kind != stepping.Out && !s.isOnLine(ctx, each.At) {
			continue
		}
		// V8 refuses ranges that touch.
		start, end := scriptPosition(each.At), scriptPosition(frames.Position{Line: each.At.Line, Col: each.At.Col + 1})
		if n := len(list); n > 0 && (list[n-1].End == start || list[n-1].End == end) {
			list[n-1].End = end
		} else {
			list = append(list, debugger.LocationRange{ScriptID: top.Script.ID, Start: start, End: end})
		}
	}
	return list
}

// skipRanges tell V8 which parts of the stack's scripts to pass through. They are known only once a script's map is loaded.
func skipRanges(ctx context.Context, p *pauseDetail, skip bool) (commands []command) {
	for _, call := range p.calls(ctx) {
		isNews := call.Script.SetSkipping(skip)
		if !isNews {
			continue
		}
		positions := []debugger.ScriptPosition{}
		for _, r := range call.Script.IgnoredRanges(ctx) {
			if skip {
				positions = append(positions, scriptPosition(r.Start), scriptPosition(r.End))
			}
		}
		commands = append(commands, command{"Debugger.setBlackboxedRanges", debugger.NewSetBlackboxedRangesArgs(call.Script.ID, positions)})
	}
	return commands
}

func scriptPosition(at frames.Position) debugger.ScriptPosition {
	return debugger.ScriptPosition{LineNumber: at.Line, ColumnNumber: at.Col}
}

// awaitLines arranges a pause at the lines of a merged statement that V8 would pass.
func (t stepper) awaitLines(ctx context.Context, merged frames.Merged, call frames.Call) {
	var starts temporary
	for _, stop := range merged {
		for _, at := range stop.Calls {
			if at != call.At {
				starts.clauses = append(starts.clauses, clause{locationIn(call.Script, at), always})
			}
		}
	}
	if len(starts.clauses) > 0 {
		_ = t.placer.setTemporary(ctx, stepKey{}, starts) // without them, V8's own steps remain
	}
}

// awaitMachine arranges a pause for when this very call of a compiled async function goes on.
func (t stepper) awaitMachine(ctx context.Context, call frames.Call) error {
	agent, err := t.game.Agent(ctx, call.Script.Context)
	if err != nil {
		return err
	}
	if err := expose(ctx, t.game, agent); err != nil {
		return err
	}
	head, err := firstBreak(ctx, call.Script, call.Code, call.Func, call.Func.Body())
	if err != nil {
		return err
	}
	params, _ := call.Func.Params()
	awaited, state := debugObject(t.game)+".awaited", params[0]
	if _, err := call.Run(ctx, awaited+"="+state); err != nil {
		return err
	}
	return t.placer.setTemporary(ctx, stepKey{}, temporary{clauses: []clause{{locationIn(call.Script, head), "(" + awaited + "===" + state + ")"}}})
}

// awaitFunction arranges a pause for wherever a call's function goes on.
func (t stepper) awaitFunction(ctx context.Context, call frames.Call) error {
	if call.Func == nil {
		return fault.New(fault.Unsupported, "the function's text is unknown")
	}
	breaks, err := call.Script.BreaksIn(ctx, call.Code, call.Func)
	if err != nil {
		return err
	}
	var everywhere temporary
	for _, each := range breaks {
		everywhere.clauses = append(everywhere.clauses, clause{locationIn(call.Script, each.At), always})
	}
	return t.placer.setTemporary(ctx, stepKey{}, everywhere)
}
