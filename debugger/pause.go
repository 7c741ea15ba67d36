package debugger

import (
	"context"
	"encoding/json"

	"github.com/copse-debug/copse-debug/bridge"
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
	// Time is set if the game is seeded.
	*bridge.Time
	// Evals are the results of the breakpoints' expressions.
	Evals []Eval `json:"-"`

	stop   *frames.Stop
	v8     *v8Pause
	detail *pauseDetail
	// laterHits are those of the later lines that V8's pause stands for too.
	laterHits []hit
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

var errRunning = fault.New(fault.NotPaused, "the game is running; stop it with a breakpoint or with pause")

// Current is the pause that the game is stopped at, or nil.
func (d *Debugger) Current() *Pause { return d.runner.current.Load() }

// NextPause waits for the game to be stopped at a pause whose number is above after.
func (d *Debugger) NextPause(ctx context.Context, after int) (*Pause, error) {
	var pause *Pause
	err := await(ctx, d.tab.Life(), &d.runner.changed, func() bool {
		pause = d.Current()
		return pause != nil && pause.Seq > after
	})
	if err != nil {
		return nil, err
	}
	return pause, nil
}

func (d *Debugger) untilStop(ctx context.Context) (context.Context, context.CancelFunc) {
	ctx, cancel := context.WithCancel(ctx)
	go func() {
		defer cancel()
		_, _ = d.NextPause(ctx, 0) // either way ctx is over
	}()
	return ctx, cancel
}

// AwaitPause is NextPause for a caller who needs the game to get there, which a seeded one does not by itself.
func (d *Debugger) AwaitPause(ctx context.Context, after int) (*Pause, error) {
	if pause := d.Current(); pause == nil || pause.Seq <= after {
		defer d.game.RunMeanwhile(ctx, false)()
	}
	return d.NextPause(ctx, after)
}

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
	result, err = read(ctx, pause.stop)
	if err != nil && pause.v8.life.Err() != nil {
		err = errRunning
	}
	return result, err
}

// RequireRunning refuses an operation that needs the game's frames and events.
func (d *Debugger) RequireRunning(operation string) error {
	if d.Current() != nil {
		return fault.New(fault.Paused, "the game is stopped, and %s needs it running; use debug_step resume first", operation)
	}
	return nil
}
