package debugger

import (
	"context"
	"slices"

	"github.com/mafredri/cdp/protocol/debugger"
	"github.com/mafredri/cdp/protocol/runtime"

	"github.com/copse-debug/copse-debug/cdpclient"
	"github.com/copse-debug/copse-debug/frames"
	"github.com/copse-debug/copse-debug/internal/base/jsonx"
)

// watchThrows has V8 halt at every throw while a breakpoint or a step needs it to.
// What the game itself leaves uncaught is for the judge to say.
func (d *Debugger) watchThrows(s *cdpclient.Session) {
	d.throwing.Lock()
	defer d.throwing.Unlock()
	wanted := d.findKind(KindException) != nil || d.findKind(KindTrace) != nil
	d.mu.Lock()
	wanted = wanted || d.run.step != nil
	d.mu.Unlock()
	if was, _ := d.haltsAtThrows.Swap(s, wanted); wanted != (was == true) {
		s.Post("Debugger.setPauseOnExceptions", debugger.NewSetPauseOnExceptionsArgs(map[bool]string{true: "all", false: "none"}[wanted]))
	}
}

func catches(call frames.Call) bool {
	return !call.Skipped && !call.Unmapped && call.Func != nil && call.Func.Catches(call.Script.Offset(call.Code, call.At))
}

// mayAwait reports whether a call is of an async function or a generator, native or compiled.
func mayAwait(call frames.Call) bool {
	return call.Func != nil && (call.Func.Async || call.Func.Generator || call.Func.IsMachine())
}

// unwound are the calls that a throw in the first one ends, or none if the game catches it.
// An async function is the last, since it turns the throw into a rejection.
func unwound(calls []frames.Call) []frames.Call {
	if last := slices.IndexFunc(calls, mayAwait); last >= 0 {
		calls = calls[:last+1]
	}
	// A state machine's text does not show which of its parts are in a try.
	if slices.ContainsFunc(calls, func(call frames.Call) bool { return catches(call) && !call.Func.IsMachine() }) {
		return nil
	}
	return calls
}

// weighThrow stops at a throw for break_exceptions, and where it ends the function that a step is in.
func (d *Debugger) weighThrow(ctx context.Context, h *halt, active *step, v *verdict) {
	var thrown struct {
		runtime.RemoteObject
		Uncaught bool `json:"uncaught"`
	}
	if jsonx.Unmarshal(h.Data, &thrown) != nil {
		return
	}
	d.tracer.noteThrow(thrown.RemoteObject)
	b, isUnderStep := d.findKind(KindException), active != nil && active.session == h.session && !active.awaiting && active.isOnStackOf(h)
	if b == nil && !isUnderStep {
		return
	}
	calls := slices.DeleteFunc(slices.Clone(d.callsOf(ctx, h)), frames.Call.IsOurs)
	first := slices.IndexFunc(calls, frames.Call.IsGames)
	if first < 0 {
		return
	}
	// Cocos catches and logs what update and onLoad throw, and to the game that is uncaught all the same.
	uncaught := thrown.Uncaught || h.Reason == "exception" && first == 0 && !slices.ContainsFunc(calls, catches)
	if b != nil && (uncaught || b.Target == "all" && first == 0) && d.check(ctx, h, b, calls[first], func(code string) string { return code }, v, "exception") {
		v.exception = &thrown.RemoteObject
	} else if isUnderStep && (thrown.Uncaught || first == 0) && active.isEndedBy(h, unwound(h.calls)) {
		v.Reason, v.exception = "exception", &thrown.RemoteObject
	}
}

// stepFromThrow goes on from a throw that ends the given calls. Unless something catches it after all, the step ends with the game running.
func (d *Debugger) stepFromThrow(ctx context.Context, h *halt, s *step, ending []frames.Call) {
	// A compiled async function has its catch blocks in its state machine, which a helper calls again.
	if last := ending[len(ending)-1]; last.Func != nil && last.Func.IsMachine() && d.awaitMachine(ctx, s, last) {
		d.mu.Lock()
		s.kind, s.from = StepOver, last
		d.mu.Unlock()
		s.row = last.Script.RowRanges(ctx, last.At)
		h.session.Post("Debugger.resume", nil)
	} else {
		h.session.Post("Debugger.stepOver", nil)
	}
	go d.endWhenIdle(s)
}

// stepPastThrow carries a step through a throw that users are not shown.
func (d *Debugger) stepPastThrow(ctx context.Context, h *halt, s *step) {
	switch ending := unwound(h.calls); {
	case s.isEndedBy(h, ending): // as where a compiler's helper throws what an await was refused with
		d.stepFromThrow(ctx, h, s, ending)
	case len(ending) > 0 && mayAwait(ending[len(ending)-1]) && d.awaitFrame(ctx, s): // V8 would lose the step there
		h.session.Post("Debugger.resume", nil)
	default:
		h.session.Post("Debugger.stepOver", nil)
	}
}

// isEndedBy reports whether the first calls of a halt include the one that the step is in.
func (s *step) isEndedBy(h *halt, ending []frames.Call) bool {
	return len(ending) > len(h.CallFrames)-s.depth
}

// awaitFrame arranges to halt wherever the function that a step is in goes on.
func (d *Debugger) awaitFrame(ctx context.Context, s *step) bool {
	if s.from.Func == nil {
		return false
	}
	breaks, err := s.from.Script.BreaksIn(ctx, s.from.Code, s.from.Func)
	var back passing
	for _, each := range breaks {
		back.terms = append(back.terms, term{spotIn(s.from.Script, each.At), "1"})
	}
	s.awaiting = err == nil && d.pass(ctx, s, back) == nil
	return s.awaiting
}
