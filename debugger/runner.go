package debugger

import (
	"context"
	"slices"
	"sync/atomic"
	"time"

	"github.com/mafredri/cdp/protocol/debugger"
	"github.com/mafredri/cdp/protocol/runtime"

	"github.com/copse-debug/copse-debug/fault"
	"github.com/copse-debug/copse-debug/frames"
	"github.com/copse-debug/copse-debug/internal/base/notify"
)

// A v8Session is a session, as far as the run state needs it.
type v8Session interface {
	Send(method string, params any, replied func(error)) error
	Life() context.Context
}

// A v8Pause is V8 being paused in one session, whether or not users get to see it.
type v8Pause struct {
	session v8Session
	// life ends when V8 runs again.
	life context.Context
	// filtered ends once the pause has been shown, left to another debugger, or is over.
	filtered context.Context

	// The rest is the runner's.
	end, endFiltering context.CancelFunc
	filter            pauseFilter
	shown             *Pause
	// isClaimed is set once a client has begun to end the pause.
	isClaimed, wasRefused bool
	// ending waits for the game to run on from this pause.
	ending chan<- arrival
}

// A pauseFilter decides what becomes of a pause. It runs on a goroutine of its own, and may call the page.
type pauseFilter func(ctx context.Context, now situation) action

// A situation is what the run state contributes to the meaning of a pause.
type situation struct {
	// life ends with the pause.
	life context.Context
	// step is the one under way in the pause's session.
	step *step
	// requested is the pause that a client has asked for, if any.
	requested request
	// interrupted says that we have asked V8 to pause.
	interrupted bool
	// refused says that V8 has refused to go on from this pause.
	refused bool
	// ranFor is how long the game has run so far, without its pauses.
	ranFor time.Duration
}

// A request is for a pause. A later one is satisfied by more pauses.
type request int

const (
	noRequest request = iota
	// atFrame is for the page's own stop before a frame.
	atFrame
	inGameCode
	anywhere
)

func (r request) reason() string {
	return map[request]string{atFrame: "frame", inGameCode: "pause", anywhere: "pause"}[r]
}

type command struct {
	method string
	params any
}

// An action says what becomes of a pause. The zero value leaves it to another debugger.
type action struct {
	show *Pause
	// command makes V8 go on, after setup.
	command command
	setup   []command
	// step is the step that the command is part of.
	step *step
	// endsStep ends the step under way with the game running.
	endsStep bool
	// interrupts says that the command leads to a pause that is no step's.
	interrupts bool
}

var resume = action{command: command{method: "Debugger.resume"}}

// An arrival is how going on from a pause has ended: at another pause, with the game running, or with an error.
type arrival struct {
	pause *Pause
	err   error
}

// sessionState is what the runner knows of one session.
type sessionState struct {
	// pauses counts its pauses so far.
	pauses int
	// skipsUnnamed has V8 pass through all scripts without a URL.
	skipsUnnamed bool
	// pausesAtThrows and skipping are what V8 has been told.
	pausesAtThrows bool
	skipping       skipping
	// interrupted is set from our Debugger.pause to the next pause.
	interrupted bool
	// hasLostStep is set while V8 waits for a step that went with its document.
	hasLostStep bool
}

// skipping is how the code that V8 passes through differs from the engine's scripts.
type skipping struct{ entersEngine, skipsUnnamed bool }

// A runner owns the run state. All of it is read and written on the goroutine of run, which
// never waits for a reply or a listener. It alone tells V8 to go on, and it alone emits events.
//
// The methods in this file run on that goroutine. Those in runner_requests.go are for the others.
type runner struct {
	life  context.Context
	inbox chan func()
	tell  func(Event)
	// runsOn is told when the game runs with no step under way. It must not block.
	runsOn func()
	// current is the pause that users can work with, and changed is signalled after it and its events.
	current atomic.Pointer[Pause]
	changed notify.Change
	// shown counts the pauses that have been published.
	shown atomic.Int64

	sessions map[v8Session]*sessionState
	// pauses has at most one for each session, oldest first.
	pauses    []*v8Pause
	announced *Pause
	step      *step
	// stepping waits for the step's end.
	stepping chan<- arrival
	// sawUncaught is set once an exception has gone uncaught under the step.
	sawUncaught bool
	// requests are those that clients wait on.
	requests []*request
	// wantsThrows is set while a breakpoint needs V8 to pause at throws.
	wantsThrows bool
	ranFor      time.Duration
	runsSince   time.Time
}

func newRunner(life context.Context, tell func(Event)) *runner {
	r := &runner{life: life, inbox: make(chan func(), 256), tell: tell, runsOn: func() {}, sessions: map[v8Session]*sessionState{}, runsSince: time.Now()}
	go r.run()
	return r
}

