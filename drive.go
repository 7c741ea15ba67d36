package copse

import (
	"context"
	"encoding/json"
	"slices"

	"github.com/copse-debug/copse-debug/bridge"
	"github.com/copse-debug/copse-debug/cdpclient"
	"github.com/copse-debug/copse-debug/debugger"
	"github.com/copse-debug/copse-debug/fault"
)

// Stop is the part of a result that says where the game has stopped, if it has.
type Stop struct {
	Paused *debugger.Pause `json:"paused,omitzero"`
	// Evals are the expressions that the breakpoints asked for.
	Evals []debugger.Eval `json:"evals,omitempty"`
}

// StopAt wraps a pause, which may be nil.
func StopAt(pause *debugger.Pause) Stop {
	if pause == nil {
		return Stop{}
	}
	return Stop{pause, pause.Evals}
}

// Outcome is the result of an operation that runs the game's code. If that code
// hit a breakpoint, only Paused is set, and the operation goes on when the game does.
type Outcome struct {
	bridge.Effect
	// Errors are what the game threw or logged as an error meanwhile.
	Errors []LogEntry `json:"errors,omitempty"`
	// Calls is set by PressOptions.Calls.
	Calls []debugger.Ran `json:"calls,omitzero"`
	// BreakpointsSkipped says that the code ran while the game was stopped.
	BreakpointsSkipped bool `json:"breakpointsSkipped,omitzero"`
	Timing
	Stop
}

// act runs an operation on the game's code, and gathers what it threw and logged.
func (s *Session) act(ctx context.Context, run func(context.Context) (bridge.Effect, error)) (Outcome, error) {
	if err := s.Tab.Blocked(); err != nil {
		return Outcome{}, err
	}
	// Errors at boot are not this operation's, so the count starts once there is a scene.
	if _, err := s.Game.Document(ctx); err != nil {
		return Outcome{}, err
	}
	return s.observe(ctx, run)
}

// observe is act for a game that need not have started.
func (s *Session) observe(ctx context.Context, run func(context.Context) (bridge.Effect, error)) (Outcome, error) {
	wasStopped, mark := s.IsStopped(), s.Tab.Console.Mark()
	var (
		effect bridge.Effect
		pause  *debugger.Pause
		err    error
	)
	if wasStopped {
		effect, err = run(ctx) // it hits no breakpoint, and V8 needs the deadline to end it
	} else {
		effect, pause, err = untilPause(ctx, s, finish, run)
	}
	if err != nil || pause != nil {
		return Outcome{Stop: StopAt(pause)}, err
	}
	entries, _ := s.Tab.Console.Since(mark)
	entries = slices.DeleteFunc(entries, func(entry cdpclient.ConsoleEntry) bool { return !entry.IsError() || entry.Time < effect.Began })
	thrown := effect.Thrown
	if len(thrown) > 0 && effect.Fired == nil && !slices.ContainsFunc(entries, isUncaught) {
		entries = append(entries, caughtEntry(thrown[0], effect.Stack, s.Game.Session()))
	}
	effect.Thrown, effect.Stack, effect.Began = nil, "", 0
	outcome := Outcome{Effect: effect, Errors: s.describeLogs(ctx, entries), BreakpointsSkipped: wasStopped, Timing: s.Timing(ctx)}
	if len(thrown) == 0 {
		return outcome, nil
	}
	// The page is not told what a script from another origin threw, but the console is.
	if at := slices.IndexFunc(entries, isUncaught); at >= 0 && thrown[0] == "Script error." {
		thrown[0] = entries[at].Text
	}
	return outcome, fault.New(fault.Threw, "the game threw %s; break_exceptions stops there", thrown[0]).With(outcome)
}

func isUncaught(entry cdpclient.ConsoleEntry) bool { return entry.Level == cdpclient.LevelUncaught }

// PressOptions change how a button is pressed.
type PressOptions struct {
	bridge.PressOptions
	// Calls lists the game's functions that ran because of the press.
	Calls bool
}

