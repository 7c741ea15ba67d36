package debugger

import (
	"cmp"
	"context"
	"slices"

	"github.com/copse-debug/copse-debug/debugger/internal/stepping"
)

// These are the ways into the runner from other goroutines. It handles them in order.

func (r *runner) post(handle func()) {
	select {
	case r.inbox <- handle:
	case <-r.life.Done():
	}
}

// ask runs question on the runner's goroutine, and returns its answer.
func ask[T any](r *runner, question func() T) (answer T, err error) {
	answers := make(chan T, 1)
	r.post(func() { answers <- question() })
	select {
	case answer = <-answers:
		return answer, nil
	case <-r.life.Done():
		return answer, context.Cause(r.life)
	}
}

// do returns once work has run, or the tab is gone.
func (r *runner) do(work func()) {
	_, _ = ask(r, func() bool {
		work()
		return true
	})
}

func (r *runner) emit(event Event) { r.post(func() { r.tell(event) }) }

// tellIfRunning has runsOn told now, if it is true now.
func (r *runner) tellIfRunning() { r.post(r.checkRunsOn) }

func (r *runner) paused(session v8Session, filter pauseFilter) {
	r.post(func() { r.onPaused(session, filter) })
}

func (r *runner) resumed(session v8Session) {
	r.post(func() {
		r.endPause(session)
		if step := r.stepOf(session); step != nil && (step.Unwinding || r.sawUncaught) {
			r.endStepIfIdle(session)
		}
	})
}

// threwUncaught follows an exception that nothing has caught, which may have taken a step's stack with it.
func (r *runner) threwUncaught(session v8Session) {
	r.post(func() {
		// An idle page may be one that awaits.
		if step := r.stepOf(session); step != nil && step.Kind != stepping.Anywhere && !step.From.MayAwait() {
			r.sawUncaught = true
			r.endStepIfIdle(session)
		}
	})
}

// documentsCleared and navigated are the start and the end of a navigation.
func (r *runner) documentsCleared(session v8Session) {
	r.post(func() {
		r.abandonStep(session)
		r.endPause(session)
		r.stateOf(session).skipsUnnamed = false
	})
}

func (r *runner) navigated(session v8Session) {
	r.post(func() {
		if state := r.stateOf(session); state.hasLostStep {
			state.hasLostStep = false
			r.interrupt(session)
		}
	})
}

// forget follows the end of a session, or of its debugger.
func (r *runner) forget(session v8Session) {
	r.do(func() {
		r.abandonStep(session)
		r.endPause(session)
		delete(r.sessions, session)
	})
}

// watchThrows says whether a breakpoint needs V8 to pause at throws. It returns once the session has been told.
func (r *runner) watchThrows(session v8Session, wanted bool) {
	r.do(func() {
		r.wantsThrows = wanted
		r.configure(session)
	})
}

// skipUnnamed has V8 pass through a session's scripts without a URL, from its next resume on.
func (r *runner) skipUnnamed(session v8Session) {
	r.post(func() { r.stateOf(session).skipsUnnamed = true })
}

// request has the next fitting pause shown, unless it is withdrawn first. If a session is given, V8 is asked to pause.
func (r *runner) request(wanted request, session v8Session) (withdraw func()) {
	r.do(func() {
		r.requests = append(r.requests, &wanted)
		if session != nil {
			r.insist(&wanted, session)
		}
	})
	return func() {
		r.post(func() {
			r.requests = slices.DeleteFunc(r.requests, func(other *request) bool { return other == &wanted })
		})
	}
}

// awaitFiltered waits until the pauses that there are now have been shown or have ended.
func (r *runner) awaitFiltered(ctx context.Context) error {
	pauses, err := ask(r, func() []*v8Pause { return slices.Clone(r.pauses) })
	for _, p := range pauses {
		select {
		case <-p.filtered.Done():
		case <-ctx.Done():
			return context.Cause(ctx)
		}
	}
	return err
}

// leave goes on from a pause as plan says, and waits until the game runs or, for a step, until that has ended.
// plan runs only for the first client that asks, so that two cannot both step from one pause.
func (r *runner) leave(ctx context.Context, from *Pause, plan func() action) (*Pause, error) {
	p := from.v8
	isOurs, err := ask(r, func() bool {
		wasFree := !p.isClaimed && p.life.Err() == nil
		p.isClaimed = true
		r.publish()
		return wasFree
	})
	if err != nil || !isOurs {
		return nil, cmp.Or[error](err, errRunning)
	}
	next, arrived := plan(), make(chan arrival, 1)
	r.post(func() {
		switch {
		case p.life.Err() != nil:
			arrived <- arrival{err: errRunning}
			return
		case next.show != nil: // the next line, at the same place of V8's
			p.isClaimed = false
			r.act(p, next)
			arrived <- arrival{pause: next.show}
			return
		case next.step == nil:
			p.ending = arrived
		default:
			r.endStep(arrival{})
			r.stepping, r.sawUncaught = arrived, false
		}
		r.goOn(p, next)
	})
	select {
	case result := <-arrived:
		return result.pause, result.err
	case <-ctx.Done():
		return nil, context.Cause(ctx)
	case <-p.session.Life().Done():
		return nil, context.Cause(p.session.Life())
	}
}

// documentGone ends a step in a frame that has navigated or been removed.
func (r *runner) documentGone() {
	r.post(func() {
		if step := r.step; step != nil && step.document != nil && step.document.Err() != nil {
			r.abandonStep(step.session)
		}
	})
}