func (r *runner) run() {
	for {
		select {
		case handle := <-r.inbox:
			handle()
		case <-r.life.Done():
			r.pauses = nil
			r.publish()
			return
		}
	}
}

func (r *runner) stateOf(session v8Session) *sessionState {
	if r.sessions[session] == nil {
		r.sessions[session] = &sessionState{}
	}
	return r.sessions[session]
}

func (r *runner) pauseOf(session v8Session) *v8Pause {
	at := slices.IndexFunc(r.pauses, func(p *v8Pause) bool { return p.session == session })
	if at < 0 {
		return nil
	}
	return r.pauses[at]
}

func (r *runner) stepOf(session v8Session) *step {
	if r.step == nil || r.step.session != session {
		return nil
	}
	return r.step
}

func (r *runner) requested() (widest request) {
	for _, each := range r.requests {
		widest = max(widest, *each)
	}
	return widest
}

// publish makes the oldest pause that is shown the one that users see. Frames in other processes may have stopped behind it.
func (r *runner) publish() {
	var visible, current *Pause
	if at := slices.IndexFunc(r.pauses, func(p *v8Pause) bool { return p.shown != nil }); at >= 0 {
		visible = r.pauses[at].shown
		if !r.pauses[at].isClaimed {
			current = visible
		}
	}
	r.current.Store(current)
	if visible != r.announced {
		if r.announced != nil {
			r.tell(Event{Type: "resumed"})
		}
		if visible != nil {
			r.tell(Event{Type: "paused", Paused: visible})
		}
		r.announced = visible
	}
	r.changed.Signal()
}

func (r *runner) onPaused(session v8Session, filter pauseFilter) {
	r.endPause(session) // V8 may repeat a pause to a client that joins it
	if len(r.pauses) == 0 {
		r.ranFor += time.Since(r.runsSince)
	}
	p := &v8Pause{session: session, filter: filter}
	p.life, p.end = context.WithCancel(session.Life())
	p.filtered, p.endFiltering = context.WithCancel(p.life)
	r.pauses = append(r.pauses, p)

	state := r.stateOf(session)
	now := situation{step: r.stepOf(session), requested: r.requested(), interrupted: state.interrupted, ranFor: r.ranFor}
	state.pauses++
	state.interrupted = false
	r.filter(p, now)
}

func (r *runner) filter(p *v8Pause, now situation) {
	now.life = p.life
	go func() {
		ctx, cancel := context.WithTimeout(p.life, backgroundTimeout)
		defer cancel()
		next := p.filter(ctx, now)
		r.post(func() {
			if (next.step != nil || next.endsStep) && r.step != now.step {
				next = resume // the step has ended meanwhile
			}
			switch {
			case p.life.Err() != nil:
			case next.command.method != "" && !now.refused && r.requested() > max(now.requested, atFrame):
				// V8 ignores a request to pause while it is paused, so this pause serves.
				now.requested = r.requested()
				r.filter(p, now)
			default:
				r.act(p, next)
			}
		})
	}()
}

func (r *runner) act(p *v8Pause, next action) {
	if next.command.method != "" {
		r.goOn(p, next)
		return
	}
	if next.show != nil {
		next.show.v8, p.shown, r.requests = p, next.show, nil
		r.publish()
		r.shown.Add(1)
		r.endStep(arrival{pause: p.shown})
	}
	p.endFiltering()
}

// goOn is the one place where V8 is told to end a pause.
func (r *runner) goOn(p *v8Pause, next action) {
	if next.step != nil {
		r.step = next.step
	} else if next.endsStep {
		p.ending, r.stepping = r.stepping, nil
		r.endStep(arrival{})
	}
	r.configure(p.session)
	r.stateOf(p.session).interrupted = next.interrupts
	for _, each := range next.setup {
		_ = p.session.Send(each.method, each.params, nil) // the command's reply tells of a lost session
	}
	sent := r.step
	err := p.session.Send(next.command.method, next.command.params, func(err error) {
		if err != nil {
			r.post(func() { r.onRefused(p, sent, err) })
		}
	})
	if err != nil {
		r.onRefused(p, sent, err)
	}
}

// onRefused keeps the game from being frozen while it is reported as running.
func (r *runner) onRefused(p *v8Pause, sent *step, err error) {
	endStep := func(err error) {
		if sent != nil && r.stepOf(p.session) == sent {
			r.endStep(arrival{err: err})
		}
	}
	switch {
	case p.life.Err() != nil: // another debugger was quicker
		endStep(errRunning)
	case p.shown != nil:
		p.isClaimed = false
		r.publish()
		answer(&p.ending, arrival{err: err})
		endStep(err)
	case !p.wasRefused:
		p.wasRefused = true
		if p.ending != nil {
			r.stepping, p.ending = p.ending, nil
		}
		r.filter(p, situation{step: r.stepOf(p.session), refused: true, ranFor: r.ranFor})
	}
}

