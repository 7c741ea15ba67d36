package debugger

import (
	"context"
	"encoding/json"
	"slices"

	"github.com/mafredri/cdp/protocol/debugger"

	"github.com/copse-debug/copse-debug/cdpclient"
	"github.com/copse-debug/copse-debug/fault"
	"github.com/copse-debug/copse-debug/frames"
)

// Pause is one stop of the game. It never changes.
type Pause struct {
	// Seq rises with each pause of a connection.
	Seq int `json:"seq"`
	// Reason is breakpoint, change, exception, step, frame, pause, debugger or other.
	Reason      string         `json:"reason"`
	Breakpoints []int          `json:"breakpoints,omitempty"`
	Frames      []frames.Frame `json:"frames"`
	// Focus indexes the frame that has its locals: the first of the game's.
	Focus     int              `json:"focus,omitzero"`
	Change    *Change          `json:"change,omitzero"`
	Exception *frames.Variable `json:"exception,omitzero"`
	// Returned is what the function that a step left, or is about to leave, returns.
	Returned *frames.Variable `json:"returned,omitzero"`
	// ConditionError is what a breakpoint's condition threw.
	ConditionError string `json:"conditionError,omitempty"`
	// Evals are the results of the breakpoints' expressions.
	Evals []Eval `json:"-"`

	stop *frames.Stop
	halt *halt
}

// Stack is the way to the pause's variables, for as long as the game stays stopped at it.
func (p *Pause) Stack() *frames.Stop { return p.stop }

// Change is the write that a watchpoint caught.
type Change struct {
	From json.RawMessage `json:"from"`
	To   json.RawMessage `json:"to"`
	// Late says that the write went round the property and was seen afterwards, so the stack does not show it.
	Late bool `json:"late,omitzero"`
}

// Eval is an expression evaluated at a pause.
type Eval struct {
	Expr    string          `json:"expr"`
	Value   json.RawMessage `json:"value,omitzero"`
	Preview string          `json:"-"`
	Error   string          `json:"error,omitempty"`
}

// A halt is V8 being stopped in one session, whether or not users get to see it.
type halt struct {
	debugger.PausedReply
	session *cdpclient.Session
	// life ends when V8 runs again.
	life context.Context
	end  context.CancelFunc
	// calls is set by the judge.
	calls []frames.Call
	// pause and leaving are guarded by Debugger.mu.
	pause   *Pause
	leaving bool
}

func (h *halt) isThrow() bool { return h.Reason == "exception" || h.Reason == "promiseRejection" }

// runState is guarded by Debugger.mu.
type runState struct {
	// halts has at most one entry for each session, oldest first.
	halts []*halt
	// halted counts all halts so far.
	halted int
	// reports are what the page has said since a session last ran.
	reports map[*cdpclient.Session][]report
	seq     int
	step    *step
	// wantsPause is the reason to give the next halt, which the user asked for.
	wantsPause string
	// numb is a session whose next document needs a nudge, and nudged one that has had it.
	numb, nudged *cdpclient.Session
}

func newRunState() runState { return runState{reports: map[*cdpclient.Session][]report{}} }

func (d *Debugger) halted(session *cdpclient.Session, paused debugger.PausedReply) {
	d.resumedQuietly(session) // V8 may repeat a pause to a client that joins it
	h := &halt{PausedReply: paused, session: session}
	h.life, h.end = context.WithCancel(session.Life())
	d.mu.Lock()
	d.run.halts = append(d.run.halts, h)
	d.run.halted++
	d.mu.Unlock()
	go d.judge(h)
}

func (d *Debugger) resumedQuietly(session *cdpclient.Session) (wasPaused bool) {
	d.mu.Lock()
	defer d.mu.Unlock()
	d.run.halts = slices.DeleteFunc(d.run.halts, func(h *halt) bool {
		if h.session == session {
			wasPaused = h.pause != nil
			h.end()
		}
		return h.session == session
	})
	return wasPaused
}

func (d *Debugger) resumed(session *cdpclient.Session) {
	d.takeReports(session)
	wasPaused := d.resumedQuietly(session)
	d.changed.Signal()
	if !wasPaused {
		return
	}
	d.Events.Emit(Event{Type: "resumed"})
	// A frame in another process may have stopped meanwhile.
	if next := d.Current(); next != nil {
		d.Events.Emit(Event{Type: "paused", Paused: next})
	}
}