// Press presses a button and reports what changed. A handler that throws is a "threw" error, beside the outcome.
func (s *Session) Press(ctx context.Context, ref string, options PressOptions) (Outcome, error) {
	if err := s.Debugger.RequireRunning("press"); err != nil {
		return Outcome{}, err
	}
	var calls []debugger.Ran
	outcome, err := s.act(ctx, func(ctx context.Context) (effect bridge.Effect, err error) {
		press := func() error {
			effect, err = s.Game.Press(ctx, ref, options.PressOptions)
			return err
		}
		if options.Calls {
			calls, err = s.Debugger.CallsDuring(ctx, press)
			return effect, err
		}
		return effect, press()
	})
	if outcome.Paused != nil {
		outcome.Ref = ref
	} else {
		outcome.Calls = calls
	}
	return outcome, err
}

// Call calls a method with arguments that encode as JSON, and awaits its promise.
func (s *Session) Call(ctx context.Context, sel string, args ...any) (Outcome, error) {
	encoded := make([]json.RawMessage, len(args))
	for i, arg := range args {
		var err error
		encoded[i], err = json.Marshal(arg)
		if err != nil {
			return Outcome{}, fault.New(fault.Usage, "argument %d: %v", i+1, err)
		}
	}
	return s.act(ctx, func(ctx context.Context) (bridge.Effect, error) { return s.Game.Call(ctx, sel, encoded, nil) })
}

// Set assigns a value that encodes as JSON.
func (s *Session) Set(ctx context.Context, sel string, value any) (Outcome, error) {
	encoded, err := json.Marshal(value)
	if err != nil {
		return Outcome{}, fault.New(fault.Usage, "the value: %v", err)
	}
	return s.act(ctx, func(ctx context.Context) (bridge.Effect, error) { return s.Game.Set(ctx, sel, encoded, nil) })
}

// Eval evaluates an expression in the game's frame, and awaits its promise.
func (s *Session) Eval(ctx context.Context, expression string) (Outcome, error) {
	return s.act(ctx, func(ctx context.Context) (bridge.Effect, error) {
		value, err := s.Game.Eval(ctx, expression)
		return bridge.Effect{Value: value}, err
	})
}

// Reloaded is the game after a reload.
type Reloaded struct {
	bridge.State
	Stop
}

// Reload loads the page again and waits for the game's first scene. Breakpoints stay.
func (s *Session) Reload(ctx context.Context) (Reloaded, error) {
	quick, cancel := context.WithTimeout(ctx, cdpclient.ProbeTimeout)
	defer cancel()
	_, before, _, err := s.Game.Locate(quick) // a crashed page cannot say, and needs the reload all the more
	if fault.Is(err, fault.Timeout) && !s.IsStopped() {
		s.endScript(ctx)
	}
	hadGame := before.Engine != ""
	state, pause, err := untilPause(ctx, s, abandon, func(ctx context.Context) (state bridge.State, err error) {
		if hadGame {
			s.Game.ExpectBoot()
		}
		if err := s.leaveDocument(ctx, s.Tab.Reload); err != nil {
			return state, err
		}
		_, err = s.Game.Find(ctx)
		if fault.Is(err, fault.NoEngine) && !hadGame {
			return state, nil
		}
		if err == nil {
			_, state, _, err = s.Game.Locate(ctx)
		}
		return state, err
	})
	return Reloaded{state, StopAt(pause)}, err
}

// endScript ends the script that the game is stuck in, which would hold up a reload for ever.
func (s *Session) endScript(ctx context.Context) {
	ctx, cancel := context.WithTimeout(ctx, cdpclient.ProbeTimeout)
	defer cancel()
	_ = s.Game.Session().Call(ctx, "Runtime.terminateExecution", nil, nil) // the reload reports a page that stays stuck
}

// leaveDocument keeps breakpoints in the old page from holding up a navigation.
func (s *Session) leaveDocument(ctx context.Context, navigate func(context.Context) error) error {
	defer s.Debugger.SkipUntilNewDocument(ctx)()
	return navigate(ctx)
}
