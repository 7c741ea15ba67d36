package debugger

import (
	"context"

	"github.com/mafredri/cdp/protocol/runtime"

	"github.com/copse-debug/copse-debug/cdpclient"
)

// A step may lose its stack, to a navigation or to an uncaught exception. V8 then never halts for it, and
// passes every breakpoint while it waits. A nudge is a pause that users do not see, which makes V8 forget the step.

// nudge asks for that pause.
func (d *Debugger) nudge(s *cdpclient.Session) {
	d.mu.Lock()
	d.run.nudged = s
	d.mu.Unlock()
	s.Post("Debugger.pause", nil)
}

// wasNudged reports, once, that a halt may be the one that nudge asked for.
func (d *Debugger) wasNudged(h *halt) bool {
	d.mu.Lock()
	defer d.mu.Unlock()
	if d.run.nudged != h.session {
		return false
	}
	d.run.nudged = nil
	return true
}

// abandonStep notes that a session's documents are gone. It runs on the connection's reader.
func (d *Debugger) abandonStep(s *cdpclient.Session) {
	d.mu.Lock()
	defer d.mu.Unlock()
	if d.run.step != nil && d.run.step.session == s {
		d.run.step, d.run.numb = nil, s
	}
}

// revive nudges such a session once its new document is there. It runs on the connection's reader.
func (d *Debugger) revive(s *cdpclient.Session) {
	d.mu.Lock()
	defer d.mu.Unlock()
	if d.run.numb == s {
		d.run.numb = nil
		go d.nudge(s)
	}
}

// endStepIfUnwound follows an uncaught exception. It runs on the connection's reader.
func (d *Debugger) endStepIfUnwound(session *cdpclient.Session) {
	d.mu.Lock()
	defer d.mu.Unlock()
	// An idle page may be one that awaits.
	if s := d.run.step; s != nil && s.session == session && s.kind != stepAny && !mayAwait(s.from) {
		go d.endWhenIdle(s)
	}
}

// endWhenIdle ends a step that turns out to have lost its stack.
func (d *Debugger) endWhenIdle(s *step) {
	ctx, cancel := context.WithTimeout(s.session.Life(), backgroundTimeout)
	defer cancel()
	if d.idlesUnder(ctx, s) {
		d.endUnwound(ctx, s)
	}
}

// idlesUnder reports whether the page comes to rest while a step is still under way. If the
// step has kept its stack, it halts first.
func (d *Debugger) idlesUnder(ctx context.Context, s *step) bool {
	for {
		d.mu.Lock()
		haltsBefore, wasRunning := d.run.halted, len(d.run.halts) == 0
		d.mu.Unlock()
		if _, err := s.session.Runtime.Evaluate(ctx, runtime.NewEvaluateArgs("0").SetDisableBreaks(true)); err != nil {
			return false
		}
		d.mu.Lock()
		isUnderWay, hasHalted := d.run.step == s, d.run.halted != haltsBefore
		d.mu.Unlock()
		if !isUnderWay || wasRunning && !hasHalted {
			return isUnderWay
		}
	}
}

// endUnwound ends a step with the game running, once breakpoints work again.
func (d *Debugger) endUnwound(ctx context.Context, s *step) {
	d.mu.Lock()
	isUnderWay := d.run.step == s
	if isUnderWay {
		d.run.step = nil
	}
	d.mu.Unlock()
	if !isUnderWay {
		return
	}
	d.dropPassing(ctx, s)
	d.nudge(s.session)
	_, _ = s.session.Runtime.Evaluate(ctx, runtime.NewEvaluateArgs("0")) // gives the pause a place; failing that, the game does
	d.mu.Lock()
	s.ended = s.start
	d.mu.Unlock()
	d.changed.Signal()
}