func answer(waiter *chan<- arrival, result arrival) {
	if *waiter != nil {
		*waiter <- result // it has room for one
		*waiter = nil
	}
}

// configure tells V8 what the breakpoints and the step need of it.
func (r *runner) configure(session v8Session) {
	state, step := r.stateOf(session), r.stepOf(session)
	// What the game itself leaves uncaught is for the filter to say, so V8 pauses at every throw or at none.
	if wanted := r.wantsThrows || step != nil; wanted != state.pausesAtThrows {
		state.pausesAtThrows = wanted
		mode := map[bool]string{true: "all", false: "none"}[wanted]
		_ = session.Send("Debugger.setPauseOnExceptions", debugger.NewSetPauseOnExceptionsArgs(mode), nil) // a lost session needs nothing
	}
	if wanted := (skipping{step != nil && step.EntersEngine, state.skipsUnnamed}); wanted != state.skipping {
		state.skipping = wanted
		patterns := frames.EnginePatterns
		if wanted.entersEngine {
			patterns = patterns[:1] // our own code is never entered
		}
		_ = session.Send("Debugger.setBlackboxPatterns", map[string]any{"patterns": patterns, "skipAnonymous": wanted.skipsUnnamed}, nil)
	}
}

func (r *runner) endPause(session v8Session) {
	p := r.pauseOf(session)
	if p == nil {
		return
	}
	p.end()
	r.pauses = slices.DeleteFunc(r.pauses, func(other *v8Pause) bool { return other == p })
	r.runsSince = time.Now()
	if p.shown != nil {
		r.publish()
	}
	r.checkRunsOn()
	answer(&p.ending, arrival{})
}

func (r *runner) endStep(result arrival) {
	r.step = nil
	r.checkRunsOn()
	answer(&r.stepping, result)
}

func (r *runner) checkRunsOn() {
	if r.step == nil && len(r.pauses) == 0 {
		r.runsOn()
	}
}

var errStepNavigated = fault.New(fault.Interrupted, "the page navigated before the step arrived, and the game is running")

// A step may lose its stack, to a navigation or to an uncaught exception. V8 then never pauses for
// it, and passes every breakpoint while it waits. Any pause makes it forget the step.

func (r *runner) abandonStep(session v8Session) {
	step := r.stepOf(session)
	if step == nil {
		return
	}
	r.stateOf(session).hasLostStep = true
	var err error = errStepNavigated
	if step.document != nil && fault.Is(context.Cause(step.document), fault.Crashed, fault.NoTab, fault.NoBrowser) {
		err = context.Cause(step.document)
	}
	r.endStep(arrival{err: err})
}

func (r *runner) interrupt(session v8Session) {
	r.stateOf(session).interrupted = true
	_ = session.Send("Debugger.pause", nil, nil) // a lost session needs nothing
}

const insistEvery = 100 * time.Millisecond

// insist asks V8 to pause for as long as a request stands. It drops that if it comes in the engine's code, or as a pause ends.
func (r *runner) insist(wanted *request, session v8Session) {
	if !slices.Contains(r.requests, wanted) {
		return
	}
	if r.pauseOf(session) == nil {
		r.interrupt(session)
	}
	time.AfterFunc(insistEvery, func() { r.post(func() { r.insist(wanted, session) }) })
}

// endStepIfIdle ends a step under which the page comes to rest. If the step has kept its stack, V8 pauses first.
func (r *runner) endStepIfIdle(session v8Session) {
	step, pauses := r.stepOf(session), r.stateOf(session).pauses
	if step == nil || r.pauseOf(session) != nil {
		return
	}
	r.evaluate(session, runtime.NewEvaluateArgs("0").SetDisableBreaks(true), func() {
		if r.step != step || r.stateOf(session).pauses != pauses {
			return
		}
		waiter := r.stepping
		r.stepping = nil
		r.endStep(arrival{})
		r.interrupt(session)
		// This gives the pause a place, so that breakpoints work again by the time that the step returns.
		r.evaluate(session, runtime.NewEvaluateArgs("0"), func() { answer(&waiter, arrival{}) })
	})
}

func (r *runner) evaluate(session v8Session, args *runtime.EvaluateArgs, then func()) {
	_ = session.Send("Runtime.evaluate", args, func(error) { r.post(then) }) // a lost session ends the step itself
}