// publish shows a halt to users, unless it has ended while it was being described.
func (d *Debugger) publish(h *halt, pause *Pause) {
	d.mu.Lock()
	live := h.life.Err() == nil
	if live {
		pause.halt, h.pause = h, pause
		d.run.wantsPause = ""
	}
	d.mu.Unlock()
	if live {
		d.Events.Emit(Event{Type: "paused", Paused: pause})
	}
	d.changed.Signal()
}

// Current is the pause that the game is stopped at, or nil.
func (d *Debugger) Current() *Pause {
	d.mu.Lock()
	defer d.mu.Unlock()
	for _, h := range d.run.halts {
		if h.pause != nil && !h.leaving {
			return h.pause
		}
	}
	return nil
}

// await returns once done reports true. It is checked after every change of the run state or the breakpoints.
func (d *Debugger) await(ctx context.Context, done func() bool) error {
	for {
		changed := d.changed.Next()
		if done() {
			return nil
		}
		select {
		case <-changed:
		case <-ctx.Done():
			return context.Cause(ctx)
		case <-d.tab.Life().Done():
			return context.Cause(d.tab.Life())
		}
	}
}

// awaitJudged waits until the halts that there are now have been published or have ended.
func (d *Debugger) awaitJudged(ctx context.Context) error {
	d.mu.Lock()
	halts := slices.Clone(d.run.halts)
	d.mu.Unlock()
	return d.await(ctx, func() bool {
		d.mu.Lock()
		defer d.mu.Unlock()
		return !slices.ContainsFunc(halts, func(h *halt) bool { return h.pause == nil && h.life.Err() == nil })
	})
}

// NextPause waits for the game to be stopped at a pause whose number is above after.
func (d *Debugger) NextPause(ctx context.Context, after int) (pause *Pause, err error) {
	err = d.await(ctx, func() bool {
		pause = d.Current()
		return pause != nil && pause.Seq > after
	})
	if err != nil {
		return nil, err
	}
	return pause, nil
}

var errRunning = fault.New(fault.NotPaused, "the game is running; stop it with a breakpoint or with pause")

// Stopped is the present pause. It is an error if the game is running.
func (d *Debugger) Stopped(ctx context.Context) (*Pause, error) {
	if err := d.Engage(ctx); err != nil {
		return nil, err
	}
	if pause := d.Current(); pause != nil {
		return pause, nil
	}
	return nil, errRunning
}

// Read runs read on the present pause. If the game resumes meanwhile, the error says so.
func Read[T any](ctx context.Context, d *Debugger, read func(context.Context, *frames.Stop) (T, error)) (result T, err error) {
	pause, err := d.Stopped(ctx)
	if err != nil {
		return result, err
	}
	if result, err = read(ctx, pause.stop); err != nil && pause.halt.life.Err() != nil {
		err = errRunning
	}
	return result, err
}

// leave claims a pause for the one who ends it, so that two clients cannot both step from it.
func (d *Debugger) leave(pause *Pause, next *step) error {
	d.mu.Lock()
	defer d.mu.Unlock()
	if pause.halt.leaving || pause.halt.life.Err() != nil {
		return errRunning
	}
	pause.halt.leaving, d.run.step = true, next
	return nil
}

// stay takes back leave, after V8 has refused to go on.
func (d *Debugger) stay(pause *Pause) {
	d.mu.Lock()
	pause.halt.leaving, d.run.step = false, nil
	d.mu.Unlock()
	d.changed.Signal()
}

// Resume lets the game run. It does nothing if the game is running.
func (d *Debugger) Resume(ctx context.Context) error {
	if err := d.Engage(ctx); err != nil {
		return err
	}
	pause := d.Current()
	if pause == nil || d.leave(pause, nil) != nil {
		return nil //nolint:nilerr // someone else has resumed it
	}
	return d.resumeFrom(ctx, pause)
}

func (d *Debugger) resumeFrom(ctx context.Context, pause *Pause) error {
	if len(pause.stop.Calls) > 0 {
		if agent, err := d.game.Agent(ctx, pause.stop.Calls[0].Script.Context); err == nil {
			agent.Tell("release")
		}
	}
	d.watchThrows(pause.halt.session)
	pause.halt.session.Post("Debugger.resume", nil)
	return d.await(ctx, func() bool { return pause.halt.life.Err() != nil })
}
